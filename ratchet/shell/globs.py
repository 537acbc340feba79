"""Expands a glob against the real folders."""

import os

from ratchet import wildcard
from ratchet.shell import UNKNOWN, Match, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.walker import Walker

_MAX_MATCHES = 500
_MAX_PATTERN_LENGTH = 512


def expand(pattern: str, cwd: str, walker: "Walker") -> list[str]:
    """The matches; with none, the pattern itself, as in Bash."""
    text = wildcard.unescape(pattern)
    is_known = UNKNOWN not in paths.absolute(cwd, text) and len(pattern) < _MAX_PATTERN_LENGTH
    found = _search(pattern, cwd, walker) if is_known else []
    folder, _, last = pattern.rstrip("/").rpartition("/")
    takes_all = last in ("*", "**") and not wildcard.is_pattern(folder)
    swept = paths.absolute(cwd, text.rstrip("/").rstrip("*")) if takes_all else None
    return [bulk(name, swept) for name in found or [text]]


def bulk(name: str, swept: str | None = None) -> Match:
    match = Match(name)
    match.sweeps = swept and paths.real(swept)
    return match


def _search(pattern: str, cwd: str, walker: "Walker") -> list[str]:
    found = [""]
    for number, segment in enumerate(pattern.split("/")):
        found = [path + "/" for path in found] if number else found
        if not wildcard.is_pattern(segment):
            found = [path + wildcard.unescape(segment) for path in found]
            continue
        found = [
            path + name
            for path in found
            for name in walker.list_folder(paths.absolute(cwd, path))
            if (segment[0] == "." or name[0] != ".") and wildcard.matches(segment, name)
        ][:_MAX_MATCHES]
    return [path for path in found if os.path.lexists(paths.absolute(cwd, path))]
