"""A file with its comments and strings blanked out, so that patterns see only code."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Any

from pygments.lexer import Lexer, inherit
from pygments.lexers import find_lexer_class_by_name
from pygments.token import Comment, String, Text, _TokenType, is_token_subtype

from ratchet.scan.languages import Language

_CODE, _COMMENT, _STRING, _INTERPOLATION = range(4)
_JSX_APOSTROPHE = re.compile(r"(?<=[A-Za-z])'(?=[a-z])")
_PATH_LITERAL = re.compile(r"\w{0,2}[\"'`]/")
_BRACKETS = {"(": re.compile(r"[()]"), "{": re.compile(r"[{}]")}
_BRACE = re.compile(r"\s*\{")
_INDENT = re.compile(r"[ \t]*")


class Source:
    """A file's `text`, and its `code`: the same text with comments and strings blanked out.

    Both have the same offsets. In `code`, a string keeps only its quotes and any leading slash.
    """

    def __init__(self, text: str, language: Language) -> None:
        self.text = text = text.removesuffix("\n") + "\n"
        self.language = language
        self.comments: list[tuple[int, str]] = []
        self.strings: list[tuple[int, int]] = []
        """Where each starts and ends, with what it interpolates."""
        self._starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
        pieces = []
        for kind, start, end in _spans(text, language):
            piece = text[start:end]
            if kind == _COMMENT:
                self.comments.append((start, piece))
                piece = blank(piece)
            elif kind == _STRING:
                self.strings.append((start, end))
                piece = _emptied(piece)
            pieces.append(piece)
        self.code = "".join(pieces)

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def offset(self, line: int) -> int:
        return self._starts[min(line, len(self._starts)) - 1]

    def lines(self, pattern: str) -> list[int]:
        """Return the line number of each match."""
        return [self.line(match.start()) for match in self.find(pattern)]

    def find(self, pattern: str) -> list[re.Match[str]]:
        if not pattern:
            return []
        return list(re.finditer(pattern, self.code, re.MULTILINE))

    def blocks(self, head: str) -> Iterator[tuple[int, int, int]]:
        """Yield, for each statement with this head, its start and its body's start and end."""
        for match in self.find(head):
            at = match.end()
            if self.language.indented:
                yield match.start(), at, self._dedent(match.start(), at)
                continue
            if self.code[at : at + 1] == "(":
                at = self._closing(at) + 1
            brace = _BRACE.match(self.code, at)
            if brace:
                yield match.start(), brace.end(), self._closing(brace.end() - 1)

    def _closing(self, opening: int) -> int:
        bracket = self.code[opening]
        depth = 0
        for match in _BRACKETS[bracket].finditer(self.code, opening):
            if match[0] == bracket:
                depth += 1
            else:
                depth -= 1
            if not depth:
                return match.start()
        return len(self.code)

    def _dedent(self, head: int, body: int) -> int:
        """Return where an indented block ends."""
        indent = _INDENT.match(self.code, self.offset(self.line(head)))
        width = len(indent[0]) if indent else 0
        outer = re.compile(rf"\n[ \t]{{0,{width}}}[^\s)\]}}]")
        found = outer.search(self.code, body)
        return found.start() if found else len(self.code)


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _emptied(literal: str) -> str:
    first, newline, rest = literal.partition("\n")
    if len(first) < 2:
        return blank(literal)
    kept = "/" if len(first) > 2 and _PATH_LITERAL.match(first) else ""
    return f'"{kept:<{len(first) - 2}}"{newline}{blank(rest)}'


def _spans(text: str, language: Language) -> Iterator[tuple[int, int, int]]:
    """Yield the kind, start and end of each stretch of code, comment or string."""
    if language.lexer == "typescript":
        text = _JSX_APOSTROPHE.sub("_", text)  # The one in `<p>Don't</p>` opens no string.
    current = _CODE
    start = 0
    offset = 0
    depth = 0
    follows_dollar = False
    # Offsets are counted here: Pygments' own restart in a nested lexer.
    for _, token, value in _lexer(language).get_tokens_unprocessed(text):
        kind = _kind(token)
        if kind == _INTERPOLATION and value in ("{", "${"):
            depth += 1
        elif kind == _INTERPOLATION and depth > 0 and value.endswith(("}", ":")):
            depth -= 1
        # Pygments gives the name in Kotlin's "$name" as code.
        is_named = follows_dollar
        follows_dollar = kind == _INTERPOLATION and value == "$"
        if kind == _INTERPOLATION or depth or is_named:
            kind = _STRING
        if kind != current and value:
            yield current, start, offset
            current = kind
            start = offset
        offset += len(value)
    yield current, start, len(text)


@cache
def _kind(token: _TokenType) -> int:
    if is_token_subtype(token, String.Interpol):
        return _INTERPOLATION
    if is_token_subtype(token, String):
        return _STRING
    # Rust's attributes and C#'s directives are code, which Pygments files under comments.
    is_comment = is_token_subtype(token, Comment) and not is_token_subtype(token, Comment.Preproc)
    return _COMMENT if is_comment else _CODE


@cache
def _lexer(language: Language) -> Lexer:
    """Return Pygments' lexer, changed to take plain code as one token, which is much faster."""
    base: Any = find_lexer_class_by_name(language.lexer)
    state = language.lexer_state
    rule = (language.plain_code, Text)
    tokens: dict[str, object] = {state: [rule, inherit]}
    states = base.tokens.get("basic")
    if states:  # C# has a set of states for each level of Unicode.
        tokens = {"basic": states | {state: [rule, *states[state]]}}
    lexer: Lexer = type("Quick", (base,), {"tokens": tokens})()
    return lexer
