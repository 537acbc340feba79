"""The board's tools. A server runs outside its host's sandbox, so only landing runs commands."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from ratchet.board import feedback, flags, inputs, moves, questions, reviews, tasks
from ratchet.board.caller import Caller
from ratchet.board.landing import tasks as landing
from ratchet.errors import RatchetError
from ratchet.evidence.ledger import RuleViolation
from ratchet.mcp.request import Request
from ratchet.mcp.tool import Result, Tool, WorkspaceTool
from ratchet.store.tasks import Task, TaskItem
from ratchet.views import task as task_view

TaskId = Annotated[str, Meta(description="Such as T-0001.")]
Status = Literal[
    "backlog", "ready", "in_progress", "blocked", "review", "done", "cancelled", "unmerged"
]


class TaskListTool(WorkspaceTool):
    """List the repo's tasks, oldest first. With `ready`, what can start now, most urgent first."""

    name = "task.list"
    only_reads = True
    mine: bool = False
    ready: bool = False
    archived: bool = False
    statuses: tuple[Status, ...] = ()
    tags: tuple[str, ...] = ()
    limit: Annotated[int, Meta(ge=0, le=1_000_000)] = 50

    def run(self, request: Request) -> Result:
        found = tasks.listing(
            request.caller(self.workspace_handle),
            mine=self.mine,
            statuses=self.statuses,
            tags=self.tags,
            ready=self.ready,
            archived=self.archived,
            limit=self.limit + 1,
        )
        shown = [task.as_json() for task in found[: self.limit]]
        return {"tasks": shown, "more": len(found) > self.limit}


class TaskShowTool(WorkspaceTool):
    """Show a task, its checklist, its last handoff and its last ten events."""

    name = "task.show"
    only_reads = True
    id: TaskId
    all_events: bool = False

    def run(self, request: Request) -> Result:
        caller = request.caller(self.workspace_handle)
        view = task_view.read(caller, self.id, all_events=self.all_events)
        return view.as_json(keep_empty_proofs=True)


class BoardWrite(WorkspaceTool):
    is_idempotent = False


class TaskNewTool(BoardWrite):
    """Put a task on the board. `after` names tasks that must be done first."""

    name = "task.new"
    title: str
    body: str = ""
    checklist: tuple[str, ...] = ()
    priority: Annotated[int, Meta(description="1, the highest, to 4.")] = tasks.DEFAULT_PRIORITY
    tags: tuple[str, ...] = ()
    parent: str | None = None
    after: tuple[str, ...] = ()
    ready: bool = False
    budget: Annotated[float | None, Meta(description="A limit on its cost, in US dollars.")] = None
    claim: Annotated[bool, Meta(description="Also take it, and put it in progress.")] = False
    worktree: Annotated[bool, Meta(description="Also claim it, in a worktree of its own.")] = False

    def run(self, request: Request) -> Result:
        fields = self.fields()
        del fields["claim"], fields["worktree"]
        if self.budget is not None:
            fields["budget"] = str(self.budget)
        caller = request.caller(fields.pop("workspaceHandle"))
        [created] = tasks.create(caller, [tasks.Draft(**fields)])
        if not (self.claim or self.worktree):
            return created.as_json()
        claimed = moves.claim_new(caller, created, worktree=self.worktree).task
        return claimed.as_json() | {"worktree": claimed.worktree}


class TaskClaimTool(BoardWrite):
    """Take a task and put it in progress. With no id, take the top ready one."""

    name = "task.claim"
    id: TaskId | None = None

    def run(self, request: Request) -> Result:
        claimed = moves.claim(request.caller(self.workspace_handle), self.id).task
        return claimed.as_json() | feedback.json_field(feedback.of_task(claimed))


class TaskCheckTool(BoardWrite):
    """Mark checklist items as done. An item with a proof is checked from the command line."""

    name = "task.check"
    id: TaskId
    items: Annotated[list[int], Meta(min_length=1, description="Their numbers, from 1.")]

    def run(self, request: Request) -> Result:
        caller = request.caller(self.workspace_handle)
        steps, _ = tasks.tick(caller, self.id, self.items, done=True, prove=_refuse_proofs)
        return steps[-1][1].as_json()


