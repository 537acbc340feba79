"""The append-only log. `store/catalogue/` declares every kind of event in it.

To mypy, `Event` is a union with one member for each kind. Test `event.kind`, and `event.data` then
has that kind's keys. Under TYPE_CHECKING, `store.kinds` names each, as in `kinds.TaskStatus`.
"""

from ratchet import clock, fast_startup
from ratchet.store import fold, kinds, repos, tasks
from ratchet.store.connection import Db, marks, sql_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds that can change which worktrees a session holds. A prompt changes none, but it mends a
# file that an upgrade, an import or a failed commit left out of date.
_HANDOVERS = ("task.claimed", "task.status", "task.bound", "task.edited", "session.prompt")
# How the kinds begin that can put an item in the inbox. A signal, which ends each turn, also finds
# the items that came with no event, such as the task of a session that was killed.
_INBOX_CAUSES = (
    "task.status",
    "task.asked",
    "task.review",
    "session.signal",
    "herd.escalation",
    "budget.",
    "loop.ended",
    "evidence.defect",
)


class BaseEvent:
    """One fact about a subject, such as `T-0001` or `session/<id>`. `id` orders the log."""

    __slots__ = ("agent", "at", "data", "id", "kind", "repo", "session", "subject")

    kind: object
    data: object

    def __init__(self, row: "tuple[Any, ...]") -> None:
        self.id: int = row[0]
        self.at: str = row[1]
        self.repo: str = row[2]
        self.subject: str = row[3]
        self.kind = row[4]
        self.session: str = row[5]
        self.agent: str | None = row[6]
        self.data = fast_startup.loads(row[7])

    def as_json(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("at", "kind", "session", "agent", "data")}


if TYPE_CHECKING:
    from ratchet.store.kinds import Event as Event
else:
    Event = BaseEvent


def from_row(row: "tuple[Any, ...]") -> Event:
    """Return a row of the log as an event. Its data was checked when it was written or imported."""
    return BaseEvent(row)  # type: ignore[return-value]


def subject_type(subject: str) -> str:
    """Return what a subject is, in the catalogue's terms: `task` for `T-0001`, and so on."""
    if subject.startswith("T-"):
        return "task"
    if subject.startswith("session/"):
        return "session"
    if subject.startswith("loop/"):
        return "run"
    if subject.startswith("file/"):
        return "file"
    if subject.startswith("usage/"):
        return "transcript"
    if subject in ("evidence", "loops", "herd", "repo"):
        return subject
    return "unknown"


def append_unchecked(
    db: Db,
    *,
    repo: str,
    subject: str,
    kind: str,
    session: str,
    agent: str | None = None,
    data: object,
) -> Event:
    """Record a fact and fold it into the projections, in the caller's write transaction.

    Call `append`, whose arguments mypy checks. This is only for the body of a function that has
    a `kinds.*_writer` decorator, because mypy has checked that function's callers.
    """
    row = (clock.stamp(), repo, subject, kind, session, agent, fast_startup.dumps(data))
    position = db.run(
        "INSERT INTO events (at, repo, subject, kind, session, agent, data) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        row,
    )
    # The fold sees the event as a replay would read it, not the caller's objects.
    event = from_row((position, *row))
    if kind in _HANDOVERS:
        db.changed_holders.update(tasks.holder_of(db, subject), [session])
        if subject_type(subject) == "task":
            db.changed_tasks.add(subject)
    if kind.startswith("budget."):
        db.changed_holders.update(_bound_sessions(db, subject))
    if kind.startswith(_INBOX_CAUSES):
        db.may_fill_inbox = True
    fold.apply(db, event)
    return event


append = kinds.log_writer(append_unchecked)


def _bound_sessions(db: Db, subject: str) -> list[str]:
    """Return the session that a subject's budget binds, as a list of one or none."""
    if subject_type(subject) == "session":
        return [subject.removeprefix("session/")]
    return tasks.holder_of(db, subject)


def about(
    db: Db,
    repo: str,
    subject: str,
    *,
    after: int = 0,
    last: int | None = None,
    among: list[int] | None = None,
    kind: str | None = None,
) -> list[Event]:
    """Return a subject's events past a place in the log, oldest first: all, or the last few.

    Kinds that this version does not know are left out, so no reader has to expect them. With
    `among`, so is every event that is not at one of those places. With `kind`, so is
    every other kind.
    """
    known = (kind,) if kind else kinds.BY_SUBJECT.get(subject_type(subject), ())
    table = "events"
    where = "repo = ? AND subject = ? AND id > ? AND id <= ?"
    filters: list[object] = []
    if known:
        # The plus keeps SQLite on the subject's index, which gives the events in order.
        where += f" AND +kind IN ({marks(known)})"
        filters += known
    if among is not None:
        # SQLite would still walk the subject's index, and not go straight to each row.
        table += " NOT INDEXED"
        where += f" AND id IN ({marks(among)})"
        filters += among
    found: list[Event] = []
    for stretch in repos.stretches(db, repo):
        span = (max(after, stretch.after), stretch.until)
        rows = db.rows(
            f"SELECT id, at, repo, subject, kind, session, agent, data FROM {table} "
            f"WHERE {where} ORDER BY id DESC LIMIT ?",
            (stretch.path, subject, *span, *filters, sql_limit(last)),
        )
        found += [_as_of_now(from_row(row), repo, stretch) for row in rows]
    found.sort(key=lambda event: event.id, reverse=True)
    return found[:last][::-1]


def _as_of_now(event: Event, repo: str, stretch: repos.Stretch) -> Event:
    """Give an event from before a move the paths that the repo and its files have now."""
    event.repo = repo
    if stretch.folder != stretch.path:
        event.data = repos.moved_paths(event.data, stretch.path, stretch.folder)
    return event


def subjects_with(db: Db, repo: str, kind: str) -> list[str]:
    """Return the subjects that have an event of this kind. This walks the whole log."""
    return db.column(
        f"SELECT subject FROM events WHERE kind = ? AND {repos.REPO_NOW} = ? "
        "GROUP BY subject ORDER BY min(id)",
        (kind, repo),
    )
