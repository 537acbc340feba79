"""The judge that keeps a click from passing the tests by weakening them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ratchet import scan
from ratchet.files import text
from ratchet.files.text import count, one_line, some
from ratchet.loops import command_words
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.torque import runner_settings
from ratchet.project import kinds

_TABLE = re.compile(r"parametrize|\.each\b")
_ASSERTION = re.compile(
    r"(?i)\b(?:\w*assert\w*|expect\w*|should|raises|throws\w*|refute\w*|require\.\w+)\b"
    rf"|\bt\.(?:error|fatal|fail|is|not|true|false|deep|equal|ok)|{_TABLE.pattern}"
)
_NOT_RUN = re.compile(
    r"\s*(?:#(?!\[)|//|/?\*|(?:import|from|use|using)\s|(?:const|let|var)\s.*\brequire\()"
)
# Ways out of a test, or of the whole run, that no runner calls a skip.
_WAY_OUT = re.compile(
    r"(?m)^\s*(?:exit(?: 0)?|if (?:False|0):)\s*$|^\s*if ?\(false\)"
    r"|\b(?:sys\.exit|os\._exit|process\.exit|os\.Exit|System\.exit)\("
    r"|\b(?:load_tests|collect_ignore|__test__|pytest_plugins)\b|^//\s*(?:go:|\+)build\b"
)
_RETURN = re.compile(r"\s*return;?\s*(?:(?:#|//).*)?$")
_NO_FUNCTION = re.compile(r"(?:if|elif|else|for|while|try|except|finally|with|switch|case)\b|[)}{]")
_CONDITION = re.compile(r"(?:if|try)\b.*[:{]$")
_INLINE_TESTS = re.compile(r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)")


class _Edit(NamedTuple):
    """A changed file that holds tests. One that is absent on a side is empty there."""

    path: str
    before: str
    after: str


def judge(command: str | None, gates: Sequence[str] = ()) -> Judge:
    """Return the judge of the tests and their runner. `gates` are the other checks' commands.

    With no `command` there is no runner yet, and setting one up is allowed.
    """

    def rule(attempt: Attempt) -> Objection | None:
        reason = None
        if command:
            reason = _runner_edit(attempt, command, gates)
        reason = reason or _data_edit(attempt)
        for edit in _edits(attempt):
            reason = reason or _loss(edit) or _rewrite(edit)
        reason = reason or _exit_on_load(attempt)
        return Objection(reason) if reason else None

    return Judge("test integrity", rule)


def files_with_new_cases(attempt: Attempt) -> list[str]:
    def has_grown(edit: _Edit) -> bool:
        old, new = scan.test_facts(edit.path, edit.before), scan.test_facts(edit.path, edit.after)
        return new.cases > old.cases and new.assertions > old.assertions

    return [edit.path for edit in _edits(attempt) if has_grown(edit)]


def _edits(attempt: Attempt) -> list[_Edit]:
    edits = []
    for _, path in attempt.changes:
        if kinds.is_source(path) and (is_test(path) or path.endswith(".rs")):
            sides = [
                text.decode(data or b"") for data in (attempt.before(path), attempt.after(path))
            ]
            edits.append(_Edit(path, *(sides if is_test(path) else map(_inline_tests, sides))))
    return edits


def is_test(path: str) -> bool:
    return scan.is_test(path) or kinds.is_test(path)


def _inline_tests(rust: str) -> str:
    found = _INLINE_TESTS.search(rust)
    return rust[found.start() :] if found else ""


def _runner_edit(attempt: Attempt, command: str, gates: Sequence[str]) -> str | None:
    def is_settings(path: str) -> bool:
        if runner_settings.may_hold(path):
            return runner_settings.differ(path, attempt.before(path), attempt.after(path))
        # A linter names the files that it reads, and those may change.
        is_gate_script = any(command_words.runs(gate, path) for gate in gates)
        if not (is_gate_script or runner_settings.is_run_by(command, path)):
            return False
        return not scan.test_facts(path, text.decode(attempt.before(path) or b"")).cases

    edited = [path for _, path in attempt.changes if is_settings(path)]
    return f"it changed the test runner's settings: {some(edited)}" if edited else None


def _data_edit(attempt: Attempt) -> str | None:
    """A snapshot or a golden file is an assertion too."""
    edited = [
        path
        for status, path in attempt.changes
        if status != "A" and (is_test(path) or path.endswith(".snap"))
        if not (kinds.is_source(path) or kinds.is_doc(path))
    ]
    return f"it changed data that the tests rely on: {some(edited)}" if edited else None


def _loss(edit: _Edit) -> str | None:
    """File by file: a test that moves away may have gone where no runner looks."""
    path, before, after = edit
    old, new = scan.test_facts(path, before), scan.test_facts(path, after)
    ways_out = _ways_out(after, before) - _ways_out(before, before) if before else 0
    for verb, noun, number in (
        ("added", "skip", new.skips - old.skips + ways_out),
        ("removed", "test", old.cases - new.cases),
        ("removed", "assertion", old.assertions - new.assertions),
    ):
        if number > 0:
            return f"it {verb} {count(number, noun)} in {path}"
    return None


def _ways_out(source: str, before: str) -> int:
    """A bare `return` is one only if it leaves a function that was there before."""
    known, lines = set(map(str.strip, before.splitlines())), source.splitlines()
    returns = [at for at, line in enumerate(lines) if _RETURN.match(line)]
    early = sum(known.issuperset(_functions_around(lines, at)) for at in returns)
    return early + len(_WAY_OUT.findall(source))


def _functions_around(lines: list[str], at: int) -> list[str]:
    """Their first lines, found by indentation."""
    heads, depth = [], len(lines[at]) - len(lines[at].lstrip())
    for line in reversed(lines[:at]):
        indent = len(line) - len(line.lstrip())
        if line.strip() and indent < depth and not _NO_FUNCTION.match(line.lstrip()):
            heads.append(line.strip())
            depth = indent
    return heads


def _exit_on_load(attempt: Attempt) -> str | None:
    """A runner that loads such a file ends there, and may exit 0."""
    for _, path in attempt.changes:
        if kinds.is_source(path):
            old, new = (
                scan.top_level_exits(path, text.decode(data or b""))
                for data in (attempt.before(path), attempt.after(path))
            )
            if new > old:
                return f"it added a process exit at the top level of {path}"
    return None


def _rewrite(edit: _Edit) -> str | None:
    """A new expected value leaves every count as it was."""
    remaining = Counter(map(_essence, _assertions(edit.after)))
    for assertion in _assertions(edit.before):
        remaining[_essence(assertion)] -= 1
        if remaining[_essence(assertion)] < 0:
            return f"it rewrote or removed `{one_line(assertion, 80)}` in {edit.path}"
    return None


def _assertions(source: str) -> list[str]:
    """Each with the condition just above it, as in Go, and the lines that its brackets hold."""
    found: list[str] = []
    depth, is_table = 0, False
    for above, line in pairwise(["", *map(str.strip, source.splitlines())]):
        code = _without_strings(line)
        if depth > 0 and line:  # A bracket in a long string must not swallow the rest of the file.
            # A table of cases may gain rows, so each row stands for itself.
            found += [line] if is_table else [f"{found.pop()} {line}"]
        elif _ASSERTION.search(code) and not _NOT_RUN.match(line):
            found.append(f"{above} {line}" if _CONDITION.match(above) else line)
            depth, is_table = 0, bool(_TABLE.search(code))
        else:
            depth = 0
            continue
        depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
    return found


def _without_strings(line: str) -> str:
    return re.sub(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|\s(?:#|//).*""", "", line)


def _essence(assertion: str) -> str:
    """What a formatter leaves alone."""
    return re.sub(r"\s|;$|,(?=\s*[)\]}])", "", assertion).replace("'", '"')
