"""The project's own shell commands: its gates, and its deployment."""

import os

from ratchet import proof
from ratchet.board import proofs
from ratchet.board.caller import TERMINAL, Caller

_SECRET_NAMES = ("_TOKEN", "_PAT", "_API_KEY", "_SECRET", "_PASSWORD")
_SHORTEST_SECRET = 8


def vet(caller: Caller, command: str, folder: str) -> None:
    """An agent can choose these commands, so they must be no way round the guard."""
    if caller.session != TERMINAL or caller.pending or caller.is_borrowed:
        proofs.vet(caller, command, folder, to_run=True)


def run(command: str, folder: str, content: str, timeout: float, **variables: str) -> proof.Proof:
    env = os.environ | variables
    ran = proof.run(command, folder=folder, content=content, timeout=timeout, env=env)
    # A failing test may print its environment, and its output is stored and passed on.
    tail = ran.tail
    for name, value in env.items():
        if name.endswith(_SECRET_NAMES) and len(value) >= _SHORTEST_SECRET:
            tail = tail.replace(value, "***")
    return ran._replace(tail=tail)
