"""Finding the herd's events by item, so that a herd need not read its whole history to start.

These tables only say where to look, and they mix all repos. `events.about` then keeps the events
that are the repo's own.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ratchet.store import events
from ratchet.store.connection import Db, marks
from ratchet.store.events import Event
from ratchet.store.herd_index import LAUNCHES, NO_ISSUE
from ratchet.store.tasks import UNFINISHED

if TYPE_CHECKING:
    from ratchet.store.kinds import HerdEscalation

SUBJECT = "herd"

_RECENT_EVENTS = 500
# Release 0.1.0 imported events unchecked, so one may lack these.
_ESCALATION_KEYS = {"issue", "ref", "key", "what", "action", "givesUp"}
_BATCH = 500  # Old versions of SQLite take at most 999 values in a statement.


def issues_needed_at_start(db: Db) -> set[int]:
    """Return the items whose worker may be running, and the last one that each adapter took."""
    found = db.column("SELECT issue FROM herd_workers UNION SELECT issue FROM herd_turns")
    return {NO_ISSUE, *found}


def latest_process(db: Db, owner: str) -> str | None:
    """Return the process of the latest worker that had this id, which ends in its item's number."""
    issue = owner.rpartition("-")[2]
    if not issue.isdecimal():
        return None
    found = db.column(
        "SELECT json_extract(data, '$.process') FROM herd_events JOIN events ON id = event "
        f"WHERE issue = ? AND kind IN ({marks(LAUNCHES)}) AND json_extract(data, '$.owner') = ? "
        "ORDER BY event DESC LIMIT 1",
        [issue, *LAUNCHES, owner],
    )
    return found[0] if found else None


def events_of(db: Db, repo: str, issues: Iterable[int]) -> list[Event]:
    """Return the repo's herd events about these items, oldest first."""
    positions: list[int] = []
    for batch in _batches(list(issues)):
        positions += db.column(
            f"SELECT event FROM herd_events WHERE issue IN ({marks(batch)})", batch
        )
    found = []
    for batch in _batches(sorted(positions)):
        found += events.about(db, repo, SUBJECT, among=batch)
    return found


def standing_escalations(db: Db, repo: str, *, of_tasks: bool) -> "list[HerdEscalation]":
    """Return each item's latest escalation, unless an agent, a retry or a landing followed it.

    Any worker's start settles an escalation about the herd as a whole. With `of_tasks`, the items
    are the board's unfinished tasks. Otherwise they are those of the herd's recent events.
    """
    if of_tasks:
        history = events_of(db, repo, [NO_ISSUE, *_unfinished_tasks(db, repo)])
    else:
        history = events.about(db, repo, SUBJECT, last=_RECENT_EVENTS)
    found: dict[int | None, HerdEscalation] = {}
    for event in history:
        if event.kind == "herd.escalation" and event.data.keys() >= _ESCALATION_KEYS:
            found[event.data["issue"]] = event
        elif event.kind in (
            "herd.dispatch",
            "herd.resume",
            "herd.rework",
            "herd.review",
            "herd.landed",
            "herd.retry",
        ):
            found.pop(event.data.get("issue"), None)
    if None in found:
        later = events.about(db, repo, SUBJECT, after=found[None].id, last=_RECENT_EVENTS)
        if any(event.kind in LAUNCHES for event in later):
            del found[None]
    return list(found.values())


def _unfinished_tasks(db: Db, repo: str) -> list[int]:
    """Return the repo's unfinished tasks that a herd has had to do with."""
    return db.column(
        "SELECT id FROM tasks WHERE repo = ? AND archived = 0 "
        f"AND status IN ({marks(UNFINISHED)}) "
        "AND EXISTS (SELECT 1 FROM herd_events WHERE issue = tasks.id)",
        [repo, *UNFINISHED],
    )


def _batches(numbers: list[int]) -> list[list[int]]:
    return [numbers[start : start + _BATCH] for start in range(0, len(numbers), _BATCH)]
