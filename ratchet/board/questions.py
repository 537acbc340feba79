"""An agent's question to the owner, which blocks its task until it is answered."""

from ratchet import store
from ratchet.board import claims, feedback_mail, holding, inputs
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.store import events
from ratchet.store.events import Event
from ratchet.store.tasks import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.kinds import TaskAsked


def unanswered(history: list[Event]) -> "list[TaskAsked]":
    """Return the questions that block a task, oldest first. Unblocking it withdraws them."""
    found: list[TaskAsked] = []
    for event in history:
        if event.kind == "task.asked":
            found.append(event)
        elif event.kind == "task.status" and event.data["to"] != "blocked":
            found = []
    return found


def ask(caller: Caller, task_id: str, text: str) -> Task:
    """Block a task on a question. A task that is blocked already takes one more."""
    text = inputs.text(text, "question")
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        if task.status not in ("in_progress", "blocked"):
            raise RatchetError(
                f"{task.id} is {task.status}, and only work in progress can wait for an answer. "
                f"Run `ratchet task claim {task.id}` first."
            )
        claims.require_free(db, caller, task)
        if task.status != "blocked":
            holding.set_status(db, caller, task, "blocked", why="it waits for an answer")
        caller.record(db, "task.asked", task, text=text)
        return caller.task(db, task.id)


def answer(caller: Caller, task_id: str, text: str) -> Task:
    """Answer a task's questions as the owner. It goes back to its holder, or else to the queue."""
    text = inputs.text(text, "answer")
    caller.require_owner("answer a task's question")
    with feedback_mail.writing(caller, task_id) as db:
        task = caller.task_to_change(db, task_id)
        asked = unanswered(events.about(db, task.repo, task.id))
        if not asked:
            raise RatchetError(
                f"{task.id} has no open question. "
                f"To tell its holder something, run `ratchet task note {task.id} TEXT`."
            )
        question = "\n".join(event.data["text"] for event in asked)
        to = "in_progress"
        if claims.is_abandoned(db, caller, task):
            to = "ready"
        holding.set_status(db, caller, task, to, why="its question was answered")
        caller.record(db, "task.answered", task, text=text, question=question)
        return caller.task(db, task.id)
