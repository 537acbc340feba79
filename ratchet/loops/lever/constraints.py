"""The constraints that are checked, and not merely told to the agent."""

import re
from collections.abc import Sequence

from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.loops import judges
from ratchet.loops.judges import Attempt, Judge, Objection

_CHECKABLE = re.compile(r"(max[-_ ]tokens|must[-_ ]contain|check)\s*:\s*(.*)", re.IGNORECASE)
_CHARACTERS_PER_TOKEN = 4


def parse(line: str) -> tuple[str, str] | None:
    """A checkable constraint's kind and value; None for one in plain words."""
    found = _CHECKABLE.fullmatch(_unwrapped(line, "`"))
    if not found:
        return None
    kind = re.sub("[_ ]", "-", found[1].lower())
    value = _unwrapped(found[2], "`" if kind == "check" else '`"')
    if not value:
        raise RatchetError(f"The constraint `{line}` has no value. Give it one, or remove it.")
    if kind == "max-tokens":
        if not re.fullmatch(r"\d{1,12}|\d{1,3}(,\d{3})+", value):
            raise RatchetError(f"`{line}` needs a whole number. Write it as `max-tokens: 2000`.")
        value = value.replace(",", "")
    return kind, value


def judge(lines: Sequence[str], lever: str, timeout: float) -> Judge:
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
            if kind == "check" and (objection := judges.passing(value, timeout).rule(attempt)):
                return objection
        return None

    return Judge("constraints", rule)


def _unwrapped(value: str, marks: str) -> str:
    is_wrapped = len(value) > 1 and value[0] in marks and value.find(value[0], 1) == len(value) - 1
    return value[1:-1] if is_wrapped else value
