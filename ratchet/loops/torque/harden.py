"""Harden mode's judges: a click adds tests, and those tests really run."""

from pathlib import Path

from ratchet.board import checks
from ratchet.board.flags import runner_settings
from ratchet.evidence.dependence import NOT_CODE
from ratchet.loops import gates, judges
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.scratch import Scratch
from ratchet.loops.torque import integrity

CLICKS = 3
_INSTALLS = ("requirements", "package-lock.", "pnpm-lock.", "yarn.lock", "uv.lock", "tsconfig.")


def detect_command(scratch: Scratch) -> str | None:
    """Return the command that the worktree's manifests imply for its tests, if any."""
    return checks.tests_as_command(checks.detect(gates.tree_of(scratch))) or None


def is_runner_setup(path: str) -> bool:
    return runner_settings.may_hold(path) or path.rpartition("/")[2].startswith(_INSTALLS)


def judge(known_command: str | None, timeout: float) -> Judge:
    """Return harden's judge. Without a command, it uses the one detected in the attempt."""

    def rule(attempt: Attempt) -> Objection | None:
        grown = integrity.files_with_new_cases(attempt)
        if not grown:
            return Objection("it added no test with an assertion")
        command = known_command or detect_command(attempt.scratch)
        if not command:
            return Objection("no command was found that runs its tests")
        attempt.facts["test_command"] = command
        objection = judges.passing(command, timeout).rule(attempt)
        if objection:
            return objection
        for path in grown:
            if not _is_run(attempt, path, command, timeout):
                return Objection(f"`{command}` does not run {path}")
        return None

    return Judge("tests", rule)


def _is_run(attempt: Attempt, path: str, command: str, timeout: float) -> bool:
    """Return whether the command runs a test file, which it does if breaking the file fails it."""
    file = Path(attempt.scratch.path, path)
    if file.is_symlink() or not file.is_file():
        return False
    written = file.read_bytes()
    try:
        file.write_bytes(written + NOT_CODE)
        return not attempt.scratch.run(command, timeout=timeout).passed
    finally:
        file.write_bytes(written)
