"""Runs a repo's own cold-start checks on the files that a newcomer reads first."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from ratchet.config import formats, loader
from ratchet.evidence.dead_work import DeadWork, names
from ratchet.files import text, wildcard

# A check's name, how grave a problem is, and the problem if there is one.
CheckOutcome = tuple[str, str, str]

MARK = "[RETRACTED]"
_DATE = r"\b\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])(?!\d)"
_COUNT = r"(?i)\b\d+ (commits? )?(ahead|behind)\b|\b(ahead|behind)( by|:)? \d"
_REF = (
    r"(?i)\b(main|master|trunk|develop|(origin|upstream|refs)/\w+)\b"
    r"|\b(ahead of|behind|vs\.?|against|relative to) (the )?[`'\"]?"
    r"(?!(the|and|by|on|in|now|it|its|remote|upstream|base)(?![\w/-]))[a-z]"
)


class Surface(Struct):
    """A file, or a glob of files, and the names of the checks to apply."""

    checks: list[Any]
    path: str | None = None
    glob: str | None = None

    @property
    def place(self) -> str:
        return self.path or self.glob or ""


class _SurfacesFile(Struct):
    surfaces: list[Surface]


def check(home: str, name: str, root: str, dead: DeadWork) -> list[CheckOutcome]:
    """Apply the list at `name` under `home` to the files of the checkout at `root`."""
    try:
        surfaces = _surfaces(_read(home, name))
    except loader.Invalid as error:
        return [(name, "fail", f"It cannot be used: {error}")]
    except (OSError, ValueError) as error:
        return [(name, "fail", f"It cannot be used: {error}. Correct the file.")]
    return [finding for surface in surfaces for finding in _examine(root, surface, dead)]


def _surfaces(source: str) -> list[Surface]:
    surfaces = loader.convert(
        formats.parse_json(source, allow_repeats=True), _SurfacesFile
    ).surfaces
    for number, surface in enumerate(surfaces):
        if not surface.place or not surface.place.isprintable():
            raise loader.wrong(f"surfaces[{number}]", "an object with a `path` or a `glob`")
    return surfaces


def _examine(root: str, surface: Surface, dead: DeadWork) -> Iterator[CheckOutcome]:
    place = surface.place
    wanted = list(dict.fromkeys(map(str, surface.checks)))
    for unknown in (name for name in wanted if name not in _CHECKS):
        yield unknown[:60], "warn", f"There is no such check. Use one of: {', '.join(_CHECKS)}."
    paths = [place]
    try:
        if not surface.path:
            paths = _matches(root, place)
    except ValueError as error:
        yield "surface", "warn", f"{place} was not read: {error}."
        return
    if not paths:
        yield "surface", "warn", f"{place} matches no file. Correct it, or remove it."
    for path in paths:
        try:
            content = _read(root, path)
        except (OSError, ValueError) as error:
            yield "surface", "warn", f"{path} was not read: {error}."
            continue
        own = os.path.relpath(_inside(root, path), root).replace(os.sep, "/")
        for name in wanted:
            if name not in _CHECKS:
                continue
            level, find_problem = _CHECKS[name]
            yield f"{name} {own}", level, find_problem(own, content, dead)


def _inside(root: str, path: str) -> str:
    real = os.path.realpath(os.path.join(root, path))
    if not (real + os.sep).startswith(root + os.sep):
        raise ValueError("it lies outside the repo")
    return real


def _read(root: str, path: str) -> str:
    real = _inside(root, path)
    if not os.path.isfile(real):
        raise ValueError("there is no such file")
    with open(real, "rb") as file:
        return text.decode(file.read())


def _matches(root: str, glob: str) -> list[str]:
    """Return the files that match a glob, without following links or entering other checkouts."""
    parts = glob.split("/")
    fixed = next((n for n, part in enumerate(parts) if wildcard.is_pattern(part)), len(parts) - 1)
    start = _inside(root, "".join(f"{part}/" for part in parts[:fixed]))
    rest = parts[fixed:]
    found = []
    for folder, folders, files in os.walk(start):
        within = folder[len(start) :].split(os.sep)[1:]
        goes_deeper = "**" in rest or len(within) + 1 < len(rest)
        folders[:] = [
            name
            for name in folders
            if goes_deeper and name != ".git" and not os.path.exists(f"{folder}/{name}/.git")
        ]
        found += [
            os.path.relpath(os.path.join(folder, name), root)
            for name in files
            if wildcard.matches_path("/".join(rest), "/".join([*within, name]))
        ]
    return sorted(found)


def _undated(path: str, content: str, dead: DeadWork) -> str:
    if re.search(_DATE, content):
        return ""
    return "It has no date. Add `Valid as of YYYY-MM-DD`."


def _unqualified_count(path: str, content: str, dead: DeadWork) -> str:
    for number, line in enumerate(content.split("\n"), 1):
        if re.search(_COUNT, line) and not re.search(_REF, line):
            return f"Line {number} counts commits ahead or behind. Name the ref on that line."
    return ""


def _retracted_claim(path: str, content: str, dead: DeadWork) -> str:
    lines = content.split("\n")
    if MARK in lines[0] and dead.at(path):
        return ""
    unmarked = "\n".join(line for line in lines if MARK not in line)
    ids = text.some(dead.named_in(unmarked, ("title",)))
    if not ids:
        return ""
    return f"It cites the title of {ids}. Put {MARK} on that line, or remove it."


def _unmarked_title(path: str, content: str, dead: DeadWork) -> str:
    artifact = dead.at(path)
    if artifact is None or MARK in content.partition("\n")[0]:
        return ""
    return f"{artifact['id']} is {artifact['status']}. Put {MARK} in the file's first line."


def _unlinked_successor(path: str, content: str, dead: DeadWork) -> str:
    artifact = dead.at(path)
    if artifact is None or not artifact["supersededBy"]:
        return ""
    successor = dead.ledger.require("artifacts", artifact["supersededBy"])
    spellings = {successor[key] for key in ("id", "path", "title")} - {None, artifact["title"]}
    if any(names(content.casefold(), spelling) for spelling in spellings):
        return ""
    return f"It does not point to its successor. Name {successor['path'] or successor['id']}."


_CHECKS: dict[str, tuple[str, Callable[[str, str, DeadWork], str]]] = {
    "valid-as-of": ("warn", _undated),
    "base-qualified-git": ("fail", _unqualified_count),
    "no-retracted-claims": ("fail", _retracted_claim),
    "retracted-title": ("fail", _unmarked_title),
    "supersession-link": ("warn", _unlinked_successor),
}
