"""All that a reviewer reads about a task, and what stands in the way of each verdict."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ratchet import store
from ratchet.board import proofs, questions, reviews
from ratchet.board.caller import Caller
from ratchet.board.landing import admission
from ratchet.errors import RatchetError
from ratchet.store import tasks
from ratchet.store.events import Event
from ratchet.store.tasks import Task, TaskItem
from ratchet.views import task as task_view

if TYPE_CHECKING:
    from ratchet.store.kinds import TaskAsked


class ChecklistRow(NamedTuple):
    item: TaskItem
    proof_state: str | None
    run: Event | None
    """The latest run of the item's proof."""


class ReviewView(NamedTuple):
    view: task_view.TaskView
    checklist: list[ChecklistRow]
    questions: "list[TaskAsked]"
    related: dict[str, list[Task]]
    """The tasks that this one depends on or holds up, under a heading for each relation."""
    is_approved: bool
    """Whether an approval of the present content stands."""
    why_no_verdict: str | None
    why_no_landing: str | None


def read(caller: Caller, task_id: str, tree: str | None) -> ReviewView:
    """Return a task for review. `tree` is the hash of the content that its diff shows."""
    view = task_view.read(caller, task_id, all_events=True)
    task = view.task
    history = view.events
    runs = {event.data["command"]: event for event in history if event.kind == "proof.run"}
    checklist = [
        ChecklistRow(item, view.proof_states.get(item.n), runs.get(item.proof or ""))
        for item in task.checklist
    ]
    tree = tree or proofs.last_content(history)
    return ReviewView(
        view,
        checklist,
        questions.unanswered(history),
        _related(caller, task),
        is_approved=not _refusal(lambda: reviews.require_approval(caller, task, history, tree)),
        why_no_verdict=_why_no_verdict(task),
        why_no_landing=_refusal(lambda: admission.require_ready(caller, task)),
    )


def _why_no_verdict(task: Task) -> str | None:
    if task.archived:
        return f"{task.id} is archived, so it takes no verdict."
    if task.status in tasks.FINISHED:
        return f"{task.id} is {task.status}, so it takes no verdict."
    return None


def _refusal(require: Callable[[], object]) -> str | None:
    """Return the sentence with which a check refuses; None if it does not."""
    try:
        require()
    except RatchetError as error:
        return str(error)
    return None


def _related(caller: Caller, task: Task) -> dict[str, list[Task]]:
    with store.reading() as db:
        related: dict[str, list[Task]] = {}
        if task.parent:
            related["Part of"] = [caller.task(db, task.parent)]
        related["Comes after"] = [caller.task(db, earlier) for earlier in task.after]
        related["Holds up"] = tasks.unfinished_after(db, task)
    return {heading: found for heading, found in related.items() if found}
