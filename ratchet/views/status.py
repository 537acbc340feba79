"""Where a repo's work stands: its board, queue, evidence, latest loop run and sessions.

A part imports its feature only once it knows that the repo uses it, because importing them all
would take longer than reading them.
"""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ratchet import store
from ratchet.board import herd_lock, overview, roster, unmerged
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.store import events, records
from ratchet.store.tasks import Task
from ratchet.views import inbox, standing
from ratchet.views.inbox import InboxItem

if TYPE_CHECKING:
    from ratchet.delivery.diagnosis import Diagnosis
    from ratchet.loops.runs import Run

_CARDS_SHOWN = 5
# Explaining the queue means reading every open task, which past this many is over the budget.
MAX_EXPLAINED_TASKS = 1000


class BoardSummary(NamedTuple):
    columns: list[overview.Column]
    """Every column. Only those of held work have cards."""
    next_task: Task | None
    unmerged: Sequence[Task] = ()
    """The done tasks whose work is not on their base. `counts` has them under done."""
    reviews: Mapping[str, str] = {}
    """For each card in review, whether it is `approved`, `rejected` or `unreviewed`."""
    reasons: Mapping[str, str] = {}
    """For each blocked card, why."""

    @property
    def counts(self) -> dict[str, int]:
        return {column.status: column.total for column in self.columns}

    @property
    def open_count(self) -> int:
        return sum(column.total for column in self.columns if column.status != "done")

    def as_json(self) -> dict[str, object]:
        next_task = self.next_task.as_json() if self.next_task else None
        return {
            "counts": self.counts,
            "held": [self._card_as_json(card) for column in self.columns for card in column.cards],
            "next": next_task,
            "unmerged": [task.as_json() for task in self.unmerged],
        }

    def _card_as_json(self, card: overview.Card) -> dict[str, object]:
        task_id = card.task.id
        extras = {"review": self.reviews.get(task_id), "reason": self.reasons.get(task_id)}
        return card.as_json() | extras


class QueueSummary(NamedTuple):
    """The queue's diagnosis, or the error that prevented one. With neither, it is too long."""

    diagnosis: "Diagnosis | None" = None
    error: str | None = None

    def as_json(self) -> dict[str, object] | None:
        if self.error is not None:
            return {"error": self.error}
        if self.diagnosis is None:
            return None
        return self.diagnosis.as_json()


class EvidenceSummary(NamedTuple):
    objective: str
    phase: str
    dirty: bool
    rev: int
    open_defects: int
    closed: bool
    next_step: str

    def as_json(self) -> dict[str, object]:
        return {
            "objective": self.objective,
            "phase": self.phase,
            "dirty": self.dirty,
            "rev": self.rev,
            "openDefects": self.open_defects,
            "closed": self.closed,
            "next": self.next_step,
        }


class StatusView(NamedTuple):
    """A part is None if the repo does not use that feature."""

    repo: str
    branch: str | None
    uses_github: bool
    board: BoardSummary
    queue: QueueSummary | None
    evidence: EvidenceSummary | None
    run: "Run | None"
    sessions: dict[str, str]
    """The state of each live or idle session, the newest first."""
    config_problems: list[str]
    inbox: Sequence[InboxItem] = ()
    herd_is_running: bool = False

    @property
    def inbox_counts(self) -> dict[str, int]:
        """Return the number of items of each kind that has any, the most urgent first."""
        return dict(Counter(item.kind for item in self.inbox))

    @property
    def waiting_sessions(self) -> dict[str, str]:
        """Return the sessions that are at a permission prompt, and since when."""
        return {item.session: item.at for item in self.inbox if item.at_prompt and item.session}

    def as_json(self) -> dict[str, object]:
        """Return the whole status as JSON, with a key for each part."""
        queue = self.queue.as_json() if self.queue else None
        evidence = self.evidence.as_json() if self.evidence else None
        return {
            "repo": self.repo,
            "branch": self.branch,
            "board": self.board.as_json(),
            "queue": queue,
            "evidence": evidence,
            "run": _run_as_json(self.run),
            "sessions": [self._session_as_json(session) for session in self.sessions],
            "config": {"problems": self.config_problems},
            "inbox": {"count": len(self.inbox), "kinds": self.inbox_counts},
            "herd": {"running": self.herd_is_running},
        }

    def _session_as_json(self, session: str) -> dict[str, object]:
        return roster.describe(session, self.sessions[session], self.waiting_sessions.get(session))


def read(caller: Caller, *, full: bool = False) -> StatusView:
    """Return the repo's status. With `full`, the queue is explained however long it is."""
    items = inbox.read(caller)
    board = _read_board(caller, items)
    return StatusView(
        repo=caller.repo,
        branch=caller.checkout.branch(),
        uses_github=caller.config.delivery.backend == "github",
        board=board,
        queue=_read_queue(caller, board, full),
        evidence=_read_evidence(caller),
        run=_read_latest_run(caller),
        sessions=overview.living_sessions(caller),
        config_problems=caller.config.problems,
        inbox=items,
        herd_is_running=herd_lock.is_running(caller.checkout),
    )


def _read_board(caller: Caller, items: list[InboxItem]) -> BoardSummary:
    columns, next_task = overview.summary(caller, _CARDS_SHOWN)
    shown = [card.task for column in columns for card in column.cards]
    # The inbox has hashed what had to be. A task in review that it leaves out was rejected.
    states = {"review": "unreviewed", "land": "approved"}
    listed = {item.task: states[item.kind] for item in items if item.kind in states}
    reviews = {
        task.id: listed.get(task.id, "rejected") for task in shown if task.status == "review"
    }
    with store.reading() as db:
        reasons = {
            task.id: standing.blocked_reason(task, events.about(db, task.repo, task.id))
            for task in shown
            if task.status == "blocked"
        }
    return BoardSummary(columns, next_task, unmerged.find(caller), reviews, reasons)


def _read_queue(caller: Caller, board: BoardSummary, full: bool) -> QueueSummary | None:
    if caller.config.delivery.backend == "local":
        if not _uses_delivery(caller.checkout.root):
            return None
        if board.open_count > MAX_EXPLAINED_TASKS and not full:
            return QueueSummary()
    from ratchet.delivery import backends, diagnosis

    try:
        return QueueSummary(diagnosis.diagnose_promptly(backends.for_caller(caller)))
    except RatchetError as error:
        return QueueSummary(error=str(error))


def _uses_delivery(root: str) -> bool:
    if os.path.exists(os.path.join(root, "GATES.md")):
        return True
    try:
        return any(name[0].isdigit() for name in os.listdir(os.path.join(root, "plan")))
    except OSError:
        return False


def _read_evidence(caller: Caller) -> EvidenceSummary | None:
    with store.reading() as db:
        if not records.locked_objective(db, caller.repo):
            return None
        from ratchet.evidence.ledger import Ledger
        from ratchet.evidence.summary import summary

        facts = summary(Ledger(db, caller))
    return EvidenceSummary(
        objective=facts["objective"],
        phase=facts["phase"],
        dirty=facts["dirty"],
        rev=facts["rev"],
        open_defects=facts["openDefects"],
        closed=facts["closed"],
        next_step=facts["next"],
    )


def _read_latest_run(caller: Caller) -> "Run | None":
    with store.reading() as db:
        if not events.about(db, caller.repo, "loops", last=1):
            return None
    from ratchet.loops import runs

    return runs.latest(caller.repo, caller.session)


def _run_as_json(run: "Run | None") -> dict[str, object] | None:
    if run is None:
        return None
    from ratchet.views.run import overview

    return overview(run)
