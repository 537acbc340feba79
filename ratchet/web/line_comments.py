"""Turn a reviewer's summary and line comments into the text of one verdict."""

from typing import Annotated, Literal

import msgspec

from ratchet.errors import UsageError
from ratchet.files.text import one_line

_QUOTE_WIDTH = 160


class LineComment(msgspec.Struct):
    """`code` is the line as it was shown. A line on the old side is one that the work removes."""

    path: str
    side: Literal["old", "new"]
    line: Annotated[int, msgspec.Meta(ge=1)]
    code: str
    text: str


def verdict_text(summary: str, comments_json: str) -> str:
    """Return the summary, then each comment under its file and line."""
    try:
        comments = msgspec.json.decode(comments_json or "[]", type=list[LineComment])
    except msgspec.DecodeError:
        raise UsageError("The line comments cannot be read. Reload the page.") from None
    comments.sort(key=lambda comment: (comment.path, comment.line))
    parts = [summary.replace("\r\n", "\n").strip()]
    parts += [_paragraph(comment) for comment in comments if comment.text.strip()]
    return "\n\n".join(filter(None, parts))


def _paragraph(comment: LineComment) -> str:
    place = f"{one_line(comment.path)}:{comment.line}"
    if comment.side == "old":
        place += " (before the change)"
    lines = [f"{place}: {comment.text.strip()}"]
    if comment.code.strip():
        lines.append(f"> {one_line(comment.code.strip(), _QUOTE_WIDTH)}")
    return "\n".join(lines)
