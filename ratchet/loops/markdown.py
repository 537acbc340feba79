"""Writes Markdown in which text from users and agents cannot act as markup."""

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
    """Escape text onto one line, fit for a paragraph, a heading, a bullet or a table's cell."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Return a table's lines, with the cells escaped."""
    head, *body = (f"| {' | '.join(map(escape, row))} |" for row in (header, *rows))
    return [head, "|---" * len(header) + "|", *body]
