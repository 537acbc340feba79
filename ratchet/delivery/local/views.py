"""A task and its events, as delivery sees them."""

from typing import TYPE_CHECKING, Literal

from ratchet import clock
from ratchet.board import approval
from ratchet.delivery import model
from ratchet.delivery.model import Change, Item, Record, Review, State
from ratchet.store import Db, events, tasks
from ratchet.store.events import Event
from ratchet.store.tasks import Task

if TYPE_CHECKING:
    from ratchet.store import kinds
    from ratchet.store.catalogue.board import StatusChanged
    from ratchet.store.catalogue.delivery import AttemptEnded

# What the board stores with a record for its own use.
_NOT_FACTS = ("text", "renews")
PREFIX = "delivery."
REWORK = "rework"
HELD = ("in_progress", "review", "blocked")
_ENDS_A_CHANGE = ("done", "backlog", "cancelled")

_STATES: dict[str, State] = {
    "backlog": "draft",
    "ready": "ready",
    "in_progress": "in-progress",
    "review": "in-review",
    "blocked": "blocked",
    "done": "closed",
    "cancelled": "draft",
}


def log_of(db: Db, task: Task) -> list[Event]:
    return events.about(db, task.repo, task.id)


def state(db: Db, task: Task) -> State:
    if task.status == "ready" and task.after and tasks.unfinished_before(db, task):
        return "blocked"
    return _state_of(task.status, task.tags)


def _state_of(status: str, tags: list[str]) -> State:
    if status == "in_progress" and REWORK in tags:
        return "changes-requested"
    return _STATES[status]


def item(db: Db, task: Task) -> Item:
    return outline(db, task)._replace(body=_body(task))


def outline(db: Db, task: Task) -> Item:
    """Return the item with its body as stored. This parses no Markdown."""
    return Item(
        number=task.number,
        ref=task.id,
        title=task.title,
        body=task.body,
        priority=model.PRIORITIES[min(task.priority, len(model.PRIORITIES)) - 1],
        labels=tuple(sorted(tag for tag in task.tags if tag != REWORK)),
        state=state(db, task),
        blocked_by=tuple(sorted(map(tasks.number, task.after))),
        parked=task.status == "blocked",
        by_hand=task.status in HELD and not model.holder(records(log_of(db, task))),
        unchecked=tuple(line.n for line in task.checklist if not line.done),
        cancelled=task.status == "cancelled",
    )


def _body(task: Task) -> str:
    """Return a task's body, with its checklist added if the body names no criteria."""
    if not task.checklist or model.is_planned_with_criteria(task.body):
        return task.body
    if model.criteria_in(task.body):
        return task.body
    boxes = "\n".join(f"- [ ] {line.text}" for line in task.checklist)
    return f"{task.body}\n\n## Acceptance criteria\n\n{boxes}".strip()


def records(log: list[Event]) -> list[Record]:
    """Return a task's delivery records.

    When the board frees a dead session's task, that counts as an attempt. When it gives the task
    back, that counts as a claim.
    """
    found: list[Record] = []
    ended: AttemptEnded | None = None  # The latest attempt, while the board could still undo it.
    for event in log:
        at = clock.parse(event.at)
        if event.kind.startswith(PREFIX):
            facts = {name: value for name, value in event.data.items() if name not in _NOT_FACTS}
            found.append(model.stored_record(event.kind.removeprefix(PREFIX), at, facts))
            ended = None
        elif event.kind != "task.status":
            continue
        elif event.data["to"] in ("ready", "backlog", "cancelled") and model.holder(found):
            ended = _ended_attempt(found, event.data)
            found.append(model.stored_record("attempt", at, ended))
        elif ended and _takes_back(event.data, ended.get("returned_from")):
            found.append(model.stored_record("claim", at, {"owner": ended["owner"]}))
    return found


def _takes_back(move: "StatusChanged", session: str | None) -> bool:
    """Return whether a move resumes the work that this session lost."""
    if "taken_back_from" in move:
        return move["taken_back_from"] == session
    # Moves stored by 0.1.0 have no such key, and only this fixed text tells them from a new claim.
    return move.get("why") == f"taken back from session {session}"


