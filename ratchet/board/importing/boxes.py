"""Checkboxes in Markdown, for every format that has them."""

import re
from typing import NamedTuple

from ratchet.board.importing.model import SourceItem
from ratchet.files import markdown

# People also mark a box with a sign for "started" or "dropped". A letter, as in `[P]`, is a label.
_BOX = re.compile(r"\[(\s*[xX✓✔✅☑√]\ufe0f?\s*|\s*|[^\w\s\]]\ufe0f?)\](?!\()\s*(.*)")
_ESCAPED_BREAK = re.compile(r"\\n(?=[-*] |\d+[.)] )")
_NUMBER = re.compile(r"(?<!\S)\(?(\d+)[.)] ")
_TICKS = frozenset("xX✓✔✅☑√")


class Box(NamedTuple):
    """A checkbox. `lines` are its own line and those that continue its text."""

    mark: str
    text: str
    lines: list[markdown.MarkdownLine]

    @property
    def is_ticked(self) -> bool:
        return self.mark in _TICKS

    @property
    def start(self) -> int:
        return self.lines[0].number

    @property
    def end(self) -> int:
        return self.lines[-1].number

    def as_item(self) -> SourceItem:
        return SourceItem(self.text, self.is_ticked)


def box_on(line: markdown.MarkdownLine) -> Box | None:
    """Return the box that a line begins with, if it has one with some text."""
    found = _BOX.fullmatch(markdown.without_invisibles(line.words).removeprefix("-").strip())
    if not found or not found[2]:
        return None
    return Box(found[1].strip()[:1], found[2], [line])


def find_all(lines: list[markdown.MarkdownLine]) -> list[Box]:
    """Return the boxes in these lines, nested ones too. Code and comments hold none."""
    found: list[Box] = []
    for line in lines:
        box = None
        if not line.level:
            box = box_on(line)
        if box:
            found.append(box)
        elif found and _continues(found[-1], line):
            last = found[-1]
            found[-1] = Box(last.mark, f"{last.text} {line.text}", [*last.lines, line])
    return found


def checklist(source: str) -> list[SourceItem]:
    """Return an item for each box in a text."""
    if "[" not in source:
        return []
    return [box.as_item() for box in find_all(markdown.parse(source).lines)]


def criteria(source: str) -> tuple[list[SourceItem], str]:
    """Return the items of a free text, and the rest of it.

    Each entry of a list is an item, with a box or without. In a text with no list, each line is.
    """
    if not source.strip():
        return [], ""
    source = _one_entry_a_line(source)
    lines = markdown.parse(source).lines
    entries = _without_remarks(list(markdown.list_items(lines, nested=True)))
    if not entries:
        entries = [[line] for line in lines if line.words and not line.level]
    items = []
    for entry in entries:
        joined = entry[0]._replace(words=" ".join(line.words for line in entry))
        box = box_on(joined)
        if box:
            items.append(box.as_item())
        else:
            items.append(SourceItem(joined.words))
    used = {line.number for entry in entries for line in entry}
    rest = [line for number, line in enumerate(source.split("\n"), 1) if number not in used]
    return items, "\n".join(rest).strip()


def _one_entry_a_line(source: str) -> str:
    """Break up a list that was typed on one line, as it often is in a shell command."""
    line = source.strip()
    if "\n" in line:
        return source
    if _ESCAPED_BREAK.search(line):
        return _ESCAPED_BREAK.sub("\n", line)
    numbers = [int(found) for found in _NUMBER.findall(line)]
    if _NUMBER.match(line) and numbers == list(range(1, len(numbers) + 1)):
        return _NUMBER.sub("\n- ", line)
    return source


def _without_remarks(
    entries: list[list[markdown.MarkdownLine]],
) -> list[list[markdown.MarkdownLine]]:
    """Leave out the plain entries that are nested in a box, since they only explain it."""
    boxed = {entry[0].items[-1] for entry in entries if box_on(entry[0])}
    return [entry for entry in entries if box_on(entry[0]) or boxed.isdisjoint(entry[0].items)]


def _continues(box: Box, line: markdown.MarkdownLine) -> bool:
    last = box.lines[-1]
    is_next = bool(line.text) and line.number == last.number + 1
    return is_next and bool(line.items) and line.items == last.items
