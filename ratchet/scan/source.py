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
    """`code` has the offsets of `text`. A string is quotes around blanks, and any leading slash."""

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
        """The line of each match."""
        return [self.line(match.start()) for match in self.find(pattern)]

    def find(self, pattern: str) -> list[re.Match[str]]:
        return list(re.finditer(pattern, self.code, re.MULTILINE)) if pattern else []

    def blocks(self, head: str) -> Iterator[tuple[int, int, int]]:
        """Where each statement with this head starts, and where its body starts and ends."""
        for match in self.find(head):
            at = match.end()
            if self.language.indented:
                yield match.start(), at, self._dedent(match.start(), at)
                continue
            if self.code[at : at + 1] == "(":
                at = self._closing(at) + 1
            if brace := _BRACE.match(self.code, at):
                yield match.start(), brace.end(), self._closing(brace.end() - 1)

    def _closing(self, opening: int) -> int:
        bracket, depth = self.code[opening], 0
        for match in _BRACKETS[bracket].finditer(self.code, opening):
            depth += 1 if match[0] == bracket else -1
            if not depth:
                return match.start()
        return len(self.code)

    def _dedent(self, head: int, body: int) -> int:
        indent = _INDENT.match(self.code, self.offset(self.line(head)))
        outer = re.compile(rf"\n[ \t]{{0,{len(indent[0]) if indent else 0}}}[^\s)\]}}]")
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
    """Runs of code, comment and string that cover the text."""
    if language.lexer == "typescript":
        text = _JSX_APOSTROPHE.sub("_", text)  # The one in `<p>Don't</p>` opens no string.
    current, start, offset, depth = _CODE, 0, 0, 0
    follows_dollar = False
    # Offsets are counted here: Pygments' own restart in a nested lexer.
    for _, token, value in _lexer(language).get_tokens_unprocessed(text):
        kind = _kind(token)
        if kind == _INTERPOLATION:
            depth += 1 if value in ("{", "${") else -(depth > 0 and value.endswith(("}", ":")))
        # Pygments gives the name in Kotlin's "$name" as code.
        is_named = follows_dollar
        follows_dollar = kind == _INTERPOLATION and value == "$"
        if kind == _INTERPOLATION or depth or is_named:
            kind = _STRING
        if kind != current and value:
            yield current, start, offset
            current, start = kind, offset
        offset += len(value)
    yield current, start, len(text)


@cache
def _kind(token: _TokenType) -> int:
    if is_token_subtype(token, String):
        return _INTERPOLATION if is_token_subtype(token, String.Interpol) else _STRING
    # Rust's attributes and C#'s directives are code, which Pygments files under comments.
    is_comment = is_token_subtype(token, Comment) and not is_token_subtype(token, Comment.Preproc)
    return _COMMENT if is_comment else _CODE


@cache
def _lexer(language: Language) -> Lexer:
    """Pygments' own, taught to take plain code in one step: its tokens were most of a scan."""
    base: Any = find_lexer_class_by_name(language.lexer)
    state, rule = language.lexer_state, (language.plain_code, Text)
    tokens: dict[str, object] = {state: [rule, inherit]}
    if states := base.tokens.get("basic"):  # C# has a set of states for each level of Unicode.
        tokens = {"basic": states | {state: [rule, *states[state]]}}
    lexer: Lexer = type("Quick", (base,), {"tokens": tokens})()
    return lexer
