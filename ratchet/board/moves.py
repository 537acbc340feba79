"""How a task changes status and hands: the transition table, and claims."""

from ratchet import store
from ratchet.board import claims, holding, inputs, names, worktrees
from ratchet.board.caller import TERMINAL
from ratchet.errors import RatchetError, UsageError
from ratchet.store import budgets, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.board.changes import StartingPoint
    from ratchet.store.tasks import Task

# Any unfinished task can also be cancelled, which `cancel` does.
TRANSITIONS = {
    "backlog": ("ready", "backlog"),
    "ready": ("in_progress", "backlog"),
    "in_progress": ("blocked", "review", "done", "ready", "backlog"),
    "blocked": ("in_progress", "ready", "backlog"),
    "review": ("in_progress", "done", "ready", "backlog"),
    "done": ("backlog",),
    "cancelled": ("backlog",),
}
STATUSES = tuple(TRANSITIONS)


class MoveResult:
    """A task after a move, the dead session that it was taken from, and the tasks set free.

    `waiting` are the tasks that come after one that was cancelled. `notices` are for the user.
    """

    __slots__ = ("notices", "taken_from", "task", "unblocked", "waiting")

    def __init__(
        self,
        task: "Task",
        taken_from: str | None,
        unblocked: "list[Task]",
        *,
        waiting: "list[Task] | None" = None,
    ) -> None:
        self.task = task
        self.taken_from = taken_from
        self.unblocked = unblocked
        self.waiting = waiting or []
        self.notices: list[str] = []


def claim(
    caller: "Caller", task_id: str | None, *, worktree: str | None = None, base: str | None = None
) -> MoveResult:
    """Take a task, or with no id the top ready one, and leave it in progress.

    `worktree` is the path of its checkout; if empty, the task gets a worktree of its own.
    `base` is the ref that the worktree starts from, and asks for a worktree too.
    """
    chosen = None
    if base is not None:
        from ratchet.board.worktrees import bases

        chosen = bases.choose(caller, base)
        worktree = worktree or ""
    start = None
    if worktree is None:
        start = _starting_point(caller)
    with store.writing() as db:
        task = _top_ready(db, caller) if task_id is None else caller.task_to_change(db, task_id)
        _require_unfinished(task)
        claims.require_free(db, caller, task)
        if worktree is None:
            caller.bind_checkout(db, task)
        else:
            worktrees.check_request(caller, task, worktree)
        taken_from = claims.start(db, caller, task, at=start)
        task = caller.task(db, task.id)
    moved = MoveResult(task, taken_from, [])
    if worktree is not None:  # Only the winner makes one, and with no transaction open.
        from ratchet.board.worktrees import claiming

        moved.task, moved.notices = claiming.provide(caller, task, worktree, chosen)
    elif worktrees.is_gone(task):
        moved.notices.append(
            f"{task.id}'s worktree is gone. "
            f"To make it again, run `ratchet task claim {task.id} --worktree`."
        )
    return moved


def claim_new(caller: "Caller", task: "Task", *, worktree: bool) -> MoveResult:
    """Claim a task that was just created. A refusal says that it is on the board all the same."""
    try:
        if worktree:
            return claim(caller, task.id, worktree="")
        return claim(caller, task.id)
    except RatchetError as error:
        raise RatchetError(f"{task.id} was created. {error}", detail=error.detail) from error


def cancel(caller: "Caller", task_id: str, why: str | None) -> MoveResult:
    """Drop an unfinished task. Its worktree stays, and the tasks after it go on waiting."""
    if why is None:
        raise UsageError('Say why the task is cancelled, with --why "…".')
    why = inputs.text(why, "reason")
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        _require_unfinished(task)
        _require_right_to_cancel(db, caller, task)
        holding.set_status(db, caller, task, "cancelled", why=why)
        return MoveResult(
            caller.task(db, task.id), None, [], waiting=tasks.unfinished_after(db, task)
        )


