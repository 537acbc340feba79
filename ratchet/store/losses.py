"""Which sessions lost a task without letting go of it themselves. It is derived from the log."""

from ratchet import session_worktrees
from ratchet.store import events, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.connection import Db
    from ratchet.store.tasks import Task

_LETTING_GO = ("ready", "backlog", "cancelled")


def of_task(db: "Db", task: "Task") -> dict[str, int]:
    """Return each session that lost the task and has not had it since, with the event."""
    lost: dict[str, int] = {}
    holder = None
    for event in events.about(db, task.repo, task.id):
        if event.kind == "task.claimed":
            if holder:
                lost[holder] = event.id
            holder = event.session
            lost.pop(holder, None)
        elif event.kind == "task.status" and event.data["to"] == "done":
            holder = None
        elif event.kind == "task.status" and event.data["to"] in _LETTING_GO:
            if holder and (holder != event.session or "returned_from" in event.data):
                lost[holder] = event.id
            holder = None
    return lost


def held_worktree(task: "Task") -> str:
    """Return the task's worktree while someone holds the task, and otherwise nothing."""
    if task.session is None or task.status in tasks.FINISHED:
        return ""
    return task.worktree or ""


def publish(db: "Db", task_id: str) -> None:
    """Bring up to date the small file of each session that lost the task, or has it back."""
    task = tasks.get(db, task_id)
    if task is None:
        return
    for session in of_task(db, task):
        lost = session_worktrees.read_lost(session)
        session_worktrees.write_lost(session, lost | {task.id: held_worktree(task)})
    if task.session:
        lost = session_worktrees.read_lost(task.session)
        lost.pop(task.id, None)
        session_worktrees.write_lost(task.session, lost)
