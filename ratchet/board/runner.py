"""The one way to run a project's command: ask the guard, hash the tree, run, redact and record.

Proofs, evidence runs, gates and the loops' tests all come through `Runner`.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from ratchet import guard, process
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.worktrees import environment, ports
from ratchet.errors import RatchetError
from ratchet.guard.call import ASK, BLOCK, Call
from ratchet.guard.redact_output import redact_output, secret_values
from ratchet.proof import TAIL_LINES, Proof
from ratchet.vcs import checkout
from ratchet.vcs import content as contents

_TAIL_CHARACTERS = 16 * 1024
# More is read than is kept, so that a secret which the cut would split is still seen whole.
_READ_BYTES = 64 * 1024
# A shorter value, such as the password `postgres`, may be in a command by chance.
_SHORTEST_TOKEN = 20
# Whether these object depends on the checkout, which a new task does not have yet.
_RULES_OF_PLACE = ("main-tree", "big-read")


class Origin(Enum):
    """Where a command comes from, which decides whether the guard may refuse it."""

    ARGUMENT = auto()
    """A proof or a `--test`. It is always judged."""
    EDITABLE = auto()
    """A file or a variable that an agent can change. It is judged if an agent is the caller."""
    OWNER = auto()
    """The owner's configuration. That is no agent's call, so it is never refused."""


class RunLog(Protocol):
    """A place where runs are stored and found again. See `run_logs`."""

    def add(self, ran: Proof) -> None: ...

    def latest(self, command: str, content: str) -> Proof | None: ...


@dataclass(frozen=True)
class Runner:
    """Runs shell commands in one folder, which may be a scratch worktree.

    `env` is added to the environment. Only the owner's commands need no `caller`.
    """

    caller: Caller | None
    folder: str
    origin: Origin
    timeout: float
    env: Mapping[str, str] = field(default_factory=dict)

    def require_allowed(self, command: str) -> None:
        """Refuse a command that the guard would stop, so that Ratchet is no way round it."""
        if self.origin is Origin.OWNER:
            return
        assert self.caller, "The guard needs to know whose call it is."
        if self.origin is Origin.ARGUMENT or _is_agent(self.caller):
            ask_guard(self.caller, command, self.folder)

    def run(
        self,
        command: str,
        *,
        content: str | None = None,
        record: Callable[[Proof], object] | None = None,
    ) -> Proof:
        """Run a command, and hand the result to `record` whether it passed or not.

        `content` is the hash of what the command sees. By default the folder is hashed.
        """
        self.require_allowed(command)
        if content is None:
            content = self.tree_hash()
        env = {**os.environ, **_worktree_environment(self.folder), **self.env}
        result = process.run(
            [*_shell(), "-c", command],
            cwd=self.folder,
            env=env,
            timeout=self.timeout,
            merge_stderr=True,
            keep_bytes=_READ_BYTES,
            end_children=True,
        )
        tail = safe_tail(result.text, env)
        seconds = round(result.seconds, 2)
        ran = Proof(command, result.exit_code, result.timed_out, tail, content, seconds)
        if record:
            record(ran)
        return ran

    def run_unless_passed(self, command: str, log: RunLog, *, content: str | None = None) -> Proof:
        """Return the command's latest run on exactly this tree if that passed, or else run it."""
        if content is None:
            content = self.tree_hash()
        # An empty hash says nothing about the files.
        if content:
            earlier = log.latest(command, content)
            if earlier and earlier.passed:
                return earlier
        return self.run(command, content=content, record=log.add)

    def tree_hash(self) -> str:
        """Return the hash of the folder's checkout as it is now; empty if it is in none."""
        found = checkout.find(self.folder)
        return contents.of(found) if found else ""


def ask_guard(caller: Caller, command: str, folder: str, *, to_run: bool = True) -> None:
    """Refuse a command that the guard would block or ask about, or that runs nothing.

    Without `to_run`, the command is a proof that is being set, and may later run elsewhere.
    """
    _refuse_pasted_secret(command)
    call = Call("Bash", {"command": command}, folder, caller.checkout, caller.config)
    for verdict in guard.verdicts(call):
        if verdict.action not in (BLOCK, ASK):
            continue
        if not to_run and verdict.rule in _RULES_OF_PLACE:
            continue
        raise RatchetError(f"`{command[:200]}` cannot be a proof. {verdict.line}")
    if not call.runs:
        raise RatchetError(f"`{command[:200]}` runs nothing, so it proves nothing. Give a command.")


def safe_tail(output: str, env: Mapping[str, str]) -> str:
    """Return the last lines of a command's output, with its secrets hidden."""
    lines = redact_output(output[-_READ_BYTES:], env).splitlines()
    return "\n".join(lines[-TAIL_LINES:])[-_TAIL_CHARACTERS:]


def _refuse_pasted_secret(command: str) -> None:
    """Refuse a command into which a shell has expanded a secret. It would be stored as it is."""
    for name, value in os.environ.items():
        if len(value) < _SHORTEST_TOKEN or value not in command or os.path.exists(value):
            continue
        if secret_values({name: value}):
            raise RatchetError(
                f"The command holds the value of {name}, and the log would keep it for good. "
                f"Put the command in single quotes, so that ${name} is read when it runs."
            )


def _worktree_environment(folder: str) -> dict[str, str]:
    """Return what a command in a linked worktree needs: its port, and its own code and venv."""
    found = checkout.find(folder)
    if found is None or found.root == found.main:
        return {}
    env = environment.for_worktree(found)
    port = ports.port_of(found)
    if port:
        env[ports.VARIABLE] = str(port)
    return env


def _is_agent(caller: Caller) -> bool:
    return caller.session != TERMINAL or caller.pending is not None or caller.is_borrowed


def _shell() -> list[str]:
    bash = process.bash()
    if bash == "sh":
        return [bash]
    # Without pipefail, `pytest | tail` passes whatever the tests say.
    return [bash, "-o", "pipefail"]
