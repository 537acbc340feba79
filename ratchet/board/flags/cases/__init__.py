"""Follow each test through a change, to wherever it has moved and whatever it is now called."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ratchet.board.flags.cases import braces, python
from ratchet.board.flags.cases.model import Case
from ratchet.files.text import one_line
from ratchet.scan import languages

# The files that runners find by default.
_COLLECTED = re.compile(
    r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$|_test\.go$|\.(?:rs|java|kt|cs|php)$"
    r"|(?:[._-](?:test|spec)|(?:^|/)__tests__/.*)\.[cm]?[jt]sx?$"
)


class Loss(NamedTuple):
    """A way in which a test was weakened.

    `is_set_up` says that every assertion still stands, and only the steps before them have changed.
    """

    path: str
    reason: str
    is_set_up: bool = False


def read(path: str, source: str) -> list[Case] | None:
    """Return a file's tests; None if its language is not read, or it does not parse."""
    language = languages.for_path(path)
    if language is None:
        return None
    if language.name == "Python":
        return python.read(path, source)
    return braces.read(path, source, language)


def losses(old: Sequence[Case], new: Sequence[Case]) -> Iterator[Loss]:
    """Yield what became of each old test that no new one covers."""
    by_name: dict[tuple[str, str], list[Case]] = {}
    for case in new:
        by_name.setdefault((case.path, case.name), []).append(case)
    unused = dict.fromkeys(new)
    # Tests that stayed are paired first, so that a lost one cannot claim a lookalike of them.
    displaced = [
        case for case in old if not _pair(case, by_name.get((case.path, case.name), []), unused)
    ]
    lost = [case for case in displaced if not _pair(case, list(unused), unused)]
    for case in lost:
        successors = [each for each in unused if each.name == case.name]
        successors.sort(key=lambda each: each.path != case.path)
        if successors and _may_replace(successors[0], case):
            yield _difference(case, successors[0])
        elif not case.is_support:
            yield Loss(case.path, f"it removed or rewrote {_named(case)}")


def _pair(case: Case, candidates: Sequence[Case], unused: dict[Case, None]) -> bool:
    """Take the first unused candidate that covers a test. Returns whether there was one."""
    for candidate in candidates:
        is_renamed_support = case.is_support and candidate.name != case.name
        if candidate not in unused or is_renamed_support:
            continue
        if candidate.covers(case) and _may_replace(candidate, case):
            del unused[candidate]
            return True
    return False


def _may_replace(new: Case, old: Case) -> bool:
    """Return whether the runner that found the old test finds the new one."""
    if old.is_support or new.is_support:
        return old.is_support
    if new.path == old.path or not _COLLECTED.search(old.path):
        return True
    return bool(_COLLECTED.search(new.path)) and "/." not in f"/{new.path}"


def _difference(old: Case, new: Case) -> Loss:
    if not new.excuses <= old.excuses:
        return Loss(old.path, f"it added a skip or an early exit to {_named(old)}")
    for key in old.assertions - new.assertions:
        written = one_line(old.wording[key], 80)
        return Loss(old.path, f"it rewrote, removed or disarmed `{written}` in {old.path}")
    return Loss(old.path, f"it changed the steps or the data of {_named(old)}", is_set_up=True)


def _named(case: Case) -> str:
    name = case.name or next(iter(case.wording.values()), "a test")
    return f"`{one_line(name, 60)}` in {case.path}"
