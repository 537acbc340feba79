"""Records that a task is taken, moved, given back or resumed. Callers check that it is allowed."""

from ratchet.store import tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.board.changes import StartingPoint
    from ratchet.store import Db
    from ratchet.store.catalogue.board import Claimed, StatusChanged, UnmergedWork
    from ratchet.store.tasks import Task


def set_status(
    db: "Db",
    caller: "Caller",
    task: "Task",
    to: str,
    *,
    why: str | None = None,
    content: str | None = None,
    returned_from: str | None = None,
    taken_back_from: str | None = None,
    pass_on_base: list[str] | None = None,
    flags: list[str] | None = None,
    unmerged: "UnmergedWork | None" = None,
) -> None:
    """Record a move, and keep `task.status` in step for the next one."""
    data: StatusChanged = {"from": task.status, "to": to}
    if why:
        data["why"] = why
    if content:
        data["content"] = content
    if returned_from:
        data["returned_from"] = returned_from
    if taken_back_from:
        data["taken_back_from"] = taken_back_from
    if unmerged:
        data["unmerged"] = unmerged
    if flags:
        data["flags"] = flags
    if pass_on_base:
        data["pass_on_base"] = pass_on_base
    caller.record(db, "task.status", task, **data)
    task.status = to


def take(
    db: "Db",
    caller: "Caller",
    task: "Task",
    *,
    note: str | None = None,
    at: "StartingPoint | None" = None,
) -> None:
    """Record that the caller now holds a task."""
    data: Claimed = {"previous": task.session}
    if at:
        data["content"] = at.content
    if at and at.head:
        data["head"] = at.head
    caller.record(db, "task.claimed", task, **data)
    if note:
        # Marked, because the stop rule asks for the holder's own words.
        caller.record(db, "note", task, text=note, automatic=True)


def in_progress(db: "Db", session: str) -> "list[Task]":
    return [task for task in tasks.held_by(db, session) if task.status == "in_progress"]


def give_back(db: "Db", caller: "Caller", task: "Task", state: str) -> None:
    """Return a dead session's task to ready, remembering who may take it back."""
    why = f"session {task.session} is {state}"
    if state == "ended":
        why = f"session {task.session} ended"
    set_status(db, caller, task, "ready", why=why, returned_from=task.session)


def take_back(db: "Db", caller: "Caller", former: str) -> None:
    """Resume the work of `former`, which is the caller's session or the one that it continues."""
    if former != caller.session:
        for task in reversed(tasks.held_by(db, former)):
            take(db, caller, task, note=f"Carried over from session {former}.")
    for task in tasks.returned_from(db, former):
        take(db, caller, task)
        why = f"taken back from session {former}"
        set_status(db, caller, task, "in_progress", why=why, taken_back_from=former)
