"""What needs tidying in `memory/MEMORY.md`. It only reads."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ratchet.delivery.backend import Backend
from ratchet.errors import RatchetError
from ratchet.files import inputs, markdown, text
from ratchet.vcs import git

FILE = "memory/MEMORY.md"
MAX_LINES = 2
MAX_CHARACTERS = 240

_CODE = re.compile(r"`([^`]+)`")
_CITATION = re.compile(r"(?<![\w/&])(?:(?:PR|issue) ?#?|#|T-)([0-9]{1,18})\b", re.I)
_ELSEWHERE = re.compile(r"\S+/(?:issues|pull)/[0-9]+|[\w.-]+/[\w.-]+#[0-9]+")
_LINK = re.compile(r"\]\(([^\s:#)]+)(?:#[^)]*)?\)")
# With a folder and a suffix, so that `origin/main`, `os.path` and `example.com/a.js` are not.
_PATH = re.compile(r"(?:\./)?(\.?[\w-]+/(?:[\w.-]+/)*(?:[\w.-]*\.[A-Za-z]\w*)?)(?::[\w:-]+)?")
_ALIKE = 0.8


class MemoryEntry(NamedTuple):
    line: int
    lines: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def cited(self) -> dict[int, str]:
        return {int(found[1]): found[0] for found in _CITATION.finditer(_CODE.sub("", self.text))}


class MemoryProblem(NamedTuple):
    line: int
    kind: str
    """`duplicate`, `long`, `dead-reference` or `uncited`."""
    detail: str


def audit(backend: Backend) -> tuple[int, list[MemoryProblem]]:
    """Return the number of entries in this checkout's file, and what is wrong with them."""
    root = backend.caller.checkout.root
    path = Path(root, FILE)
    if not path.is_file():
        raise RatchetError(f"There is no {path}. Run `ratchet deliver init`.")
    found = entries(inputs.read_text(path))
    findings = [
        *_duplicates(found),
        *_ill_formed(found),
        *_dead_citations(found, backend),
        *_dead_paths(found, root),
    ]
    return len(found), sorted(findings)


def entries(source: str) -> list[MemoryEntry]:
    """Return each bullet, with the lines that continue it and the bullets below it."""
    source = markdown.without_invisibles(source)
    found = []
    for first, *rest in markdown.list_items(markdown.parse(source).lines, nested=False):
        found.append(MemoryEntry(first.number, [first.words, *(line.text for line in rest)]))
    return found


def _duplicates(found: list[MemoryEntry]) -> Iterator[MemoryProblem]:
    earlier: list[tuple[int, set[str]]] = []
    for entry in found:
        fact = _CITATION.sub("", _ELSEWHERE.sub("", entry.text))
        words = set(re.findall(r"\w+", fact.casefold()))
        for line, others in earlier:
            shared = len(words & others)
            if words and shared >= _ALIKE * (len(words) + len(others) - shared):
                yield MemoryProblem(entry.line, "duplicate", f"much the same as line {line}")
                break
        earlier.append((entry.line, words))


def _ill_formed(found: list[MemoryEntry]) -> Iterator[MemoryProblem]:
    for entry in found:
        if len(entry.lines) > MAX_LINES or len(entry.text) > MAX_CHARACTERS:
            length = f"{text.count(len(entry.lines), 'line')}, {len(entry.text):,} characters"
            yield MemoryProblem(entry.line, "long", length)
        if not entry.cited and not _ELSEWHERE.search(entry.text):
            yield MemoryProblem(entry.line, "uncited", "names no item or pull request")


def _dead_citations(found: list[MemoryEntry], backend: Backend) -> Iterator[MemoryProblem]:
    unknown = {number for entry in found for number in entry.cited}
    if unknown:
        unknown -= {item.number for item in backend.items(closed=True)}
    if unknown:
        unknown -= {c.number for c in (*backend.open_changes(), *backend.merged_since(None))}
    for entry in found:
        for number, written in entry.cited.items():
            if number in unknown:
                detail = f"{written} is no item, and no open or merged change"
                yield MemoryProblem(entry.line, "dead-reference", detail)


def _dead_paths(found: list[MemoryEntry], root: str) -> Iterator[MemoryProblem]:
    tracked = "".join(f"/{path}\0" for path in git.tracked_files(root))

    def is_there(path: str) -> bool:
        if any(os.path.lexists(f"{root}/{start}{path}") for start in ("", "memory/")):
            return True
        # People shorten a path to its end, and name files that only a build makes.
        ending = f"/{path}"
        if not path.endswith("/"):
            ending += "\0"
        return ending in tracked or git.is_ignored(root, path)

    for entry in found:
        spans = (_PATH.fullmatch(span.replace("\\", "/")) for span in _CODE.findall(entry.text))
        links = _LINK.findall(_CODE.sub("", entry.text))
        for path in {span[1] for span in spans if span} | set(map(unquote, links)):
            if "\0" not in path and not is_there(path):
                yield MemoryProblem(entry.line, "dead-reference", f"{path} is not in this checkout")
