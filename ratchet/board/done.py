"""The done gate. A task needs a complete checklist, fresh proofs and someone else's approval."""

from typing import TYPE_CHECKING, NamedTuple

from ratchet import store
from ratchet.board import approval, flags, holding, proofs, reviews, unmerged
from ratchet.board.caller import Caller
from ratchet.board.unmerged import detection
from ratchet.errors import RatchetError
from ratchet.store import events, tasks
from ratchet.store.tasks import Task

if TYPE_CHECKING:
    from ratchet.store.catalogue.board import UnmergedWork

# What can undo the gate's findings while its proofs are running.
_DECISIVE = ("task.status", "task.claimed", "task.edited", "task.review", "checklist.undone")


class Passed(NamedTuple):
    """What the done gate checked: the task, the hash of its files, and its last event's id."""

    task: Task
    content: str | None
    last_event: int


def finish(
    caller: Caller, task: Task, *, why: str | None, unreviewed: bool
) -> tuple[Task, list[Task]]:
    """Close a task that passes the gate. Returns it, with the tasks that this sets free."""
    if unreviewed and approval.is_herd_worker(caller.session):
        raise RatchetError("Only the owner may pass --unreviewed. Submit the work for review.")
    passed = check(caller, task, why=why, unreviewed=unreviewed)
    work = detection.of_task(caller, passed.task, passed.content)
    with store.writing() as db:
        if unreviewed:
            caller.record(db, "note", task, text="Closed unreviewed by the owner.", automatic=True)
        close(db, caller, passed, why=why, work=work)
        closed = caller.task(db, task.id)
        unblocked = tasks.unblocked_by(db, task)
    return unmerged.marked(caller, closed), unblocked


def check(caller: Caller, task: Task, *, why: str | None, unreviewed: bool = False) -> Passed:
    """Refuse a task that is not done. Stale proofs are run again."""
    with store.reading() as db:
        status = task.status
        task = caller.task(db, task.id)
        history = events.about(db, task.repo, task.id)
    if task.status != status:
        raise _changed(task)
    require_checklist(task, why)
    content = proofs.current_content(task, history)
    proven = [item for item in task.checklist if item.proof]
    stale = [item for item in proven if proofs.state(item, history, content) != proofs.PASSED]
    if stale:
        if proofs.prove(caller, task, stale):
            content = proofs.current_content(task, history)
    elif task.worktree and content != proofs.last_content(history):
        with store.writing() as db:  # So that removing the worktree cannot hide this content.
            caller.record(db, "task.content", task, content=content)
    if not unreviewed:
        reviews.require_approval(caller, task, history, content)
        if caller.config.review.strict:
            flags.require_accepted(caller, task, history)
    return Passed(task, content, history[-1].id)


def require_unchanged(db: store.Db, passed: Passed) -> None:
    """Refuse a task whose record has changed in a way that matters since it passed the gate."""
    since = events.about(db, passed.task.repo, passed.task.id, after=passed.last_event)
    if any(event.kind in _DECISIVE for event in since):
        raise _changed(passed.task)


def close(
    db: store.Db,
    caller: Caller,
    passed: Passed,
    *,
    why: str | None,
    work: "UnmergedWork | None" = None,
) -> None:
    """Move a task that passed the gate to done. `work` is what its base still lacks."""
    require_unchanged(db, passed)
    holding.set_status(
        db, caller, passed.task, "done", why=why, content=passed.content, unmerged=work
    )


def _changed(task: Task) -> RatchetError:
    return RatchetError(f"{task.id} changed while it was checked. Run the command again.")


def require_checklist(task: "Task", why: str | None) -> None:
    """Refuse a task that has unchecked items, or that has neither a checklist nor a `why`."""
    if not task.checklist and not why:
        raise RatchetError(
            f"{task.id} has no checklist, so say what makes it done: "
            f'`ratchet task status {task.id} done --why "…"`.'
        )
    unchecked = [item for item in task.checklist if not item.done]
    if unchecked:
        named = "; ".join(f"{item.n}. {item.text[:60]}" for item in unchecked[:5])
        if len(unchecked) > 5:
            named += "; …"
        numbers = " ".join(str(item.n) for item in unchecked[:50])
        raise RatchetError(
            f"{task.id} has unchecked items: {named}. "
            f"Do them, then run `ratchet task check {task.id} {numbers}`."
        )