def move(
    caller: "Caller",
    task_id: str,
    to: str,
    *,
    why: str | None = None,
    unreviewed: bool = False,
    try_proofs: bool = False,
) -> MoveResult:
    """Move a task. `try_proofs` lets strict review run its proofs on the base first."""
    if why is not None:
        why = inputs.text(why, "reason")
    if unreviewed:
        caller.require_owner("pass --unreviewed")
    if to == "cancelled":
        return cancel(caller, task_id, why)
    if to == "done":
        from ratchet.board import done

        with store.reading() as db:
            task = _movable(db, caller, task_id, to)
        task, unblocked = done.finish(caller, task, why=why, unreviewed=unreviewed)
        return MoveResult(task, None, unblocked)
    start = None
    if to == "in_progress":
        start = _starting_point(caller)
    open_flags = None
    if to == "review":
        open_flags = _open_flags(caller, task_id)
    pass_on_base = None
    notices = []
    if to == "review" and try_proofs and caller.config.review.strict:
        from ratchet.board.flags import on_base

        with store.reading() as db:
            task = _movable(db, caller, task_id, to)
        try:
            pass_on_base = on_base.passing_proofs(caller, task)
        except RatchetError as error:  # The trial only informs the reviewer, so the move goes on.
            notices.append(f"{task.id}'s proofs were not tried on its base. {error}")
    with store.writing() as db:
        task = _movable(db, caller, task_id, to)
        if to in ("ready", "backlog"):
            _require_right_to_release(db, caller, task)
        taken_from = None
        # Work in progress always has a holder. A living one keeps what a reviewer sends back.
        if to == "in_progress" and not claims.living_rival(db, caller, task):
            taken_from = claims.start(db, caller, task, why, at=start)
        elif to != task.status or why:
            holding.set_status(
                db, caller, task, to, why=why, pass_on_base=pass_on_base, flags=open_flags
            )
        moved = MoveResult(caller.task(db, task.id), taken_from, [])
    moved.notices = notices
    return moved


def _open_flags(caller: "Caller", task_id: str) -> list[str]:
    """Return the lines for a reviewer's brief. The hook that gives it cannot work them out."""
    from ratchet.board import flags

    with store.reading() as db:
        task = _movable(db, caller, task_id, "review")
    return [flag.line for flag in flags.of_task(caller, task, quick=True) if flag.is_open]


def _starting_point(caller: "Caller") -> "StartingPoint | None":
    """Return the base of work that starts here. A checkout that git cannot read has none."""
    from ratchet.board import changes

    try:
        return changes.starting_point(caller.checkout)
    except RatchetError:
        return None


def _movable(db: store.Db, caller: "Caller", task_id: str, to: str) -> "Task":
    task = caller.task_to_change(db, task_id)
    refusal = why_not(task, to)
    if refusal:
        raise RatchetError(refusal)
    return task


def why_not(task: "Task", to: str) -> str:
    """Return why the transition table forbids a move, or nothing if it allows it."""
    if to in TRANSITIONS[task.status]:
        return ""
    allowed = ", ".join(name for name in TRANSITIONS[task.status] if name != task.status)
    hint = ""
    if not task.session and task.status != "cancelled":
        hint = f" To work on it, run `ratchet task claim {task.id}`."
    return f"{task.id} cannot move from {task.status} to {to}, only to: {allowed}.{hint}"


def _require_unfinished(task: "Task") -> None:
    if task.status in tasks.FINISHED:
        raise RatchetError(
            f"{task.id} is {task.status}. "
            f"To reopen it, run `ratchet task status {task.id} backlog`."
        )


def _require_right_to_cancel(db: store.Db, caller: "Caller", task: "Task") -> None:
    """Refuse to cancel another living session's task, unless a person at a terminal asks."""
    if caller.is_borrowed and caller.pending:
        raise RatchetError("An agent cancels a task in its own name. Leave out --session.")
    if caller.session == TERMINAL and not caller.pending:
        return
    if task.session and claims.living_rival(db, caller, task):
        holder = names.short_name(task.session)
        raise RatchetError(
            f"{task.id} is held by {holder}. Only its holder, or a person at a terminal, "
            f"can cancel it. Leave your reason with `ratchet task note {task.id} TEXT`."
        )


def _require_right_to_release(db: store.Db, caller: "Caller", task: "Task") -> None:
    """Refuse to let go of another session's work, which anyone could then claim."""
    is_between_sessions = TERMINAL not in (caller.session, task.session)
    if is_between_sessions and task.status == "in_progress":
        claims.require_free(db, caller, task)


def _top_ready(db: store.Db, caller: "Caller") -> "Task":
    """Return the most urgent ready task that has not used up its budget."""
    used_up = {budget.task for budget, _ in budgets.with_spend(db) if budget.is_used_up}
    ready = tasks.matching(db, caller.repo, ready=True, limit=len(used_up) + 1)
    for task in ready:
        if task.id not in used_up:
            return task
    if ready:
        raise RatchetError("Every ready task has used up its budget. See `ratchet inbox`.")
    backlog = tasks.matching(db, caller.repo, statuses=["backlog"], limit=1)
    if backlog:
        raise RatchetError(
            "No task is ready. To take one from the backlog, name it, as in "
            f"`ratchet task claim {backlog[0].id}`. See `ratchet task list`."
        )
    raise RatchetError("No task is ready. See `ratchet task list`.")
