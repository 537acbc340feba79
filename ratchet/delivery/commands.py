"""The project's own shell commands: its gates, its deployment and its event handler."""

import os
from collections.abc import Container, Mapping

from ratchet import proof
from ratchet.board import proofs
from ratchet.board.caller import TERMINAL, Caller

_SECRET_NAMES = ("_TOKEN", "_PAT", "_API_KEY", "_SECRET", "_PASSWORD")
# A shorter value is a switch, and hiding each `1` would ruin the output.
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
    for secret in secrets_in(env):
        tail = tail.replace(secret, "***")
    return ran._replace(tail=tail)


def secrets_in(env: Mapping[str, str], also: Container[str] = ()) -> list[str]:
    """The values to hide in a program's output, the longest first. `also` names more variables."""
    values = (value for name, value in env.items() if name in also or name.endswith(_SECRET_NAMES))
    return sorted((v for v in values if len(v) >= _SHORTEST_SECRET), key=len, reverse=True)