def _refuse_proofs(caller: Caller, task: Task, items: Sequence[TaskItem]) -> list[str]:
    raise RuleViolation(
        "ProofRequired",
        f"{task.id} item {items[0].n} has a proof, which this tool does not run. "
        f"Run `ratchet task check {task.id} {items[0].n}`.",
    )


class TaskNoteTool(BoardWrite):
    """Record a finding or a decision on a task."""

    name = "task.note"
    id: TaskId
    text: str

    def run(self, request: Request) -> Result:
        return tasks.note(request.caller(self.workspace_handle), self.id, [self.text]).as_json()


class TaskAskTool(BoardWrite):
    """Block a task on a question for the owner. The answer shows in the task's `feedback`."""

    name = "task.ask"
    id: TaskId
    text: str

    def run(self, request: Request) -> Result:
        return questions.ask(request.caller(self.workspace_handle), self.id, self.text).as_json()


class TaskHandoffTool(BoardWrite):
    """Tell the next session where a task stands, then move it if `status` is given. Moving it to
    done runs its proofs, and so is left to the command line."""

    name = "task.handoff"
    id: TaskId
    text: str
    status: Literal["backlog", "ready", "in_progress", "blocked", "review"] | None = None
    why: str | None = None

    def run(self, request: Request) -> Result:
        caller = request.caller(self.workspace_handle)
        if self.why is not None and self.status is None:
            raise RuleViolation(
                "InvalidArguments", "`why` is the reason for a move. Give a `status`."
            )
        task = tasks.hand_off(caller, self.id, self.text)
        if self.status is None:
            return task.as_json()
        try:
            return moves.move(caller, task.id, self.status, why=self.why).task.as_json()
        except RatchetError as error:
            raise RatchetError(f"The handoff was recorded, but not the move: {error}") from error


class TaskCancelTool(BoardWrite):
    """Drop an unfinished task. It is not done, so the tasks in `waiting` stay blocked by it."""

    name = "task.cancel"
    id: TaskId
    why: str

    def run(self, request: Request) -> Result:
        move = moves.cancel(request.caller(self.workspace_handle), self.id, self.why)
        return move.task.as_json() | {"waiting": [task.id for task in move.waiting]}


class TaskLandTool(BoardWrite):
    """Merge approved tasks into their base branch and close them, if the repo's checks and the
    proofs pass on the merged tree. Each task's `landing` says how it went."""

    name = "task.land"
    ids: Annotated[list[str], Meta(min_length=1, description="Such as T-0001.")]
    squash: bool = False
    keep: Annotated[bool, Meta(description="Keep the worktree and the branch.")] = False
    why: str | None = None

    def run(self, request: Request) -> Result:
        caller = request.caller(self.workspace_handle)
        why = None
        if self.why is not None:
            why = inputs.text(self.why, "reason")
        landings = list(landing.land(caller, self.ids, squash=self.squash, keep=self.keep, why=why))
        return {
            "landed": all(each.error is None for each in landings),
            "tasks": [each.as_json() for each in landings],
        }


class TaskReviewTool(BoardWrite):
    """Give a verdict on a task. An approval counts only from a session that never held it.
    `accept` names the review flags that it accepts; the result lists all of the task's flags."""

    name = "task.review"
    id: TaskId
    verdict: Literal["approve", "changes"]
    text: str
    accept: tuple[str, ...] = ()

    def run(self, request: Request) -> Result:
        caller = request.caller(self.workspace_handle)
        task, void = reviews.review(
            caller, self.id, self.verdict, self.text, as_owner=False, accept=self.accept
        )
        return task.as_json() | {
            "review": {"verdict": self.verdict, "counts": not void, "why": void},
            "flags": [flag.as_json() for flag in flags.of_task(caller, task)],
        }


READS: tuple[type[Tool], ...] = (TaskListTool, TaskShowTool)
WRITES: tuple[type[Tool], ...] = (
    TaskNewTool,
    TaskClaimTool,
    TaskCheckTool,
    TaskNoteTool,
    TaskAskTool,
    TaskHandoffTool,
    TaskLandTool,
    TaskCancelTool,
    TaskReviewTool,
)
