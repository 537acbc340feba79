"""The structure of a Markdown file, line by line: headings, lists, and what a page would hide.

markdown-it-py finds the structure. It is set to forgive what people type: indented text is not
code, HTML other than a comment hides nothing, and a word processor's bullet starts a list item.
"""

import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

    _Rule = Callable[[StateBlock, int, int, bool], bool]

# What word processors and web pages put in place of a space, or between two letters.
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\u2060\ufeff")
_FENCE_LINE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})\w*[ \t\r]*$", re.M)
_MARKER = re.compile(r"^([ \t]*)([-*+\u2022\u2013]|\d{1,9}[.)])(?=[ \t]|$)", re.M)


class MarkdownLine(NamedTuple):
    number: int
    text: str
    """Stripped. It is empty in a code fence or an HTML comment."""
    words: str = ""
    """The text without a heading's or a list item's marker."""
    level: int = 0
    """A heading's level, or 0 for any other line."""
    items: tuple[int, ...] = ()
    """The first line of each list item that holds this line, from the outermost inward."""

    @property
    def starts_item(self) -> bool:
        return self.number in self.items


class Unclosed(NamedTuple):
    """A fence or a comment that never ends. What follows it is read as ordinary text."""

    line: int
    closer: str


class Document(NamedTuple):
    lines: list[MarkdownLine]
    unclosed: Unclosed | None


def parse(source: str, *, fences: bool = True, underlines: bool = False) -> Document:
    """Return every line of the source with its place in the structure.

    Without `fences`, fenced text is read like any other. With `underlines`, a line of `=` or `-`
    makes a heading of the line above it; people also type such a line as a mere divider.
    """
    if not fences:
        source = _FENCE_LINE.sub("", source)
    texts = [line.strip() for line in source.replace("\r\n", "\n").split("\n")]
    levels: dict[int, int] = {}
    items: list[tuple[int, ...]] = [()] * len(texts)
    found: dict[str, Unclosed] = {}
    for token in _parser(fences, underlines).parse(_normalized(source), found):
        if not token.map:
            continue
        start, end = token.map
        if token.type == "heading_open":
            levels[start] = int(token.tag[1])
            texts[start + 1 : end] = [""] * (end - start - 1)
        elif token.type == "list_item_open":
            items[start:end] = [(*outer, start + 1) for outer in items[start:end]]
        elif token.type == "hr":
            items[start] = ()
        elif token.type in ("fence", "html_block"):
            last = texts[end - 1]
            texts[start:end] = [""] * (end - start)
            if token.type == "html_block":
                texts[end - 1] = last.partition("-->")[2].strip()
    lines = [_line(at + 1, text, levels.get(at, 0), items[at]) for at, text in enumerate(texts)]
    return Document(lines, found.get("unclosed"))


def list_items(lines: list[MarkdownLine], *, nested: bool) -> Iterator[list[MarkdownLine]]:
    """Yield the lines of each list item. With `nested`, an item inside another is its own."""
    depth = -1 if nested else 0
    found: dict[int, list[MarkdownLine]] = {}
    for line in lines:
        if line.items and line.words:
            found.setdefault(line.items[depth], []).append(line)
    yield from found.values()


def without_invisibles(text: str) -> str:
    """Return the text with plain spaces, and without characters that have no width."""
    return text.translate(_INVISIBLE)


def plain(text: str) -> str:
    """Return words without their emphasis, case or spacing."""
    return " ".join(without_invisibles(text).strip(" \t*_`:").lower().split())


def _line(number: int, text: str, level: int, items: tuple[int, ...]) -> MarkdownLine:
    if number in items:
        words = re.sub(r"^\S+\s*", "", text)
        return MarkdownLine(number, text, words, 0, items)
    if level:
        # A heading ends a list, even where it was indented by mistake.
        words = re.sub(r"^\W*?#+\s*|\s#+$", "", text).strip()
        return MarkdownLine(number, text, words, level)
    return MarkdownLine(number, text, text, 0, items)


def _normalized(source: str) -> str:
    """Return the source with the same lines, and with every list marker as a dash."""
    source = without_invisibles(source).replace("\r\n", "\n").replace("\r", " ")
    return _MARKER.sub(_as_dash, source)


def _as_dash(marker: re.Match[str]) -> str:
    if marker[2] in "*+":
        return marker[0]  # It may begin a divider, such as `* * *`.
    return marker[1] + "-".ljust(len(marker[2]))


@cache
def _parser(fences: bool, underlines: bool) -> "MarkdownIt":
    # Imported here because it takes 40 ms, and most commands that load this module parse nothing.
    from markdown_it import MarkdownIt, rules_block

    parser = MarkdownIt("commonmark").disable(["code", "blockquote", "reference", "inline"])
    interrupts = ["paragraph", "list"]
    rules = parser.block.ruler
    rules.at("fence", _only_if_closed(rules_block.fence, ("```", "~~~")), {"alt": interrupts})
    rules.at("html_block", _only_if_closed(rules_block.html_block, ("<!--",)), {"alt": interrupts})
    if not fences:
        parser.disable("fence")
    if not underlines:
        parser.disable("lheading")
    return parser


def _only_if_closed(rule: "_Rule", openers: tuple[str, ...]) -> "_Rule":
    """Wrap a rule that hides text, so that a forgotten closer does not hide the rest."""

    def wrapped(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        begins = state.bMarks[start] + state.tShift[start]
        if "unclosed" in state.env or not state.src.startswith(openers, begins):
            return False
        if not rule(state, start, end, silent):
            return False
        if silent:
            return True
        token = state.tokens[-1]
        if token.type == "fence":
            closer = token.markup
            # The content of a closed fence lacks two of its lines, and that of an open one, one.
            inner_lines = len(io.StringIO(token.content).readlines())
            is_closed = inner_lines == state.line - start - 2
        else:
            closer = "-->"
            is_closed = closer in token.content
        if not is_closed:
            state.tokens.pop()
            state.line = start
            state.env["unclosed"] = Unclosed(start + 1, closer)
        return is_closed

    return wrapped
