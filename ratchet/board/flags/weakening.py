"""The ways in which a change weakens tests. Review flags and torque's judge both ask here."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ratchet import scan
from ratchet.board.flags import cases
from ratchet.board.flags.cases import braces
from ratchet.board.flags.cases.model import Case
from ratchet.board.flags.model import FileEdit, Finding
from ratchet.files.text import count, one_line
from ratchet.project import kinds
from ratchet.scan import languages

_TABLE = re.compile(r"parametrize|\.each\b")
_ASSERTION = re.compile(
    r"(?i)\b(?:\w*assert\w*|expect\w*|should|raises|throws\w*|refute\w*|require\.\w+)\b"
    rf"|\bt\.(?:error|fatal|fail|is|not|true|false|deep|equal|ok)|{_TABLE.pattern}"
)
_NOT_RUN = re.compile(
    r"\s*(?:#(?!\[)|//|/?\*|(?:import|from|use|using)\s|(?:const|let|var)\s.*\brequire\()"
)
# Ways out of a test, or of the whole run, that no runner calls a skip.
_EARLY_EXIT = re.compile(
    r"(?m)^\s*(?:exit(?: 0)?|if (?:False|0):)\s*$|^\s*if ?\(false\)"
    r"|\b(?:sys\.exit|os\._exit|process\.exit|os\.Exit|System\.exit)\("
    r"|\b(?:load_tests|collect_ignore|__test__|pytest_plugins)\b|^//\s*(?:go:|\+)build\b"
)
_RETURN = re.compile(r"\s*return;?\s*(?:(?:#|//).*)?$")
_NO_FUNCTION = re.compile(r"(?:if|elif|else|for|while|try|except|finally|with|switch|case)\b|[)}{]")
_CONDITION = re.compile(r"(?:if|try)\b.*[:{]$")
_NOT_DATA = re.compile(
    r"(?i)(?:^|/)(?:readme[^/]*|[^/]*requirements[^/]*\.(?:txt|in)|\.(?:git|eslint|prettier)[^/]*)$"
)
_FIXTURES = re.compile(r"(?:^|/)(?:__fixtures__|__snapshots__|golden)/|^fixtures/")
_DATA_FOLDER = re.compile(r"(?:^|/)(?:testdata|golden|expected|snapshots|data)/")
_SNAPSHOT = re.compile(r"\n+(?=exports\[|# name: )")
_INLINE_TESTS = re.compile(r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)")


class _TestFileEdit(NamedTuple):
    """A changed file that holds tests. One that is absent on a side is empty there."""

    path: str
    before: str
    after: str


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
        before, after = cases.read(edit.path, tests.before), cases.read(edit.path, tests.after)
        is_read = before is not None and after is not None
        if file_by_file or not (is_read or is_moved):
            reasons.append((edit.path, _lost_by_count(tests) or _rewritten_assertion(tests)))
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
    def has_grown(edit: _TestFileEdit) -> bool:
        old, new = scan.test_facts(edit.path, edit.before), scan.test_facts(edit.path, edit.after)
        return new.cases > old.cases and new.assertions > old.assertions

    return [tests.path for tests in map(_tests_in, edits) if tests and has_grown(tests)]


def _tests_in(edit: FileEdit) -> _TestFileEdit | None:
    if kinds.is_source(edit.path) and is_test(edit.path):
        return _TestFileEdit(edit.path, edit.old, edit.new)
    if edit.path.endswith(".rs"):
        return _TestFileEdit(edit.path, _inline_tests(edit.old), _inline_tests(edit.new))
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


def _added_focus(edit: _TestFileEdit) -> str | None:
    language = languages.of(edit.path)
    if language is None or not re.search(r"\.only\b|\bf(?:it|describe)\(", edit.after):
        return None
    if braces.count_focused(edit.after, language) > braces.count_focused(edit.before, language):
        return f"it added an `only`, which skips every other test, in {edit.path}"
    return None


def _lost_by_count(edit: _TestFileEdit) -> str | None:
    """Return how one file lost tests or assertions, or gained skips, by their counts.

    A test that moves to another file counts as lost, since no runner may look there.
    """
    path, before, after = edit
    old, new = scan.test_facts(path, before), scan.test_facts(path, after)
    early_exits = 0
    if before:
        early_exits = _count_early_exits(after, before) - _count_early_exits(before, before)
    for verb, noun, number in (
        ("added", "skip", new.skips - old.skips + early_exits),
        ("removed", "test", old.cases - new.cases),
        ("removed", "assertion", old.assertions - new.assertions),
    ):
        if number > 0:
            return f"it {verb} {count(number, noun)} in {path}"
    return None


def _count_early_exits(source: str, before: str) -> int:
    """Count the early exits. A bare `return` is one only in a function that was there before."""
    known, lines = set(map(str.strip, before.splitlines())), source.splitlines()
    returns = [at for at, line in enumerate(lines) if _RETURN.match(line)]
    early = sum(known.issuperset(_functions_around(lines, at)) for at in returns)
    return early + len(_EARLY_EXIT.findall(source))


def _functions_around(lines: list[str], at: int) -> list[str]:
    """Return the first line of each function around a line, found by indentation."""
    heads, depth = [], len(lines[at]) - len(lines[at].lstrip())
    for line in reversed(lines[:at]):
        indent = len(line) - len(line.lstrip())
        if line.strip() and indent < depth and not _NO_FUNCTION.match(line.lstrip()):
            heads.append(line.strip())
            depth = indent
    return heads


def _exit_on_load(edit: FileEdit) -> str | None:
    """Return a reason if a file gained a top-level exit, which can end a runner with code 0."""
    if not kinds.is_source(edit.path):
        return None
    if scan.top_level_exits(edit.path, edit.new) > scan.top_level_exits(edit.path, edit.old):
        return f"it added a process exit at the top level of {edit.path}"
    return None


def _rewritten_assertion(edit: _TestFileEdit) -> str | None:
    """Return a reason if an assertion was rewritten, which leaves every count as it was."""
    remaining = Counter(map(_normalise, _assertions(edit.after)))
    for assertion in _assertions(edit.before):
        remaining[_normalise(assertion)] -= 1
        if remaining[_normalise(assertion)] < 0:
            return f"it rewrote or removed `{one_line(assertion, 80)}` in {edit.path}"
    return None


def _assertions(source: str) -> list[str]:
    """Return each assertion, with its continuation lines and any condition just above it."""
    found: list[str] = []
    depth, is_table = 0, False
    for above, line in pairwise(["", *map(str.strip, source.splitlines())]):
        code = _without_strings(line)
        if depth > 0 and line:  # A bracket in a long string must not swallow the rest of the file.
            # A table of cases may gain rows, so each row stands for itself.
            if is_table:
                found.append(line)
            else:
                found[-1] += f" {line}"
        elif _ASSERTION.search(code) and not _NOT_RUN.match(line):
            if _CONDITION.match(above):
                found.append(f"{above} {line}")
            else:
                found.append(line)
            depth, is_table = 0, bool(_TABLE.search(code))
        else:
            depth = 0
            continue
        depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
    return found


def _without_strings(line: str) -> str:
    return re.sub(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|\s(?:#|//).*""", "", line)


def _normalise(assertion: str) -> str:
    """Return an assertion without the spaces, quotes and commas that a formatter may change."""
    return re.sub(r"\s|;$|,(?=\s*[)\]}])", "", assertion).replace("'", '"')
