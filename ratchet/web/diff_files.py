"""A changed file as `diff.html` draws it: numbered, coloured lines, in one column or two."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from ratchet.files import text
from ratchet.views.file_diffs import FileDiff
from ratchet.web import highlight

LARGE_FILE_LINES = 400
_LARGE_FILE_CHARACTERS = 60_000
# Colouring more lines than this would keep the reader waiting for most of a second.
_MOST_COLOURED_LINES = 3000
_HUNK_HEADER = re.compile(r"^(@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@.*)$", re.MULTILINE)
_KINDS = {"+": "add", "-": "del", "\\": "remark"}
_SIGNS = {"added": "+", "removed": "-", "context": " "}


class ShownLine(NamedTuple):
    """A line as it is drawn. `kind` is add, del, same or remark. A side that lacks it has None."""

    kind: str
    old: int | None
    new: int | None
    html: Markup


class ShownHunk(NamedTuple):
    header: str
    lines: list[ShownLine]

    @property
    def pairs(self) -> list[tuple[ShownLine | None, ShownLine | None]]:
        """Return the split layout's rows, in which removed lines face those that replace them."""
        rows: list[tuple[ShownLine | None, ShownLine | None]] = []
        for is_same, group in groupby(self.lines, key=lambda line: line.kind == "same"):
            run = list(group)
            if is_same:
                rows += zip(run, run, strict=True)
                continue
            left: list[ShownLine] = []
            right: list[ShownLine] = []
            side = right
            for line in run:
                # A remark, such as that of a missing newline, is about the line before it.
                if line.kind != "remark":
                    side = left if line.kind == "del" else right
                side.append(line)
            rows += zip_longest(left, right)
        return rows


@dataclass(frozen=True)
class ShownFile:
    """A changed file as it is drawn. `patch` is a unified diff, with its secrets hidden."""

    path: str
    change: str
    patch: str
    note: str = ""
    old_path: str | None = None
    content_id: str = ""
    """Changes with the file's bytes, even where no patch shows them."""

    @property
    def name(self) -> str:
        return text.one_line(self.path)

    @property
    def old_name(self) -> str:
        return text.one_line(self.old_path or "")

    @cached_property
    def id(self) -> str:
        return f"file-{_digest(self.path)}"

    @cached_property
    def version(self) -> str:
        return _digest(repr((self.change, self.patch, self.note, self.old_path, self.content_id)))

    @property
    def added(self) -> int:
        return self.patch.count("\n+")

    @property
    def removed(self) -> int:
        return self.patch.count("\n-")

    @property
    def length(self) -> int:
        return self.patch.count("\n")

    @property
    def is_large(self) -> bool:
        return self.length > LARGE_FILE_LINES or len(self.patch) > _LARGE_FILE_CHARACTERS

    @property
    def hunks(self) -> list[ShownHunk]:
        if self.length > _MOST_COLOURED_LINES:
            return _hunks("plain.txt", self.patch)
        return _hunks(self.path, self.patch)


def _digest(value: str) -> str:
    return hashlib.sha256(value.encode(errors="backslashreplace")).hexdigest()[:16]


# Each live update draws the page again, and colouring is most of that work.
@lru_cache(maxsize=256)
def _hunks(path: str, patch: str) -> list[ShownHunk]:
    pieces = _HUNK_HEADER.split(text.printable(patch))[1:]
    hunks = []
    for at in range(0, len(pieces), 4):
        header, old, new, body = pieces[at : at + 4]
        rows = body.removesuffix("\n").split("\n")[1:]
        hunks.append(ShownHunk(header, _lines(path, rows, int(old), int(new))))
    return hunks


def _lines(path: str, rows: list[str], old: int, new: int) -> list[ShownLine]:
    """Number a hunk's rows. Each side is coloured by itself, as only that is valid code."""
    marked = [(_KINDS.get(row[:1], "same"), row[1:]) for row in rows]
    before = [code for kind, code in marked if kind in ("same", "del")]
    after = [code for kind, code in marked if kind in ("same", "add")]
    has_removals = any(kind == "del" for kind, _ in marked)
    old_html = {}
    if has_removals:
        old_html = dict(enumerate(highlight.lines(path, before), old))
    new_html = dict(enumerate(highlight.lines(path, after), new))
    lines = []
    for kind, code in marked:
        if kind == "remark":
            lines.append(ShownLine(kind, None, None, Markup.escape(code.strip())))
        elif kind == "del":
            lines.append(ShownLine(kind, old, None, old_html[old]))
            old += 1
        elif kind == "add":
            lines.append(ShownLine(kind, None, new, new_html[new]))
            new += 1
        else:
            lines.append(ShownLine(kind, old, new, new_html[new]))
            old += 1
            new += 1
    return lines


def of_task_file(file: FileDiff) -> ShownFile:
    """Return a file of a task's diff, ready to draw."""
    rows = []
    for hunk in file.hunks:
        rows.append(hunk.header)
        for line in hunk.lines:
            rows.append(_SIGNS[line.kind] + line.text)
            if line.no_newline:
                rows.append("\\ No newline at end of file")
    old_path = file.old_path if file.status == "renamed" else None
    return ShownFile(file.path, file.status, "\n".join(rows), file.note, old_path, file.new_blob)
