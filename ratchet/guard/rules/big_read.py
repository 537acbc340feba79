"""Printing a long file whole, which fills the agent's context."""

import os

from ratchet.guard.call import BLOCK, Call
from ratchet.shell import paths
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections


_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".ico", ".tiff", ".svg", ".pdf")
_INSTEAD = (
    "Read a window (offset and limit, or `sed -n '1,80p'`), `grep` for what you need, "
    "or ask the reader agent."
)
_STANDARD_LINES = 2000
_MAX_BYTES = 16 * 1024 * 1024


def objections(call: Call) -> "Objections":
    """Object to each read that would print more lines of a text file than the limit allows."""
    if call.agent == "ratchet:reader":
        return
    limit = _limit(call)
    counts: dict[str, int] = {}
    for touch in call.touches:
        path = touch.path
        if not touch.lines or path.lower().endswith(_NOT_TEXT) or not os.path.isfile(path):
            continue
        if path not in counts:
            holder = checkout.enclosing(path)
            counts[path] = 0
            if not (holder and holder.is_linked):
                counts[path] = _count_lines(path)
        shown = len(range(counts[path])[touch.lines])
        if shown > limit and not (call.is_standard and _is_hosts_own(path)):
            problem = (
                f"This would print {shown:,} lines of {paths.shown(path)}, "
                f"and the limit is {limit}."
            )
            yield BLOCK, f"{problem} {_INSTEAD}"


def _limit(call: Call) -> int:
    if call.is_standard and not call.config.is_given("guardrails.big_read_lines"):
        return _STANDARD_LINES
    return int(call.config.guardrails.big_read_lines)


def _is_hosts_own(path: str) -> bool:
    from ratchet.guard import places

    return places.is_hosts_own(path)


def _count_lines(path: str) -> int:
    """Count a file's lines. In a huge file, stop once there are certainly too many."""
    try:
        with open(path, "rb", buffering=0) as file:
            lines = 0
            last = b"\n"
            while file.tell() < _MAX_BYTES:
                chunk = file.read(1 << 16)
                if not chunk:
                    break
                lines += chunk.count(b"\n")
                last = chunk[-1:]
    except OSError:
        return 0
    if last not in (b"\n", b"\0"):  # The last line has no line break.
        lines += 1
    return lines
