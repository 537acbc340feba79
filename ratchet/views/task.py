"""One task with its history, as `task show` and the MCP tool `task.show` give it."""

from functools import partial
from typing import NamedTuple

from ratchet import store
from ratchet.board import approved_plans, feedback, flags, proofs, tasks, worktrees
from ratchet.board.caller import Caller
from ratchet.session_budgets import Budget
from ratchet.store import budgets
from ratchet.store.events import Event
from ratchet.store.tasks import Task

RECENT_EVENTS = 10


class TaskView(NamedTuple):
    task: Task
    events: list[Event]
    proof_states: dict[int, str]
    """The state of each proof, by the number of its checklist item."""
    feedback: list[feedback.Feedback]
    flags: list[flags.Flag]
    budget: Budget | None
    """With what the transcripts show to be spent now."""
    plan: approved_plans.ApprovedPlan | None

    def as_json(self, *, keep_empty_proofs: bool = False) -> dict[str, object]:
        """Return the task's JSON. A task without proofs has `proofs` only if that is asked for."""
        data = self.task.as_json()
        data["port"] = worktrees.port_of(self.task)
        data["events"] = [event.as_json() for event in self.events]
        data["feedback"] = [each.as_json() for each in self.feedback]
        data["flags"] = [flag.as_json() for flag in self.flags]
        if self.plan:
            data["plan"] = self.plan.as_json()
        if self.budget:
            data["spent"] = round(self.budget.spent, 6)
            data["has_unpriced"] = self.budget.has_unpriced
        if self.proof_states or keep_empty_proofs:
            data["proofs"] = [{"n": n, "state": state} for n, state in self.proof_states.items()]
        return data


def read(caller: Caller, task_id: str, *, all_events: bool = False) -> TaskView:
    """Return a task with the state of its proofs and its recent events, or all of them."""
    last = None if all_events else RECENT_EVENTS
    task, events = tasks.history(caller, task_id, last=last)
    raised = flags.of_task(caller, task, quick=True)
    budget = _budget(caller, task)
    plan = approved_plans.of_task(task)
    return TaskView(task, events, proofs.states(task), feedback.of_task(task), raised, budget, plan)


def _budget(caller: Caller, task: Task) -> Budget | None:
    if not task.budget:
        return None
    # Only a task with a budget pays for loading these.
    from ratchet.usage import costs
    from ratchet.worker import prices

    spent = costs.of_task(task.id, partial(prices.of_total, weights=caller.config.usage.weights))
    with store.reading() as db:
        recorded = budgets.get(db, task.id) or Budget(task.id, task.budget)
    # The hooks can know more: where a host keeps its transcripts, or that it keeps none.
    has_unpriced = spent.has_unpriced or recorded.has_unpriced
    return Budget(task.id, task.budget, max(spent.dollars, recorded.spent), has_unpriced)
