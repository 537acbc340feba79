"""Writes and reads records as GitHub comments: a hidden marker, followed by text for people."""

import json
import re
from typing import Any

_MARKER = re.compile(
    r"(?:<!-- ratchet-requeue -->\s*(?=<!-- ratchet-attempt ))?"
    r"<!-- ratchet-([a-z][a-z_-]*)(?: (\{[^<>\n]*\}))? -->"
)


def write(kind: str, text: str, data: dict[str, Any]) -> str:
    """Return a record's comment, escaped so that no data or text can end or begin a marker."""
    packed = json.dumps(data, separators=(",", ":"))
    packed = packed.replace("<", "\\u003c").replace(">", "\\u003e")
    marker = f"<!-- ratchet-{kind} -->"
    if data:
        marker = f"<!-- ratchet-{kind} {packed} -->"
    if kind == "attempt":
        marker = f"<!-- ratchet-requeue -->\n{marker}"
    words = text.replace("<", "&lt;").replace(">", "&gt;").encode(errors="replace").decode()
    return f"{marker}\n{words}"


def read(comment: str) -> tuple[str, dict[str, Any]] | None:
    """Return the kind and data of the marker that opens a comment. Any later one is a quotation."""
    found = _MARKER.match(comment)
    if not found:
        return None
    try:
        return found[1], json.loads(found[2] or "{}")
    except (ValueError, RecursionError):
        return None
