"""What the usage report asks of the log. It reads every repo: a session can work in several."""

from collections.abc import Iterator

from ratchet.store import repos
from ratchet.store.connection import Db
from ratchet.store.events import Event, from_row
from ratchet.store.tasks import label


def holding_events(db: Db) -> Iterator[Event]:
    """Every event that bears on who worked on what, oldest first."""
    rows = db.driver.execute(
        f"SELECT id, at, {repos.REPO_NOW}, subject, kind, session, agent, data FROM events "
        "WHERE kind IN "
        "('task.claimed', 'task.status', 'session.started', 'session.ended', 'subagent.started') "
        "ORDER BY id"
    )
    return map(from_row, rows)


def subjects_since(db: Db, stamp: str) -> set[str]:
    return set(db.column("SELECT DISTINCT subject FROM events WHERE at >= ?", (stamp,)))


def headlines(db: Db) -> dict[str, tuple[str, str]]:
    """Each task's status and title."""
    rows = db.rows("SELECT id, status, title FROM tasks")
    return {label(task): (status, title) for task, status, title in rows}
