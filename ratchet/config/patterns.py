"""What can be known of a user's pattern without running it: is it valid, and what must it find?

Importing `regex` costs more than a whole hook may, so the guard runs a pattern only on text that
holds the literals found here. When in doubt, none are required.
"""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from ratchet import runtime

# `re` reads these as plain text or plain sets, where `regex` sees fuzzy matches, POSIX classes,
# set operations or free spacing.
_READ_DIFFERENTLY = re.compile(r"(?<!\\)(?:\\\\)*\{(?!\d*,?\d*\})|\[:|\(\?[a-zA-Z-]*x")
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_END: tuple[Any, Any] = (None, None)

Clauses = list[list[str]]


def check(pattern: str) -> bool:
    """Raise ValueError if the pattern is invalid. Return False if `regex` is not installed yet."""
    if not pattern:
        return True
    if not runtime.activate():
        return False
    import regex

    try:
        regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    except Exception as error:  # Odd patterns raise more than `regex.error`.
        raise ValueError(str(error)) from None
    return True


def required_literals(pattern: str) -> Clauses:
    """Return lists of lower-case strings. Any text that matches holds one string of each list."""
    if _READ_DIFFERENTLY.search(pattern):
        return []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            return _sequence(_parser.parse(pattern))
    except Exception:  # Syntax that only `regex` knows.
        return []


def _sequence(nodes: Any) -> Clauses:
    clauses: Clauses = []
    run = ""
    for operator, operand in [*nodes, _END]:
        if operator is _parser.LITERAL and operand < 128:
            run += chr(operand).lower()
            continue
        if run:
            clauses.append([run])
        run = ""
        clauses += _node(operator, operand)
    return sorted(clauses, key=_strength, reverse=True)


def _node(operator: Any, operand: Any) -> Clauses:
    if operator is _parser.SUBPATTERN:
        return _sequence(operand[3])
    if operator is _parser.ATOMIC_GROUP:
        return _sequence(operand)
    if operator in _REPEATS and operand[0] > 0:
        return _sequence(operand[2])
    if operator is _parser.ASSERT:
        return _sequence(operand[1])
    if operator is _parser.BRANCH:
        branches = [_sequence(branch) for branch in operand[1]]
        if all(branches):
            return [[literal for clauses in branches for literal in clauses[0]]]
    return []


def _strength(clause: list[str]) -> int:
    return min(map(len, clause))
