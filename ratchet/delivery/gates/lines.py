"""The lines of `GATES.md` that a reader of the rendered page would take as meant."""

import re
from typing import NamedTuple

from ratchet.errors import RatchetError

FILE = "GATES.md"

_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
# What word processors and web pages put in place of a space, or between two letters.
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\u2060\ufeff")


class Malformed(RatchetError):
    """The file cannot be followed as it stands."""


class Line(NamedTuple):
    number: int
    text: str

    def error(self, problem: str) -> Malformed:
        return Malformed(f"{FILE} line {self.number}: {problem}")


def visible(text: str) -> list[Line]:
    """Every line, stripped. Those in a code fence or an HTML comment are blank."""
    lines = []
    opened: Line | None = None
    closer = ""
    for number, raw in enumerate(text.translate(_INVISIBLE).split("\n"), 1):
        line = Line(number, raw.strip())
        if not opened and line.text.startswith("<!--"):
            opened, closer = line, "-->"
        if opened and closer == "-->":
            _, found, rest = line.text.partition(closer)
            opened, line = None if found else opened, Line(number, rest.strip())
        elif opened:
            is_end = line.text.startswith(closer) and not line.text.strip(closer[0])
            opened, line = None if is_end else opened, Line(number, "")
        elif fence := _FENCE.match(line.text):
            opened, closer, line = line, fence[1] or fence[2], Line(number, "")
        elif line.text.endswith("-->") and "<!--" in line.text:
            line = Line(number, line.text.rpartition("<!--")[0].strip())
        lines.append(line)
    if opened:
        raise opened.error(f"this is never closed, which hides all that follows. Add {closer}.")
    return lines


def heading(line: Line) -> tuple[int, str] | None:
    """Its level and its plain words."""
    found = _HEADING.match(line.text)
    return (len(found[1]), plain(found[2].rstrip("#"))) if found else None


def plain(text: str) -> str:
    """Words without their emphasis, case or spacing."""
    return " ".join(text.strip(" \t*_`:").lower().split())
