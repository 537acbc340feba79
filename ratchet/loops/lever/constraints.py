"""The constraints that are checked, and not merely told to the agent."""

import difflib
import re
from collections.abc import Sequence

from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.loops import judges
from ratchet.loops.judges import Attempt, Judge, Objection

_KINDS = ("max-tokens", "must-contain", "check")
# The name may be bold, italic or code, with the colon inside the marks or after them.
_NAMED = re.compile(r"([*_`]*)([A-Za-z][\w -]*?)(?:\1\s*:|:\1)(.*)")
_CHARACTERS_PER_TOKEN = 4


def parse(line: str) -> tuple[str, str] | None:
    """Return a checkable constraint's kind and value, or None for one in plain words."""
    kind, value = _named(line)
    if kind not in _KINDS:
        return None
    quotes = "`" if kind == "check" else '`"'
    value = _unwrapped(value, quotes)
    if not value:
        raise RatchetError(f"The constraint `{line}` has no value. Give it one, or remove it.")
    if kind == "max-tokens":
        if not re.fullmatch(r"\d{1,12}|\d{1,3}(,\d{3})+", value):
            raise RatchetError(f"`{line}` needs a whole number. Write it as `max-tokens: 2000`.")
        value = value.replace(",", "")
    return kind, value


def near_miss_warning(line: str) -> str | None:
    """Return a warning if a constraint in plain words looks meant to be a checkable one."""
    if parse(line):
        return None
    name, _ = _named(line)
    without_colon = re.fullmatch(r"\W*(max[-_ ]?tokens?)\W+[\d,]+\W*", line, re.IGNORECASE)
    if without_colon:
        name = without_colon[1].lower()
    close = difflib.get_close_matches(name, _KINDS, n=1, cutoff=0.8)
    if not close:
        return None
    return f"`{text.one_line(line, 60)}` is not enforced. Did you mean `{close[0]}: …`?"


def judge(lines: Sequence[str], lever: str, timeout: float) -> Judge:
    """Return a judge that objects if the lever is removed or breaks one of these constraints."""

    def rule(attempt: Attempt) -> Objection | None:
        if any(change.status != "M" for change in attempt.changes):
            return Objection(f"it removed {lever}, or made it something other than a file")
        content = text.decode(attempt.after(lever) or b"")
        tokens = len(content) / _CHARACTERS_PER_TOKEN
        for kind, value in filter(None, map(parse, lines)):
            if kind == "max-tokens" and tokens > int(value):
                return Objection(f"{tokens:g} tokens break max-tokens: {value}")
            if kind == "must-contain" and value not in content:
                return Objection(f"it breaks must-contain: {value}")
            if kind == "check":
                objection = judges.passing(value, timeout).rule(attempt)
                if objection:
                    return objection
        return None

    return Judge("constraints", rule)


def _named(line: str) -> tuple[str, str]:
    """Split `name: value`. Both are empty for a line of another form."""
    line = _unwrapped(re.sub(r"^\[[ xX]\]\s+", "", line), "`")
    whole_line_bold = re.fullmatch(r"(\*\*|__)([^*]+:[^*]*[^*:])\1", line)
    if whole_line_bold:
        line = whole_line_bold[2]
    found = _NAMED.fullmatch(line)
    if not found:
        return "", ""
    return re.sub("[_ ]", "-", found[2].lower()), found[3].strip()


def _unwrapped(value: str, marks: str) -> str:
    is_wrapped = len(value) > 1 and value[0] in marks and value.find(value[0], 1) == len(value) - 1
    return value[1:-1] if is_wrapped else value
