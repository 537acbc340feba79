"""Records as comments: hidden markers first, and then words for people."""

import json
import re
from typing import Any

_MARKER = re.compile(
    r"(?:<!-- ratchet-requeue -->\s*(?=<!-- ratchet-attempt ))?"
    r"<!-- ratchet-([a-z][a-z_-]*)(?: (\{[^<>\n]*\}))? -->"
)


def write(kind: str, text: str, data: dict[str, Any]) -> str:
    """Neither the data nor the text can end a marker or begin one."""
    packed = json.dumps(data, separators=(",", ":"))
    packed = packed.replace("<", "\\u003c").replace(">", "\\u003e")
    marker = f"<!-- ratchet-{kind} {packed} -->" if data else f"<!-- ratchet-{kind} -->"
    requeue = "<!-- ratchet-requeue -->\n" if kind == "attempt" else ""
    words = text.replace("<", "&lt;").replace(">", "&gt;").encode(errors="replace").decode()
    return f"{requeue}{marker}\n{words}"


def read(comment: str) -> tuple[str, dict[str, Any]] | None:
    """The kind and the data. A marker further down is a quotation, and counts for nothing."""
    found = _MARKER.match(comment)
    if not found:
        return None
    try:
        return found[1], json.loads(found[2] or "{}")
    except (ValueError, RecursionError):
        return None
