"""The log of blocked calls, and the owner's permission for one of them to run once."""

import os

from ratchet import clock, fast_startup, home
from ratchet.errors import RatchetError
from ratchet.guard.call import BLOCK, SHELL_TOOLS, Call, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ALLOW_SECONDS = 600

_LOG = ("logs", "blocks.log")
_MAX_BYTES = 512 * 1024
# A model rewords these when it tries again, and they change nothing that the call does.
_INCIDENTAL = ("description", "timeout", "timeout_ms")


def record(call: Call, verdict: Verdict) -> int:
    """Log a block, and return the number by which the owner can allow it."""
    number = _next_number()
    entry = {
        "n": number,
        "at": clock.stamp(),
        "repo": call.repo.main,
        "cwd": call.cwd,
        "rule": verdict.rule,
        "action": verdict.action,
        "tool": call.tool,
        "call": summary(call),
        "key": _key(call),
    }
    home.append_record(*_LOG, record=entry, max_bytes=_MAX_BYTES)
    return number


def summary(call: Call) -> str:
    """Return the command without its secrets, or else the file names without any content."""
    if call.tool not in SHELL_TOOLS:
        return " ".join(dict.fromkeys(touch.named for touch in call.touches))[:500]
    from ratchet.guard.redact import redact

    return redact(call.field("command")[:2000])[:500]


def recent(repo: str | None) -> "list[dict[str, Any]]":
    """Return the logged blocks of one repo, or of all, with the oldest first."""
    return [e for e in home.read_records(*_LOG) if "key" in e and repo in (None, e.get("repo"))]


def allowable(repo: str | None, seconds: float) -> "list[dict[str, Any]]":
    """Return the blocks of the last so many seconds that the owner has not allowed since.

    Of a call that was tried several times, only the first block is kept.
    """
    earliest = clock.stamp(max(0.0, clock.now() - seconds))
    found: dict[str, dict[str, Any]] = {}
    for entry in home.read_records(*_LOG):
        if "allowed" in entry:
            found.pop(entry["allowed"], None)
        elif "key" in entry and entry["action"] == BLOCK and entry["at"] >= earliest:
            found.setdefault(entry["key"], entry)
    return [entry for entry in found.values() if repo in (None, entry["repo"])]


def allow(number: int) -> "dict[str, Any]":
    """Let the call of that entry through once, and return the entry."""
    for entry in recent(None):
        if entry["n"] == number:
            until = str(clock.now() + ALLOW_SECONDS)
            home.write("allowed", entry["key"], data=until.encode())
            home.append_record(*_LOG, record={"allowed": entry["key"]}, max_bytes=_MAX_BYTES)
            return entry
    raise RatchetError(
        f"There is no blocked call numbered {number}. Run `ratchet guardrails log` to list them."
    )


def use_allowance(call: Call) -> bool:
    """Use up the owner's permission for this call, and return whether there was one.

    Of several processes, only the one that removes the file may go on.
    """
    key = _key(call)
    try:
        until = float(home.read("allowed", key))
        os.unlink(home.path("allowed", key))
    except (ValueError, OSError):
        return False
    return clock.now() <= until


def _key(call: Call) -> str:
    fields = sorted(item for item in call.input.items() if item[0] not in _INCIDENTAL)
    return fast_startup.fingerprint(fast_startup.dumps([call.cwd, call.tool, fields]).encode())


def _next_number() -> int:
    """Return a new block number. Each block appends a byte, so the offset needs no lock."""
    path = os.path.join(home.make_folder("logs"), "blocks.count")
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        os.write(descriptor, b".")
        return os.lseek(descriptor, 0, os.SEEK_CUR)
    finally:
        os.close(descriptor)
