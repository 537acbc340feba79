"""The plan that a person approved in their host's plan mode, kept on the task that it is for.

A plan that cannot go on a task at once waits in a file of its session's, so neither a session
without a task nor a busy database loses it.
"""

import os

from ratchet import home, store
from ratchet.errors import RatchetError
from ratchet.store import events, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.store.tasks import Task

FOLDER = "plans"
MAX_CHARACTERS = 30_000
_CUT = f"\n\n[The plan was longer. Only its first {MAX_CHARACTERS:,} characters were kept.]"


class ApprovedPlan:
    """A task's plan, and when it was put on the task."""

    __slots__ = ("at", "text")

    def __init__(self, text: str, at: str) -> None:
        self.text = text
        self.at = at

    def as_json(self) -> dict[str, str]:
        return {"text": self.text, "at": self.at}


def latest(db: store.Db, task: "Task") -> ApprovedPlan | None:
    """Return a task's plan. A later plan replaces an earlier one."""
    for event in events.about(db, task.repo, task.id, kind="task.planned", last=1):
        if event.kind == "task.planned":
            return ApprovedPlan(event.data["text"], event.at)
    return None


def of_task(task: "Task") -> ApprovedPlan | None:
    """Return `latest` for a caller that has no transaction open."""
    with store.reading() as db:
        return latest(db, task)


def redact_and_trim(text: str) -> str:
    """Return a plan without its secrets, and cut short if it is huge."""
    from ratchet.guard.redact_output import redact_output

    text = text[: 2 * MAX_CHARACTERS].replace("\0", "").encode(errors="replace").decode()
    # The exact cut comes last, as half of a secret would not be recognised.
    text = redact_output(text, os.environ)
    if len(text) > MAX_CHARACTERS:
        return text[:MAX_CHARACTERS] + _CUT
    return text


def save(session: str, text: str) -> None:
    """Save a plan until it has a task. It replaces any earlier plan of the session's."""
    home.write(FOLDER, home.session_file(session), data=text.encode())


def waiting(session: str) -> str:
    """Return the plan that a session has yet to put on a task, or refuse if there is none."""
    text = home.read(FOLDER, home.session_file(session)).decode(errors="replace")
    if not text:
        raise RatchetError(
            "This session has no approved plan that waits for a task. "
            "To record other text, run `ratchet task note ID TEXT`."
        )
    return text


def attach(caller: "Caller", task_id: str) -> "Task":
    """Put the session's waiting plan on the task that the caller names."""
    text = waiting(caller.session)
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        if task.status in tasks.FINISHED:
            raise RatchetError(
                f"{task.id} is {task.status}, so it takes no plan. "
                "Run `ratchet task new TITLE --claim --plan`."
            )
        caller.record(db, "task.planned", task, text=text)
    forget(caller.session)
    return task


def forget(session: str) -> None:
    """Remove a session's waiting plan, once a task has it."""
    home.remove(FOLDER, home.session_file(session))


def candidates(db: store.Db, caller: "Caller") -> "list[Task]":
    """Return the held tasks that a plan may be for, narrowed down as far as the facts allow."""
    held = [task for task in tasks.held_by(db, caller.session) if task.repo == caller.repo]
    likely = [task for task in held if task.status == "in_progress"] or held
    return [task for task in likely if task.worktree == caller.checkout.root] or likely
