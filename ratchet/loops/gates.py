"""Runs the repo's checks on a loop's attempts. Only checks that passed at the start count."""

from collections.abc import Callable, Iterable, Sequence

from ratchet.board import checks
from ratchet.board.checks import Check
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.loops import judges
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.scratch import Scratch
from ratchet.project.tree import ProjectFiles
from ratchet.vcs import checkout

Warn = Callable[[str], object]


def tree_of(scratch: Scratch) -> ProjectFiles:
    found = checkout.find(scratch.path)
    if found is None:
        raise RatchetError(f"{scratch.path} is no longer a worktree. Start the run again.")
    return ProjectFiles(found)


def find(scratch: Scratch, test_command: str | None, warn: Warn) -> list[Check]:
    """Return the worktree's checks. A broken `GATES.md` does not keep a loop from starting."""
    return checks.find(
        tree_of(scratch),
        test_command=test_command,
        on_malformed=lambda error: warn(f"{error} Until then, the detected checks are used."),
    )


def passing(scratch: Scratch, found: Iterable[Check], timeout: float, warn: Warn) -> list[str]:
    """Run the checks before any change, and return the commands of those that pass."""
    commands = []
    for check in found:
        ran = scratch.run(check.command, timeout=timeout)
        if ran.passed:
            commands.append(check.command)
            continue
        shown = one_line(check.command, 200)
        warn(f"`{shown}` {ran.ending} before any change, so this run leaves out {check.name}.")
    return commands


def judge(commands: Sequence[str], timeout: float) -> Judge:
    """Return a judge that objects at the first of these commands to fail."""

    def rule(attempt: Attempt) -> Objection | None:
        for command in commands:
            objection = judges.passing(command, timeout).rule(attempt)
            if objection:
                return objection
        return None

    return Judge("gates", rule)
