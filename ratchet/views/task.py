"""One task with its history, as `task show` and the MCP tool `task.show` give it."""

from typing import NamedTuple

from ratchet.board import feedback, flags, proofs, tasks, worktrees
from ratchet.board.caller import Caller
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

    def as_json(self, *, keep_empty_proofs: bool = False) -> dict[str, object]:
        """Return the task's JSON. A task without proofs has `proofs` only if that is asked for."""
        data = self.task.as_json()
        data["port"] = worktrees.port_of(self.task)
        data["events"] = [event.as_json() for event in self.events]
        data["feedback"] = [each.as_json() for each in self.feedback]
        data["flags"] = [flag.as_json() for flag in self.flags]
        if self.proof_states or keep_empty_proofs:
            data["proofs"] = [{"n": n, "state": state} for n, state in self.proof_states.items()]
        return data


def read(caller: Caller, task_id: str, *, all_events: bool = False) -> TaskView:
    """Return a task with the state of its proofs and its recent events, or all of them."""
    last = None if all_events else RECENT_EVENTS
    task, events = tasks.history(caller, task_id, last=last)
    raised = flags.of_task(caller, task, quick=True)
    return TaskView(task, events, proofs.states(task), feedback.of_task(task), raised)
