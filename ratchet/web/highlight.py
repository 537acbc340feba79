"""Colour lines of code with Pygments' classes. Everything that it returns is escaped."""

import os
from functools import lru_cache
from html import escape

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import STANDARD_TYPES, _TokenType

# Minified code makes some lexers crawl, and colour does not make it readable.
_LONGEST_LINE = 1000
# These are drawn as plain text, so a span for each would only make the page larger.
_PLAIN = ("", "w", "n", "p", "nx", "err")


def lines(path: str, code: list[str]) -> list[Markup]:
    """Return consecutive lines of a file as HTML, one for each."""
    lexer = _lexer(os.path.basename(path))
    if lexer and all(len(line) <= _LONGEST_LINE for line in code):
        tokens = [token[1:] for token in lexer.get_tokens_unprocessed("\n".join(code) + "\n")]
        # A reviewer must see exactly the text, and a few lexers drop or rewrite some of it.
        if "".join(text for _, text in tokens).split("\n")[:-1] == code:
            return _as_html(tokens)[:-1]
    return [Markup.escape(line) for line in code]


def _as_html(tokens: list[tuple[_TokenType, str]]) -> list[Markup]:
    parts = []
    for kind, text in tokens:
        name = _class_of(kind)
        escaped = escape(text, quote=False)
        if name in _PLAIN:
            parts.append(escaped)
            continue
        start = f'<span class="{name}">'
        parts += [start, escaped.replace("\n", f"</span>\n{start}"), "</span>"]
    return [Markup(line) for line in "".join(parts).split("\n")]


@lru_cache(maxsize=1024)
def _lexer(name: str) -> Lexer | None:
    found = find_lexer_class_for_filename(name)
    return found() if found else None


@lru_cache(maxsize=256)
def _class_of(kind: _TokenType) -> str:
    while kind not in STANDARD_TYPES and kind.parent is not None:
        kind = kind.parent
    return STANDARD_TYPES[kind]
