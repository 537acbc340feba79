"""Expands a glob against the real folders."""

import os

from ratchet.files import wildcard
from ratchet.shell import UNKNOWN, Match, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.walker import Walker

# In a listing, the files at every depth of a folder, where their names cannot be told.
EVERY_FILE = UNKNOWN + "**"

_MAX_MATCHES = 500
_MAX_PATTERN_LENGTH = 512


def expand(pattern: str, cwd: str, walker: "Walker") -> list[str]:
    """Return the pattern's matches or, as Bash does, the pattern itself if there are none."""
    text = wildcard.unescape(pattern)
    is_known = UNKNOWN not in paths.absolute(cwd, text) and len(pattern) < _MAX_PATTERN_LENGTH
    found = []
    if is_known and not walker.remote:
        found = _search(pattern, cwd, walker)
    swept, is_deep = _sweep(pattern, cwd, walker)
    return [_match(name, swept, is_deep) for name in found or [text]]


def listed(line: str, cwd: str, walker: "Walker") -> Match:
    """Return one line of a listing, which may stand for all that a folder holds."""
    if not line.endswith("**"):
        return Match(line)
    return _match(line, *_sweep(line, cwd, walker))


def _sweep(pattern: str, cwd: str, walker: "Walker") -> tuple[str | None, bool]:
    """Return the folder whose whole content the pattern takes, and whether at every depth."""
    segments = pattern.rstrip("/").split("/")
    is_deep = segments[-1] in ("**", EVERY_FILE) or segments[-2:] == ["**", "*"]
    if not is_deep and segments[-1] != "*":
        return None, False
    if segments[-2:] == ["**", "*"]:
        segments.pop()
    segments.pop()
    folder = "".join(f"{segment}/" for segment in segments)
    if wildcard.is_pattern(folder):
        return None, False
    return walker.real(paths.absolute(cwd, wildcard.unescape(folder))), is_deep


def _match(name: str, swept: str | None, is_deep: bool) -> Match:
    match = Match(name)
    match.sweeps = swept
    match.is_deep = is_deep
    return match


def whole(folder: str, cwd: str, walker: "Walker", *, is_deep: bool) -> Match:
    """Return a name that stands for all that the folder holds."""
    pattern = "/**" if is_deep else "/*"
    name = folder.rstrip("/") + pattern
    return _match(name, walker.real(paths.absolute(cwd, folder)), is_deep)


def _search(pattern: str, cwd: str, walker: "Walker") -> list[str]:
    found = [""]
    for number, segment in enumerate(pattern.split("/")):
        if number:
            found = [path + "/" for path in found]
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