def _ended_attempt(earlier: list[Record], move: "StatusChanged") -> "AttemptEnded":
    """Return the attempt that ends when the board puts a claimed task back."""
    attempt: AttemptEnded = {
        "attempt": len(model.attempts_in(earlier)) + 1,
        "owner": model.holder(earlier),
        "gate": None,
        "reason": move.get("why") or f"moved to {move['to']} on the board",
    }
    if "returned_from" in move:
        attempt["returned_from"] = move["returned_from"]
    return attempt


def history(db: Db, task: Task) -> list[tuple[float, State]]:
    """Return each delivery state that a task has entered, with the time, oldest first."""
    entered: list[tuple[float, State]] = []
    tags: list[str] = []
    for event in log_of(db, task):
        if event.kind in ("task.created", "task.edited"):
            tags = event.data.get("tags", tags)
        # An imported task may begin as finished, which is no work that was delivered here.
        if event.kind == "task.created" and event.data["status"] not in tasks.FINISHED:
            status = event.data["status"]
        elif event.kind == "task.status":
            status = event.data["to"]
        else:
            continue
        entered.append((clock.parse(event.at), _state_of(status, tags)))
    if not entered:
        return []
    return _with_waiting(entered, _freed_at(db, task))


def _freed_at(db: Db, task: Task) -> float:
    """Return when the last of a task's blockers was done, or infinity if one is still open."""
    if tasks.unfinished_before(db, task):
        return float("inf")
    moves = (event for earlier in task.after for event in events.about(db, task.repo, earlier))
    done = (event for event in moves if event.kind == "task.status" and event.data["to"] == "done")
    return max((clock.parse(event.at) for event in done), default=0)


def _with_waiting(entered: list[tuple[float, State]], freed: float) -> list[tuple[float, State]]:
    """Mark the time that a ready task waited for others as `blocked`. No event records that."""
    result: list[tuple[float, State]] = []
    ends = [at for at, _ in entered[1:]] + [float("inf")]
    for (at, entry), end in zip(entered, ends, strict=True):
        if entry != "ready" or at >= freed:
            result.append((at, entry))
            continue
        result.append((at, "blocked"))
        if freed <= end and freed != float("inf"):
            result.append((freed, "ready"))
    return result


def submission(log: list[Event]) -> "kinds.DeliverySubmission | None":
    return next((event for event in reversed(log) if event.kind == "delivery.submission"), None)


def change(task: Task, log: list[Event]) -> Change | None:
    """Return the latest submission. It is open until it is merged, or its task is put away."""
    submitted = submission(log)
    if not submitted:
        return None
    since = [event for event in log if event.id > submitted.id]
    merged = next((event for event in since if event.kind == "delivery.landed"), None)
    moves = (event for event in since if event.kind == "task.status")
    ending = merged or next((e for e in moves if e.data["to"] in _ENDS_A_CHANGE), None)
    status: Literal["open", "closed", "merged"] = "open"
    closed_at = None
    if ending:
        status = "merged" if merged else "closed"
        closed_at = clock.parse(ending.at)
    return Change(
        number=task.number,
        item=task.number,
        title=task.title,
        body=submitted.data["body"],
        branch=model.branch_of(task.number),
        head=submitted.data["head"],
        status=status,
        author=submitted.session,
        labels=tuple(task.tags),
        closed_at=closed_at,
    )


def verdicts(log: list[Event]) -> list[Review]:
    """Return a task's verdicts. One that counts dismisses all earlier ones that disagree."""
    found: list[Review] = []
    submitted = None
    for event in log:
        if event.kind == "delivery.submission":
            submitted = event.data["head"]
        if event.kind != "task.review":
            continue
        review = _review(event, submitted, counts=approval.why_void(event, log) is None)
        if review.trusted:
            for position, earlier in enumerate(found):
                if earlier.verdict != review.verdict:
                    found[position] = earlier._replace(verdict="dismissed")
        if review.trusted or review.verdict == "approve":
            found.append(review)
    return found


def _review(event: "kinds.TaskReview", submitted: str | None, *, counts: bool) -> Review:
    is_owner = event.data["by"] == "owner"
    author = "owner"
    if not is_owner:
        author = "/".join(filter(None, (event.session, event.agent)))
    verdict: Literal["approve", "reject"] = "reject"
    if event.data["verdict"] == "approve":
        verdict = "approve"
    return Review(
        id=str(event.id),
        author=author,
        verdict=verdict,
        commit=event.data["head"] or submitted,  # With the worktree gone, there was no HEAD.
        text=event.data["text"],
        at=clock.parse(event.at),
        trusted=counts,
        human=is_owner,
    )
