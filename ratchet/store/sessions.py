"""Reading the registry of sessions and their subagents."""

from ratchet import clock
from ratchet.store import kinds
from ratchet.store.connection import Db
from ratchet.store.tasks import label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

# What a hook observes about a session. Each is a column, and a key in its events' data.
FACTS = (
    "repo",
    "folder",
    "worktree",
    "branch",
    "transcript",
    "transcript_bytes",
    "host",
    "host_session",
    "process",
    "mode",
    "launcher",
)
_COLUMNS = ("id", *FACTS, "started_at", "signal_at", "ended_at", "prompt_event", "refusal_event")

# Clocks are corrected by this much without anything being wrong.
_CLOCK_SLACK_SECONDS = 600


class Session:
    __slots__ = _COLUMNS

    id: str
    repo: str
    folder: str
    worktree: str | None
    branch: str | None
    transcript: str | None
    transcript_bytes: int
    host: str
    host_session: str
    process: str | None
    mode: str
    launcher: str
    started_at: str
    signal_at: str
    ended_at: str | None
    prompt_event: int
    refusal_event: int

    def __init__(self, row: "tuple[Any, ...]") -> None:
        for name, value in zip(_COLUMNS, row, strict=True):
            setattr(self, name, value)


def subject(session_id: str) -> str:
    """Return the subject of a session's own events. No task id has a slash, so none clashes."""
    return f"session/{session_id}"


def get(db: Db, session_id: str) -> Session | None:
    found = _select(db, "WHERE id = ?", [session_id])
    return found[0] if found else None


def everyone(db: Db) -> list[Session]:
    return _select(db, "ORDER BY signal_at DESC, start_event DESC", [])


def open_in(db: Db, repo: str) -> list[Session]:
    return _select(db, "WHERE repo = ? AND ended_at IS NULL ORDER BY start_event DESC", [repo])


def latest_in(db: Db, repo: str, *, ended: int) -> list[Session]:
    """Return a repo's open sessions, and this many of those that ended last."""
    clauses = "WHERE repo = ? AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT ?"
    return open_in(db, repo) + _select(db, clauses, [repo, ended])


def predecessor(db: Db, session: Session) -> Session | None:
    """Return the session that the same host process ran just before this one."""
    found = _select(
        db,
        "WHERE process = ? AND id != ? ORDER BY start_event DESC LIMIT 1",
        [session.process, session.id],
    )
    return found[0] if found else None


def subagent_task(db: Db, session_id: str, agent: str) -> str | None:
    """Return the task that was held when this subagent started."""
    task = db.value("SELECT task FROM subagents WHERE session = ? AND id = ?", (session_id, agent))
    if not task:
        return None
    return label(task)


def has_deferred(db: Db, repo: str, session_id: str, token: str) -> bool:
    """Return whether a step that was kept for later has been recorded."""
    query = (
        "SELECT 1 FROM events WHERE repo = ? AND subject = ? "
        "AND +kind = 'session.deferred' AND json_extract(data, '$.token') = ?"
    )
    return bool(db.value(query, (repo, subject(session_id), token)))


def horizon() -> str:
    """Return the latest time that can be believed. A later one is from a clock that was ahead."""
    return clock.stamp(clock.now() + _CLOCK_SLACK_SECONDS)


def last_task_write(db: Db, session_id: str) -> str:
    """Return the last believable time at which a session wrote to a task that it holds, or ""."""
    query = (
        "SELECT max(holder_wrote_at) FROM tasks "
        "WHERE session = ? AND status != 'done' AND holder_wrote_at <= ?"
    )
    return db.value(query, (session_id, horizon())) or ""


def _last_believable_signal(db: Db, session: Session) -> str:
    """Return what `signal_at` would be without the events that are dated in the future.

    The column only ever rises, and must go on doing so, or old logs would not match their replay.
    """
    subjects = [subject(session.id)]
    subjects += map(label, db.column("SELECT id FROM tasks WHERE session = ?", (session.id,)))
    query = (
        "SELECT at, kind FROM events WHERE repo = ? AND subject = ? AND +session = ? AND at <= ? "
        "ORDER BY id DESC LIMIT 50"
    )
    signals = [last_task_write(db, session.id) or clock.stamp(0)]
    for each in subjects:
        found = db.rows(query, (session.repo, each, session.id, horizon()))
        signals += [at for at, kind in found if kind in kinds.ALIVE]
    return max(signals)


def _select(db: Db, clauses: str, values: "Sequence[object]") -> list[Session]:
    rows = db.rows(f"SELECT {', '.join(_COLUMNS)} FROM sessions {clauses}", values)
    found = [Session(row) for row in rows]
    latest = horizon()
    for session in found:
        if session.signal_at > latest and not session.ended_at:
            session.signal_at = _last_believable_signal(db, session)
    return found
