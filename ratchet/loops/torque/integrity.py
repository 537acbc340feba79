"""The judge that keeps a click from passing the tests by weakening them."""

from collections.abc import Sequence

from ratchet.board.flags import runner_settings, weakening
from ratchet.board.flags.model import FileEdit
from ratchet.board.flags.weakening import is_test
from ratchet.files.text import some
from ratchet.loops.judges import Attempt, Judge, Objection

__all__ = ["files_with_new_cases", "is_test", "judge"]


def judge(command: str | None, gates: Sequence[str] = ()) -> Judge:
    """Return the judge of the tests and their runner. `gates` are the other checks' commands.

    With no `command` there is no runner yet, and setting one up is allowed.
    """

    def rule(attempt: Attempt) -> Objection | None:
        edits = _edits(attempt)
        if command:
            paths = [edit.path for edit in edits if runner_settings.is_edited(edit, command, gates)]
            if paths:
                return Objection(f"it changed the test runner's settings: {some(paths)}")
        for finding in weakening.findings(edits, file_by_file=True):
            return Objection(finding.reason)
        return None

    return Judge("test integrity", rule)


def files_with_new_cases(attempt: Attempt) -> list[str]:
    return weakening.files_with_new_cases(_edits(attempt))


def _edits(attempt: Attempt) -> list[FileEdit]:
    return [
        FileEdit(path, attempt.before(path), attempt.after(path)) for _, path in attempt.changes
    ]
