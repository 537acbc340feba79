"""Reading the registry of sessions and their subagents."""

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
    """The subject of a session's own events. No id holds a slash, so it names nothing else."""
    return f"session/{session_id}"


def get(db: Db, session_id: str) -> Session | None:
    found = _select(db, "WHERE id = ?", [session_id])
    return found[0] if found else None


def everyone(db: Db) -> list[Session]:
    return _select(db, "ORDER BY signal_at DESC, start_event DESC", [])


def open_in(db: Db, repo: str) -> list[Session]:
    return _select(db, "WHERE repo = ? AND ended_at IS NULL ORDER BY start_event DESC", [repo])


def predecessor(db: Db, session: Session) -> Session | None:
    """The session that the same host process ran just before this one."""
    found = _select(
        db,
        "WHERE process = ? AND id != ? ORDER BY start_event DESC LIMIT 1",
        [session.process, session.id],
    )
    return found[0] if found else None


def subagent_task(db: Db, session_id: str, agent: str) -> str | None:
    """The task that was held when this subagent started."""
    task = db.value("SELECT task FROM subagents WHERE session = ? AND id = ?", (session_id, agent))
    return label(task) if task else None


def _select(db: Db, clauses: str, values: "Sequence[object]") -> list[Session]:
    rows = db.rows(f"SELECT {', '.join(_COLUMNS)} FROM sessions {clauses}", values)
    return [Session(row) for row in rows]
