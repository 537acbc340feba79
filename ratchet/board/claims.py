"""Who may take a task. `task claim` and `deliver start` both take one through here."""

from ratchet.board import holding, liveness, names
from ratchet.board.caller import TERMINAL
from ratchet.errors import RatchetError
from ratchet.store import tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.board.changes import StartingPoint
    from ratchet.store import Db
    from ratchet.store.tasks import Task


def start(
    db: "Db",
    caller: "Caller",
    task: "Task",
    why: str | None = None,
    *,
    at: "StartingPoint | None" = None,
) -> str | None:
    """Put a task that no living rival holds in progress. Returns the dead holder, if any.

    `at` is what the main checkout holds, if the work is to be done there.
    """
    waiting = tasks.unfinished_before(db, task)
    if waiting:
        _require_not_cancelled(db, caller, task, waiting)
        raise RatchetError(
            f"{task.id} comes after unfinished work: {', '.join(waiting)}. Finish that first."
        )
    dead_holder = None
    if task.session != caller.session:
        dead_holder = task.session
    if task.status == "backlog":
        holding.set_status(db, caller, task, "ready")
    if dead_holder:
        state = liveness.holder_state(db, dead_holder, caller.config)
        holding.take(db, caller, task, note=f"Transferred from {state} session {dead_holder}.")
    elif task.session is None or tasks.held_by(db, caller.session)[0].id != task.id:
        # Claiming a task that it already holds is how a session turns back to it.
        holding.take(db, caller, task, at=at)
    if task.status != "in_progress":
        holding.set_status(db, caller, task, "in_progress", why=why)
    return dead_holder


def _require_not_cancelled(db: "Db", caller: "Caller", task: "Task", waiting: list[str]) -> None:
    for earlier in waiting:
        if caller.task(db, earlier).status == "cancelled":
            raise RatchetError(
                f"{task.id} comes after {earlier}, which was cancelled. If it can do without that "
                f"work, run `ratchet task edit {task.id} --remove-after {earlier}`."
            )


def require_free(db: "Db", caller: "Caller", task: "Task") -> None:
    """Refuse a task that another session holds, unless that session is dead."""
    state = living_rival(db, caller, task)
    if state is None or task.session is None:
        return
    if task.session == TERMINAL:
        raise RatchetError(
            f"{task.id} is held by {TERMINAL}. Ask its holder to let go of it with "
            f"`ratchet task status {task.id} ready`."
        )
    raise RatchetError(
        f"{task.id} is held by session {names.short_name(task.session)}, which is {state}. "
        "Take another with `ratchet task claim --next`."
    )


def living_rival(db: "Db", caller: "Caller", task: "Task") -> str | None:
    """Return the state of the task's holder, if that is someone else who is still alive."""
    if task.session is None or task.session == caller.session:
        return None
    state = liveness.holder_state(db, task.session, caller.config)
    if state not in liveness.DEAD:
        return state
    return None


def is_abandoned(db: "Db", caller: "Caller", task: "Task") -> bool:
    """Return whether the session that holds the task is dead."""
    if task.session is None:
        return False
    return liveness.holder_state(db, task.session, caller.config) in liveness.DEAD
