"""A session's state. It is never stored: a session that is killed has no chance to say so."""

import os

from ratchet import clock
from ratchet.board import host_process
from ratchet.board.caller import TERMINAL
from ratchet.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.config import Config
    from ratchet.store import Db
    from ratchet.store.sessions import Session

DEAD = ("orphaned", "ended")


def state(session: "Session", config: "Config") -> str:
    """Return `live`, `idle`, `orphaned` or `ended`."""
    if session.ended_at:
        return "ended"
    if session.process and host_process.is_gone(session.process):
        return "orphaned"
    return _state_after_signal(last_signal(session), config)


def holder_state(db: "Db", holder: str, config: "Config") -> str:
    """Return the state of a task's holder. One that no hook registered is judged by its writes."""
    if holder == TERMINAL:
        return "live"
    session = sessions.get(db, holder)
    if session:
        return state(session, config)
    if _is_ended_worker(db, holder):
        return "ended"
    return _state_after_signal(sessions.last_task_write(db, holder), config)


def _is_ended_worker(db: "Db", holder: str) -> bool:
    """Return whether the holder is a herd's worker whose process has ended."""
    from ratchet.board import approval  # Only a holder that no hook has seen gets this far.

    if not approval.is_herd_worker(holder):
        return False
    from ratchet.store import herd  # It loads `typing`, which the hooks do without.

    process = herd.latest_process(db, holder)
    return process is not None and host_process.is_gone(process)


def last_signal(session: "Session") -> str:
    """Return when the session last wrote an event or added to a transcript.

    Transcripts count because no hook fires within a long turn.
    """
    if session.ended_at or not session.transcript:
        return session.signal_at
    now = clock.now()
    written = _subagent_writes(session.transcript)
    try:
        main = os.stat(session.transcript)
        if main.st_size != session.transcript_bytes:
            written.append(main.st_mtime)
    except OSError:
        pass
    horizon = sessions.horizon()
    believable = [min(at, now) for at in written if clock.stamp(at) <= horizon]
    return max([session.signal_at, *map(clock.stamp, believable)])


def _subagent_writes(transcript: str) -> list[float]:
    """Return when each subagent's transcript last grew. The session's own waits meanwhile."""
    try:
        with os.scandir(os.path.join(os.path.splitext(transcript)[0], "subagents")) as entries:
            return [entry.stat().st_mtime for entry in entries]
    except OSError:
        return []


def _state_after_signal(signal: str, config: "Config") -> str:
    now = clock.now()
    limits = config.thresholds
    for name, minutes in (("live", limits.live_minutes), ("idle", limits.idle_minutes)):
        # Stamps sort as text, and parsing one would cost a hook the import of datetime.
        if signal > clock.stamp(max(0.0, now - 60 * minutes)):
            return name
    return "orphaned"
