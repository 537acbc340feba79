"""Delivery's changes to a task, as the board's own events, in the caller's transaction."""

from typing import TYPE_CHECKING

from ratchet.board import claims, holding
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.tasks import Draft
from ratchet.delivery import model
from ratchet.delivery.local.views import REWORK, log_of
from ratchet.delivery.model import ItemText, State
from ratchet.store import Db, tasks
from ratchet.store.tasks import Task

if TYPE_CHECKING:
    from ratchet.store.catalogue.board import ChecklistItem, TaskFields

_STATUSES = {
    "draft": "backlog",
    "blocked": "ready",
    "ready": "ready",
    "in-progress": "in_progress",
    "changes-requested": "in_progress",
    "in-review": "review",
    "closed": "done",
}


def draft(wording: ItemText) -> Draft:
    return Draft(
        wording.title,
        body=wording.body,
        checklist=model.criteria_in(wording.body),
        priority=model.PRIORITIES.index(wording.priority) + 1,
        tags=wording.labels,
        after=[tasks.label(number) for number in model.blockers_in(wording.body)],
    )


def rewrite(db: Db, caller: Caller, task: Task, wanted: Draft) -> None:
    """Edit a task to match its plan. An unchanged criterion keeps its proof and its tick."""
    for earlier in wanted.after:
        caller.task(db, earlier)
    changes: TaskFields = {}
    if wanted.title != task.title:
        changes["title"] = wanted.title
    if wanted.body != task.body:
        changes["body"] = wanted.body
    if wanted.priority != task.priority:
        changes["priority"] = wanted.priority
    if wanted.tags != task.tags:
        changes["tags"] = wanted.tags
    if wanted.after != task.after:
        changes["after"] = wanted.after
    texts = [line["text"] for line in wanted.checklist]
    if texts != [line.text for line in task.checklist]:
        kept: dict[str, ChecklistItem] = {
            line.text: {"text": line.text, "proof": line.proof, "done": line.done}
            for line in task.checklist
        }
        changes["checklist"] = [kept.get(text, {"text": text, "proof": None}) for text in texts]
    if changes:
        said = f"{', '.join(changes)} taken from its plan"
        caller.record(db, "task.edited", task, text=said, **changes)


def tag(db: Db, caller: Caller, task: Task, name: str, *, present: bool) -> None:
    """Add a tag to the task or remove it, unless that is already done."""
    if present == (name in task.tags):
        return
    if present:
        task.tags = sorted({*task.tags, name})
        said = f"tags +{name}"
    else:
        task.tags = sorted({*task.tags} - {name})
        said = f"tags -{name}"
    caller.record(db, "task.edited", task, text=said, tags=task.tags)


def move(db: Db, caller: Caller, task: Task, state: State, why: str) -> None:
    status = _STATUSES[state]
    if state == "blocked" and task.session and not tasks.unfinished_before(db, task):
        status = "blocked"
    tag(db, caller, task, REWORK, present=state == "changes-requested")
    needs_holder = status in ("in_progress", "review")
    if needs_holder and (not task.session or claims.is_abandoned(db, caller, task)):
        # A worker's session ends when it submits, and the board would free its rework at once.
        holding.take(db, Caller(caller.checkout, TERMINAL), task)
    if status != task.status:
        holding.set_status(db, caller, task, status, why=why)


def claim(db: Db, caller: Caller, task: Task, owner: str) -> None:
    """Claim a ready task on the board, and record the owner id that the session works under."""
    tag(db, caller, task, REWORK, present=False)
    _record_owner(db, caller, task, owner)
    claims.start(db, caller, task)


def resume(db: Db, caller: Caller, task: Task, owner: str) -> None:
    """Move an owner's task to the caller's session, unless someone else has since claimed it."""
    owners_sessions = {
        event.session
        for event in log_of(db, task)
        if event.kind == "delivery.claim" and event.data["owner"] == owner
    }
    # `move` leaves a task with the terminal while it waits for its owner to come back.
    if task.session not in (*owners_sessions, TERMINAL):
        claims.require_free(db, caller, task)
    _record_owner(db, caller, task, owner)
    holding.take(db, caller, task)


def _record_owner(db: Db, caller: Caller, task: Task, owner: str) -> None:
    caller.record(db, "delivery.claim", task, text=f"Claimed by {owner}.", owner=owner)
