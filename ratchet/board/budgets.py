"""Setting the budget of a task or a session, and recording what has been spent of it."""

from ratchet import session_budgets, store
from ratchet.board import inputs, names
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line
from ratchet.session_budgets import Budget, dollars
from ratchet.store import budgets, sessions, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ratchet.board.caller import Caller
    from ratchet.store.catalogue.budgets import BudgetLimit, BudgetSpend
    from ratchet.store.tasks import Task

_SMALLEST = 0.01
_LARGEST = 1_000_000
# A budget that is used up is recorded again each time that its spend has grown by this factor.
_GROWTH = 1.1


def parse_amount(typed: str) -> float:
    """Return the dollars in `5`, `2.50` or `$5`. `none` gives 0, which stands for no budget."""
    if typed.strip().lower() == "none":
        return 0
    try:
        usd = float(typed.strip().removeprefix("$"))
    except ValueError:
        usd = 0
    if not _SMALLEST <= usd <= _LARGEST:
        raise UsageError(
            f"{one_line(typed, 40)!r} is not a budget. "
            "Give US dollars from 0.01 to 1000000, such as 5 or 2.50, or `none` for no budget."
        )
    return usd


def describe(usd: float) -> str:
    """Return `a budget of $5.00`, or `no budget`."""
    if usd:
        return f"a budget of {dollars(usd)}"
    return "no budget"


def set_for_task(
    db: store.Db, caller: "Caller", task: "Task", usd: float, why: str | None = None
) -> list[str]:
    """Set a task's budget, and return the change in words if there is one.

    Anyone may give a task a budget or lower it. Only the owner may raise or remove it.
    """
    old = task.budget or 0
    if usd == old:
        return []
    if old and not 0 < usd < old:
        caller.require_owner(f"raise or remove the budget of {task.id}")
    change = f"budget {_format_limit(old)} → {_format_limit(usd)}"
    text = change
    if why:
        text += f". Why: {why}"
    data: BudgetLimit = {"usd": usd, "text": text}
    caller.append(db, "budget.set", task.repo, task.id, data)
    return [change]


def change_for_task(caller: "Caller", task_id: str, usd: float) -> "Task":
    """Set a task's budget in a transaction of its own."""
    with store.writing() as db:
        set_for_task(db, caller, caller.task_to_change(db, task_id), usd)
        return caller.task(db, task_id)


def set_for_session(caller: "Caller", typed_session: str, usd: float) -> str:
    """Give one session a budget in place of `usage.session_budget`. Returns the session's id."""
    caller.require_owner("set a session's budget")
    with store.writing() as db:
        session = sessions.get(db, names.resolve(db, inputs.session_id(typed_session)))
        if session is None:
            raise RatchetError(
                f"There is no session {one_line(typed_session, 40)}. See `ratchet session list`."
            )
        data: BudgetLimit = {"usd": usd, "text": f"budget {_format_limit(usd)}"}
        caller.append(db, "budget.set", session.repo, sessions.subject(session.id), data)
    return session.id


def raise_command(budget: Budget) -> str:
    """Return the command with which the owner raises a budget."""
    if budget.task:
        return f"ratchet task edit {budget.task} --budget {budget.suggested_limit}"
    from ratchet.hosts.environment import quoted

    name = names.short_name(budget.subject.removeprefix("session/"))
    return f"ratchet session budget {quoted(name)} {budget.suggested_limit}"


def in_force(db: store.Db, caller: "Caller") -> list[Budget]:
    """Return the budgets that bind the caller's session."""
    session = sessions.get(db, caller.session)
    session_budget = caller.config.usage.session_budget
    if session is None or session.launcher == "platform":
        session_budget = 0  # The loops and the herd have their own limits.
    stored = budgets.of_session(db, caller.session)
    return session_budgets.in_force(caller.session, stored, session_budget)


def record_spend(caller: "Caller", measured: "Mapping[str, tuple[float, bool]]") -> None:
    """Record each of a session's budgets whose spend has changed enough to matter to the guard.

    `measured` has, by subject, the dollars spent and whether a part of the spend has no price.
    """
    with store.reading() as db:
        if not _changes(db, caller, measured):
            return  # Most checks end here, and so never wait for the write lock.
    with store.writing() as db:
        for budget in _changes(db, caller, measured):
            data: BudgetSpend = {
                "usd": budget.limit or 0,
                "spent": budget.spent,
                "has_unpriced": budget.has_unpriced,
                "text": f"spent {budget.use}",
            }
            caller.append(db, "budget.spent", _repo_of(db, caller, budget), budget.subject, data)


def _repo_of(db: store.Db, caller: "Caller", budget: Budget) -> str:
    """Return the repo of a budget's task, or the caller's repo for a session's budget."""
    if budget.task:
        task = tasks.get(db, budget.task)
        if task:
            return task.repo
    return caller.repo


def _changes(
    db: store.Db, caller: "Caller", measured: "Mapping[str, tuple[float, bool]]"
) -> list[Budget]:
    """Return the budgets for which the new figures are worth recording, with those figures."""
    changed = []
    for before in in_force(db, caller):
        if before.subject not in measured:
            continue
        now = Budget(before.subject, before.limit, *measured[before.subject])
        # The offered raise is made from the recorded spend, so a stale one would be too small.
        has_grown = now.is_used_up and now.spent >= _GROWTH * before.spent
        if has_grown or _warning_state(now) != _warning_state(before):
            changed.append(now)
    return changed


def _warning_state(budget: Budget) -> tuple[bool, bool, bool]:
    return budget.is_low, budget.is_used_up, budget.has_unpriced


def _format_limit(usd: float) -> str:
    return dollars(usd) if usd else "none"
