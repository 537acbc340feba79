"""What the usage report asks of the log. It reads every repo: a session can work in several."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ratchet import store
from ratchet.store import events, repos
from ratchet.store.connection import Db, marks
from ratchet.store.events import Event, from_row
from ratchet.store.tasks import label

# The kinds that bear on who worked on what.
HOLDING = ("task.claimed", "task.status", "session.started", "session.ended", "subagent.started")
# The kinds that say when a loop or the herd ran a worker, and what that spent.
SPENDING = (
    *("loop.started", "loop.resumed", "loop.attempt", "loop.call"),
    *("herd.dispatch", "herd.resume", "herd.rework", "herd.worker-exit"),
    *("herd.review", "herd.review-exit"),
)
# A transcript belongs to no one repo, and so its roll-ups are in no repo's history.
_NO_REPO = ""
_PREFIX = "usage/"
_PACKED = "json_extract(data, '$.packed')"
_EVENTS_A_TRANSACTION = 50_000
_NAMES_A_QUERY = 500


class Rollup(NamedTuple):
    position: int
    at: str
    packed: str


def events_of(kinds: tuple[str, ...]) -> Iterator[Event]:
    """Yield every event of these kinds, oldest first.

    A reader holds up every commit, so this walks the log in short transactions.
    """
    query = (
        f"SELECT id, at, {repos.REPO_NOW}, subject, kind, session, agent, data FROM events "
        f"WHERE id > ? AND id <= ? AND kind IN ({marks(kinds)}) ORDER BY id"
    )
    after = 0
    while True:
        with store.reading() as db:
            until = after + _EVENTS_A_TRANSACTION
            rows = db.rows(query, (after, until, *kinds))
            following = db.value("SELECT min(id) FROM events WHERE id > ?", (until,))
        yield from map(from_row, rows)
        if following is None:
            return
        after = following - 1


def subjects_since(db: Db, stamp: str) -> set[str]:
    return set(db.column("SELECT DISTINCT subject FROM events WHERE at >= ?", (stamp,)))


def headlines(db: Db) -> dict[str, tuple[str, str]]:
    """Return each task's status and title, by its id."""
    rows = db.rows("SELECT id, status, title FROM tasks")
    return {label(task): (status, title) for task, status, title in rows}


def has_task_moved(db: Db, *, after: int) -> bool:
    query = "SELECT 1 FROM events WHERE id > ? AND kind = 'task.status' LIMIT 1"
    return bool(db.value(query, (after,)))


def add_rollup(db: Db, transcript: str, packed: str) -> None:
    events.append(
        db,
        repo=_NO_REPO,
        subject=_PREFIX + transcript,
        kind="usage.rolled_up",
        session="ratchet",
        data={"packed": packed},
    )


def last_rollup(db: Db, transcript: str) -> Rollup | None:
    query = (
        f"SELECT id, at, {_PACKED} FROM events WHERE repo = ? AND subject = ? "
        "AND +kind = 'usage.rolled_up' ORDER BY id DESC LIMIT 1"
    )
    rows = db.rows(query, (_NO_REPO, _PREFIX + transcript))
    if not rows:
        return None
    return Rollup(*rows[0])


def rolled_up_since(db: Db, stamp: str) -> list[str]:
    """Return the transcripts that have a roll-up from then or later."""
    query = "SELECT DISTINCT subject FROM events WHERE repo = ? AND subject > ? AND at >= ?"
    subjects = db.column(query, (_NO_REPO, _PREFIX, stamp))
    return [subject.removeprefix(_PREFIX) for subject in subjects if subject.startswith(_PREFIX)]


def rollups(db: Db, transcripts: Iterable[str]) -> dict[str, list[str]]:
    """Return the packed roll-ups of those of these transcripts that have any, oldest first."""
    subjects = [_PREFIX + name for name in transcripts]
    found: dict[str, list[str]] = {}
    for start in range(0, len(subjects), _NAMES_A_QUERY):
        batch = subjects[start : start + _NAMES_A_QUERY]
        query = (
            f"SELECT subject, {_PACKED} FROM events WHERE repo = ? AND subject IN ({marks(batch)}) "
            "AND +kind = 'usage.rolled_up' ORDER BY subject, id"
        )
        for subject, packed in db.rows(query, (_NO_REPO, *batch)):
            found.setdefault(subject.removeprefix(_PREFIX), []).append(packed)
    return found
