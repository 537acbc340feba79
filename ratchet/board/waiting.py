"""Sessions whose host is waiting for a person to answer a permission prompt.

The host says when a prompt is up, but not when it is answered. So the wait lasts until the
session's next event, or until its transcript shows that the call has a result.
"""

import os

from ratchet import clock
from ratchet.board import host_process
from ratchet.store import events, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store import Db
    from ratchet.store.sessions import Session

CAUSE = "permission"
"""The `cause` of the `session.signal` that begins a wait."""

_RESULT = b'"tool_result"'
_MOST_BYTES_READ = 1024 * 1024


def since(db: "Db", session: "Session") -> str | None:
    """Return when the session began to wait, or None if it is not waiting."""
    if session.ended_at:
        return None
    latest = events.about(db, session.repo, sessions.subject(session.id), last=1)
    if not latest:
        return None
    event = latest[0]
    if event.kind != "session.signal" or event.data["cause"] != CAUSE:
        return None
    if session.signal_at > event.at:
        return None
    if session.process and host_process.is_gone(session.process):
        return None
    if session.transcript and _has_moved_on(session.transcript, session.transcript_bytes, event.at):
        return None
    return event.at


def _has_moved_on(transcript: str, offset: int, at: str) -> bool:
    # The host also writes titles and the like while it waits, so growth alone proves nothing.
    try:
        with open(transcript, "rb") as file:
            file.seek(offset)
            if _RESULT in file.read(_MOST_BYTES_READ):
                return True
        # The prompt may have been for a subagent's call, whose result goes to its own transcript.
        with os.scandir(os.path.join(os.path.splitext(transcript)[0], "subagents")) as entries:
            return any(clock.stamp(entry.stat().st_mtime) > at for entry in entries)
    except OSError:
        return False
