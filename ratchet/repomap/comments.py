"""The comments and docstrings at the top of a source file, without their markers."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class _Syntax(NamedTuple):
    line: str
    blocks: tuple[tuple[str, str], ...] = ()
    preamble: str = "(?!)"
    """Code that may stand above the header."""


_C_BLOCK = (r"/\*+!?", "*/")
_C = _Syntax(r"//+!?", (_C_BLOCK,), r"#\s*(?:pragma|ifndef|define +\w+(?= *\n))")
_SCRIPT = _Syntax(r"//+", (_C_BLOCK, ("<!--", "-->")), r"""['"]use \w+['"]|<script\b|syntax\s*=""")
# A file of these languages is one class, so the comment on that class is its header.
_CLASS = _Syntax(
    r"//+", (_C_BLOCK,), r"<\?php|\{|@file:|(?:package|import|using|namespace|use|declare)\b"
)
_HASH = _Syntax(r"#+'?")
_SYNTAX = {
    "Python": _Syntax(
        "#+", (('[rRuU]?"""', '"""'), ("[rRuU]?'''", "'''"), ('"', '"')), "from __future__"
    ),
    # `///` and `/**` describe the item below them, not the file.
    "Rust": _Syntax(r"//(?:!|(?!/))|/{4,}", ((r"/\*(?!\*)!?", "*/"), (r"#!\[", "]\n"))),
    "Shell": _Syntax("#+", (), r"set\s+[-+]"),
    "Ruby": _Syntax("#+", (("=begin", "=end"),), r"require|module\b"),
    "Perl": _Syntax("#+", (), r"(?:package|use)\b"),
    "PowerShell": _Syntax("#+", (("<#", "#>"),)),
    "Elixir": _Syntax("#+", (('@moduledoc\\s+"""', '"""'), ('@moduledoc\\s+"', '"')), "defmodule"),
    "Julia": _Syntax("#+", (("#=", "=#"), ('"""', '"""'))),
    "SQL": _Syntax("--+", (_C_BLOCK,)),
    "Lua": _Syntax("--+", ((r"--\[\[", "]]"),)),
    "Haskell": _Syntax(r"--+ ?\|?", ((r"\{-(?!#) ?\|?", "-}"),), r"\{-#"),
    "Lisp": _Syntax(";+"),
    "Erlang": _Syntax("%+"),
    "OCaml": _Syntax("(?!)", ((r"\(\*+", "*)"),)),
    **dict.fromkeys(("R", "Terraform"), _HASH),
    **dict.fromkeys(("JavaScript", "TypeScript", "Vue", "Svelte", "Protobuf"), _SCRIPT),
    **dict.fromkeys(("Java", "Kotlin", "Scala", "Groovy", "C#", "PHP", "Swift", "Dart"), _CLASS),
}
# What opens a comment that is written to describe the file, and so beats a plain one above it.
_DOCUMENTING = re.compile(r"""//!|/\*!|/\*\*(?!\*)|.*["']""")


def leading(source: str, language: str) -> list[list[str]]:
    """Return the lines of each comment above the code, with the likeliest header first."""
    found: list[tuple[str, list[str]]] = []
    for opener, lines in _scan(source, language):
        if opener != "#![":
            found.append((opener, lines))
        elif found and found[-1][0] == "//":
            found.pop()  # It gave the reason for this attribute.
    found.sort(key=lambda comment: not _DOCUMENTING.match(comment[0]))
    return [lines for _, lines in found]


@cache
def _token(language: str) -> re.Pattern[str]:
    syntax = _SYNTAX.get(language, _C)
    blocks = "".join(f"(?P<block{n}>{opener})|" for n, (opener, _) in enumerate(syntax.blocks))
    skipped = rf"(?P<skipped>#!(?!\[)|{syntax.preamble})"
    return re.compile(rf"\s*+(?:{skipped}|{blocks}(?P<line>{syntax.line}))")


def _scan(source: str, language: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the opener and the lines of each comment, in order."""
    token = _token(language)
    at = 0
    while True:
        found = token.match(source, at)
        if not found:
            return
        kind = str(found.lastgroup)
        if kind.startswith("block"):
            number = int(kind.removeprefix("block"))
            _, closer = _SYNTAX.get(language, _C).blocks[number]
            body = source[found.end() :].partition(closer)[0]
            at = found.end() + len(body) + len(closer)
            yield found[kind], [line.strip().strip("*\\").strip() for line in body.split("\n")]
        elif kind == "line":
            lines, at = _line_comment(source, found)
            yield found[kind], lines
        else:
            at = _line_end(source, found.end())


def _line_comment(source: str, first: re.Match[str]) -> tuple[list[str], int]:
    """Return the run of line comments that starts at a match, and the offset of its end."""
    lines = []
    current = first
    while True:
        end = _line_end(source, current.end())
        lines.append(source[current.end() : end].strip())
        following = first.re.match(source, end)
        if not following or not _continues(following, first["line"]):
            return lines, end
        current = following


def _continues(more: re.Match[str], opener: str) -> bool:
    is_adjacent = more.lastgroup == "line" and more[0].count("\n") == 1
    return is_adjacent and ("!" in more["line"]) == ("!" in opener)


def _line_end(source: str, at: int) -> int:
    end = source.find("\n", at)
    return len(source) if end < 0 else end
