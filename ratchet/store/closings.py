"""Reading how tasks were closed, to tell which of them left work unmerged."""

from ratchet.store import events, tasks
from ratchet.store.connection import Db

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.catalogue.board import UnmergedWork
    from ratchet.store.tasks import Task


def latest_position(db: Db) -> tuple[int, str]:
    """Return the id and the time of the newest event."""
    rows = db.rows("SELECT id, at FROM events WHERE id = (SELECT max(id) FROM events)", ())
    for event, at in rows:
        return event, at
    return 0, ""


def is_in_log(db: Db, position: tuple[int, str]) -> bool:
    """Return whether the log has this event. After a restore or an import it may not."""
    return bool(db.value("SELECT 1 FROM events WHERE id = ? AND at = ?", position))


def moved_since(
    db: Db, repo: str, after: int, watched: list[str]
) -> "list[tuple[Task, UnmergedWork | None]]":
    """Return the tasks that were closed with unmerged work, and the watched ones that moved.

    Each comes with the work that its latest move recorded.
    """
    subjects = db.column(
        "SELECT subject FROM events WHERE id > ? AND kind = 'task.status' "
        "AND (instr(data, '\"unmerged\":') OR instr(?, subject))",
        (after, " ".join(watched)),
    )
    found = [tasks.get(db, subject) for subject in dict.fromkeys(subjects)]
    return [(task, _recorded_work(db, task)) for task in found if task and task.repo == repo]


def done_in(db: Db, repo: str, worktrees: list[str]) -> "list[Task]":
    """Return the done tasks that are bound to one of these worktrees."""
    if not worktrees:
        return []
    rows = db.rows(
        "SELECT id, worktree FROM tasks WHERE repo = ? AND archived = 0 AND status = 'done' "
        "AND worktree IS NOT NULL",
        (repo,),
    )
    present = set(worktrees)
    found = [tasks.get(db, tasks.label(number)) for number, root in rows if root in present]
    return [task for task in found if task]


def _recorded_work(db: Db, task: "Task") -> "UnmergedWork | None":
    for event in reversed(events.about(db, task.repo, task.id)):
        if event.kind == "task.status":
            return event.data.get("unmerged")
    return None
