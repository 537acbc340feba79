"""A repo's board at a glance: its columns, and the head of its queue."""

from collections.abc import Mapping

from ratchet import store
from ratchet.board import liveness, names, unmerged, waiting
from ratchet.board.caller import TERMINAL, Caller
from ratchet.store import sessions, tasks
from ratchet.store.tasks import Task

STATUSES = ("backlog", "ready", "in_progress", "blocked", "review", "done")
HELD = ("in_progress", "blocked", "review")


class Card:
    """A task, the state of the session that holds it, and the unfinished tasks before it."""

    __slots__ = ("holder_is_waiting", "holder_state", "task", "waits_for")

    def __init__(self, db: store.Db, caller: Caller, task: Task) -> None:
        self.task = task
        self.holder_state = None
        self.holder_is_waiting = False
        if task.status in HELD and task.session and task.session != TERMINAL:
            self.holder_state = liveness.holder_state(db, task.session, caller.config)
            holder = sessions.get(db, task.session)
            self.holder_is_waiting = bool(holder and waiting.since(db, holder))
        self.waits_for: list[str] = []
        if task.after and task.status != "done":
            self.waits_for = tasks.unfinished_before(db, task)

    def as_json(self) -> dict[str, object]:
        extras = {"holder_state": self.holder_state, "waits_for": self.waits_for}
        name = None
        if self.task.session:
            name = names.short_name(self.task.session)
        return self.task.as_json() | extras | {"holder_name": name}


class Column:
    """The first cards of a status, and how many tasks have it."""

    __slots__ = ("cards", "status", "total")

    def __init__(self, status: str, total: int, cards: list[Card]) -> None:
        self.status = status
        self.total = total
        self.cards = cards

    def as_json(self) -> dict[str, object]:
        cards = [card.as_json() for card in self.cards]
        return {"status": self.status, "total": self.total, "tasks": cards}


def columns(caller: Caller, limit: int | None) -> list[Column]:
    """Return every column. Unmerged tasks lead the done ones, as they still need someone."""
    unlanded = unmerged.find(caller)
    with store.reading() as db:
        found = _columns(db, caller, dict.fromkeys(STATUSES, limit))
        leading = [Card(db, caller, task) for task in unlanded[:limit]]
    done = next(column for column in found if column.status == "done")
    unlanded_ids = {task.id for task in unlanded}
    landed = [card for card in done.cards if card.task.id not in unlanded_ids]
    done.cards = [*leading, *landed][:limit]
    return found


def summary(caller: Caller, limit: int) -> tuple[list[Column], Task | None]:
    """Return every column, with cards only for held work, and the task to take next."""
    with store.reading() as db:
        limits = dict.fromkeys(STATUSES, 0) | dict.fromkeys(HELD, limit)
        queue = tasks.matching(db, caller.repo, ready=True, limit=1)
        return _columns(db, caller, limits), next(iter(queue), None)


def living_sessions(caller: Caller) -> dict[str, str]:
    """Return the state of each live or idle session in the repo, the newest first."""
    with store.reading() as db:
        found = sessions.open_in(db, caller.repo)
    states = {session.id: liveness.state(session, caller.config) for session in found}
    return {session: state for session, state in states.items() if state not in liveness.DEAD}


def _columns(db: store.Db, caller: Caller, limits: Mapping[str, int | None]) -> list[Column]:
    totals = tasks.counts(db, caller.repo)
    found = []
    for status, limit in limits.items():
        cards = [
            Card(db, caller, task) for task in tasks.most_urgent(db, caller.repo, status, limit)
        ]
        found.append(Column(status, totals.get(status, 0), cards))
    return found
