"""The append-only log. Any feature may add kinds and subjects of its own."""

from ratchet import clock, lean
from ratchet.store import fold, tasks
from ratchet.store.connection import Db

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds that can change which worktrees a session holds. A prompt changes none, but it mends a
# file that an upgrade, an import or a failed commit left out of date.
_HANDOVERS = ("task.claimed", "task.status", "task.bound", "task.edited", "session.prompt")


class Event:
    """One fact about a subject, such as `T-0001` or `session/<id>`. `id` orders the log."""

    __slots__ = ("agent", "at", "data", "id", "kind", "repo", "session", "subject")

    def __init__(self, row: "tuple[Any, ...]") -> None:
        self.id: int = row[0]
        self.at: str = row[1]
        self.repo: str = row[2]
        self.subject: str = row[3]
        self.kind: str = row[4]
        self.session: str = row[5]
        self.agent: str | None = row[6]
        self.data: dict[str, Any] = lean.loads(row[7])

    def as_json(self) -> "dict[str, Any]":
        return {name: getattr(self, name) for name in ("at", "kind", "session", "agent", "data")}


def append(
    db: Db,
    *,
    repo: str,
    subject: str,
    kind: str,
    session: str,
    agent: str | None = None,
    data: "dict[str, Any]",
) -> Event:
    """Record a fact and fold it into the projections, in the caller's write transaction."""
    row = (clock.stamp(), repo, subject, kind, session, agent, lean.dumps(data))
    position = db.run(
        "INSERT INTO events (at, repo, subject, kind, session, agent, data) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        row,
    )
    # The fold sees the event as a replay would read it, not the caller's objects.
    event = Event((position, *row))
    if kind in _HANDOVERS:
        db.changed_holders.update(tasks.holder_of(db, subject), [session])
    fold.apply(db, event)
    return event


def about(
    db: Db, repo: str, subject: str, *, after: int = 0, last: int | None = None
) -> list[Event]:
    """A subject's events past a place in the log, oldest first: all of them, or the last few."""
    rows = db.rows(
        "SELECT id, at, repo, subject, kind, session, agent, data FROM events "
        "WHERE repo = ? AND subject = ? AND id > ? ORDER BY id DESC LIMIT ?",
        (repo, subject, after, -1 if last is None else last),
    )
    return [Event(row) for row in reversed(rows)]


def subjects_with(db: Db, repo: str, kind: str) -> list[str]:
    """The subjects that have an event of this kind. It walks the repo's whole log."""
    return db.column(
        "SELECT subject FROM events WHERE repo = ? AND kind = ? GROUP BY subject ORDER BY min(id)",
        (repo, kind),
    )
