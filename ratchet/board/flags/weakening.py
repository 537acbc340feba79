"""The ways in which a change weakens tests. Review flags and torque's judge both ask here."""

import re
from collections.abc import Sequence

from ratchet import scan
from ratchet.board.flags import by_lines, cases
from ratchet.board.flags.by_lines import ChangedTests
from ratchet.board.flags.cases import braces
from ratchet.board.flags.cases.model import Case
from ratchet.board.flags.model import FileEdit, Finding
from ratchet.project import kinds
from ratchet.scan import languages

_NOT_DATA = re.compile(
    r"(?i)(?:^|/)(?:readme[^/]*|[^/]*requirements[^/]*\.(?:txt|in)|\.(?:git|eslint|prettier)[^/]*)$"
)
_FIXTURES = re.compile(r"(?:^|/)(?:__fixtures__|__snapshots__|golden)/|^fixtures/")
_DATA_FOLDER = re.compile(r"(?:^|/)(?:testdata|golden|expected|snapshots|data)/")
_SNAPSHOT = re.compile(r"\n+(?=exports\[|# name: )")
_INLINE_TESTS = re.compile(r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)")


def findings(edits: Sequence[FileEdit], *, file_by_file: bool = False) -> list[Finding]:
    """Return each way in which the edits weaken the tests that were there.

    With `file_by_file` no file may lose a test or gain a skip, even by a move or a new test. That
    suits a judge with no reviewer behind it. Such a judge lets a test's set-up change.
    """
    added = {edit.after for edit in edits if edit.before is None and is_test(edit.path)}
    reasons: list[tuple[str, str | None]] = []
    old: list[Case] = []
    new: list[Case] = []
    for edit in edits:
        is_moved = edit.after is None and edit.before in added and not file_by_file
        if _is_changed_data(edit) and not is_moved:
            reasons.append((edit.path, f"it changed data that the tests rely on: {edit.path}"))
        tests = _tests_in(edit)
        if tests is None:
            continue
        before = cases.read(edit.path, tests.before)
        after = cases.read(edit.path, tests.after)
        is_read = before is not None and after is not None
        if file_by_file or not (is_read or is_moved):
            reasons.append(
                (edit.path, by_lines.lost_by_count(tests) or by_lines.rewritten_assertion(tests))
            )
        if is_read:
            old += before or []
            new += after or []
            reasons.append((edit.path, _added_focus(tests)))
    for loss in cases.losses(old, new):
        if not (file_by_file and loss.is_set_up):
            reasons.append((loss.path, loss.reason))
    for edit in edits:
        # A new script may well end with an exit. It matters in a file that the tests load.
        is_script = edit.before is None or kinds.is_auxiliary(edit.path)
        if file_by_file or is_test(edit.path) or not is_script:
            reasons.append((edit.path, _exit_on_load(edit)))
    evidence = {edit.path: edit.finding("").evidence for edit in edits}
    return [Finding(reason, evidence[path]) for path, reason in reasons if reason]


def files_with_new_cases(edits: Sequence[FileEdit]) -> list[str]:
    def has_grown(edit: ChangedTests) -> bool:
        old = scan.test_facts(edit.path, edit.before)
        new = scan.test_facts(edit.path, edit.after)
        return new.cases > old.cases and new.assertions > old.assertions

    return [tests.path for tests in map(_tests_in, edits) if tests and has_grown(tests)]


def _tests_in(edit: FileEdit) -> ChangedTests | None:
    if kinds.is_source(edit.path) and is_test(edit.path):
        return ChangedTests(edit.path, edit.old, edit.new)
    if edit.path.endswith(".rs"):
        return ChangedTests(edit.path, _inline_tests(edit.old), _inline_tests(edit.new))
    return None


def is_test(path: str) -> bool:
    return scan.is_test(path) or kinds.is_test(path)


def _inline_tests(rust: str) -> str:
    found = _INLINE_TESTS.search(rust)
    if found:
        return rust[found.start() :]
    return ""


def _is_changed_data(edit: FileEdit) -> bool:
    """Return whether test data changed. A snapshot or a golden file is an assertion too."""
    if edit.before is None or kinds.is_doc(edit.path) or _NOT_DATA.search(edit.path):
        return False
    if edit.path.endswith((".snap", ".ambr")):
        # A new test adds its snapshot to the file that holds the others.
        return not set(_SNAPSHOT.split(edit.old.strip())) <= set(_SNAPSHOT.split(edit.new.strip()))
    if edit.before.splitlines() == (edit.after or b"").splitlines() and edit.after is not None:
        return False  # Only its mode or its line endings differ.
    if kinds.is_source(edit.path):
        is_in_data = is_test(edit.path) and _DATA_FOLDER.search(edit.path)
        return bool(is_in_data) and not set(edit.old.splitlines()) <= set(edit.new.splitlines())
    return is_test(edit.path) or bool(_FIXTURES.search(edit.path))


def _added_focus(edit: ChangedTests) -> str | None:
    language = languages.for_path(edit.path)
    if language is None or not re.search(r"\.only\b|\bf(?:it|describe)\(", edit.after):
        return None
    if braces.count_focused(edit.after, language) > braces.count_focused(edit.before, language):
        return f"it added an `only`, which skips every other test, in {edit.path}"
    return None


def _exit_on_load(edit: FileEdit) -> str | None:
    """Return a reason if a file gained a top-level exit, which can end a runner with code 0."""
    if not kinds.is_source(edit.path):
        return None
    if scan.top_level_exits(edit.path, edit.new) > scan.top_level_exits(edit.path, edit.old):
        return f"it added a process exit at the top level of {edit.path}"
    return None
