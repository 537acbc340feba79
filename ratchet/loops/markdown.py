"""Markdown in which the words of users and agents stay words."""

import re
from collections.abc import Iterable, Sequence

from ratchet.files.text import one_line

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|~$#]
    | (?<![^\W_])_ | _(?![^\W_])  # Inside a word, an underscore means nothing.
    | &(?=\#?\w+;)
    | :(?=//) | (?<=www)\.  # GitHub makes a link of a bare address.
    | ^[-+=](?![\d.])""",
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def escape(text: str) -> str:
    """The text on one line, fit for a paragraph, a heading, a bullet or a table's cell."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """A table's lines. It escapes the cells."""
    head, *body = (f"| {' | '.join(map(escape, row))} |" for row in (header, *rows))
    return [head, "|---" * len(header) + "|", *body]
