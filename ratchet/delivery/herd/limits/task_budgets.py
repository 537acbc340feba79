"""What the herd does about a task's own budget. The guard is what holds a worker to it."""

from ratchet import store
from ratchet.board.budgets import raise_command
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.reports.escalations import Escalation
from ratchet.store import budgets, tasks


def used_up(backend: Backend, number: int) -> Escalation | None:
    """Return the escalation for an item that has spent its budget. Only the board has budgets."""
    if backend.name != "local":
        return None
    with store.reading() as db:
        budget = budgets.get(db, tasks.label(number))
    if budget is None or not budget.is_used_up:
        return None
    command = raise_command(budget)
    action = f"Run `{command}`, and the herd takes it up again."
    return Escalation(
        f"budget:{budget.limit}", f"It has spent {budget.use}.", action, command=command
    )
