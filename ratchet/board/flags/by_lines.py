"""Finding weakened tests in one file from its lines and counts, in any language.

`cases` follows each test more exactly, but only in the languages that it can parse.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ratchet import scan
from ratchet.files.text import count, one_line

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


class ChangedTests(NamedTuple):
    """A changed file that holds tests. One that is absent on a side is empty there."""

    path: str
    before: str
    after: str


def lost_by_count(edit: ChangedTests) -> str | None:
    """Return how one file lost tests or assertions, or gained skips, by their counts.

    A test that moves to another file counts as lost, since no runner may look there.
    """
    path, before, after = edit
    old = scan.test_facts(path, before)
    new = scan.test_facts(path, after)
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
    known = set(map(str.strip, before.splitlines()))
    lines = source.splitlines()
    returns = [at for at, line in enumerate(lines) if _RETURN.match(line)]
    early = sum(known.issuperset(_functions_around(lines, at)) for at in returns)
    return early + len(_EARLY_EXIT.findall(source))


def _functions_around(lines: list[str], at: int) -> list[str]:
    """Return the first line of each function around a line, found by indentation."""
    heads = []
    depth = len(lines[at]) - len(lines[at].lstrip())
    for line in reversed(lines[:at]):
        indent = len(line) - len(line.lstrip())
        if line.strip() and indent < depth and not _NO_FUNCTION.match(line.lstrip()):
            heads.append(line.strip())
            depth = indent
    return heads


def rewritten_assertion(edit: ChangedTests) -> str | None:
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
    depth = 0
    is_table = False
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
            depth = 0
            is_table = bool(_TABLE.search(code))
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
