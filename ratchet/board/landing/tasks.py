"""Take approved tasks to their base branch: admit, merge, close or send back, and tidy up."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from graphlib import TopologicalSorter

from ratchet import store
from ratchet.board import changes, done, feedback_mail, holding
from ratchet.board.caller import Caller
from ratchet.board.landing import admission, merging, tidying
from ratchet.board.landing.results import (
    Conflict,
    Landed,
    MergeResult,
    Progress,
    RedCheck,
    RedOnBase,
    quiet,
)
from ratchet.board.worktrees import bases
from ratchet.errors import RatchetError
from ratchet.store import events, tasks
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import branches, checkout, git


@dataclass(frozen=True)
class TaskLanding:
    """What became of one task. `result` is an error if the task was refused."""

    task: Task
    result: MergeResult | RatchetError
    unblocked: list[Task] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was done with its worktree and branch."""

    @property
    def error(self) -> RatchetError | None:
        """Return why the task did not land, with the next step; None if it did."""
        result = self.result
        task = self.task
        if isinstance(result, Landed):
            return None
        if isinstance(result, RatchetError):
            return result
        if isinstance(result, RedOnBase):
            advice = (
                f"{task.id} is not to blame. Repair {result.base}, so that every check passes, "
                "then land it again."
            )
        elif task.status == "ready":
            advice = f"It is back in the queue. {_remedy(result)}"
        else:
            advice = f"It is back in progress. {_remedy(result)}"
        return RatchetError(
            f"{task.id} did not land. {result.reason} {advice}", detail=result.output
        )

    def as_json(self) -> dict[str, object]:
        """Return the task's JSON, with whether it landed and how the attempt ended."""
        result = self.result
        error = self.error
        landing: dict[str, object] = {
            "result": "refused",
            "commit": None,
            "reason": None,
            "output": "",
            "unblocked": [task.id for task in self.unblocked],
            "notes": self.notes,
        }
        if not isinstance(result, RatchetError):
            landing["result"] = result.kind
        if isinstance(result, Landed):
            landing["commit"] = result.commit
        if error:
            landing["reason"] = str(error)
            landing["output"] = error.detail
        return self.task.as_json() | {"landed": error is None, "landing": landing}


def land(
    caller: Caller,
    task_ids: Sequence[str],
    *,
    squash: bool = False,
    keep: bool = False,
    why: str | None = None,
    progress: Progress = quiet,
) -> Iterator[TaskLanding]:
    """Land tasks, each after those that it depends on, and yield what became of each.

    One that fails holds up only the tasks that come after it.
    """
    caller = _in_main_checkout(caller)
    for task_id in _in_order(caller, task_ids):
        with merging.landing_lock(caller, progress):
            try:
                landing = _land(caller, task_id, squash, keep, why, progress)
            except RatchetError as error:
                landing = TaskLanding(_read(caller, task_id)[0], error)
        yield landing


def _land(
    caller: Caller, task_id: str, squash: bool, keep: bool, why: str | None, progress: Progress
) -> TaskLanding:
    task, history = _read(caller, task_id)
    if task.closed_elsewhere:
        raise RatchetError(
            f"{task.id} was closed elsewhere, so it has no work to land. "
            f"To work on it here, run `ratchet task status {task.id} backlog`."
        )
    base = bases.base_branch(caller, task)
    tip = admission.tip_of(caller, task, history)
    result: MergeResult | None = _landed_before(task, history, tip, base)
    if result is None:
        if tip is None:
            raise RatchetError(
                f"{task.id} has no commit to land. Commit its work, or name its checkout with "
                f"`ratchet task edit {task.id} --worktree PATH`."
            )
        passed = admission.admit(caller, task, tip, why=why)
        work = merging.Work(passed.task, tip.commit, base, squash=squash)
        if _was_done_on_base(work):
            work = replace(work, start=_commit_at_claim(task, history))
        still_admitted = partial(admission.require_unchanged, caller, passed, tip)
        result = merging.merge(caller, work, before_move=still_admitted, progress=progress)
        result = _record(caller, passed, work, result, why)
    if not isinstance(result, Landed):
        return TaskLanding(_read(caller, task_id)[0], result)
    notes = []
    if not keep:
        notes = tidying.tidy(caller, task, landed=_landed_head(caller, task))
    with store.reading() as db:
        return TaskLanding(caller.task(db, task_id), result, tasks.unblocked_by(db, task), notes)


def _record(
    caller: Caller, passed: done.Passed, work: merging.Work, result: MergeResult, why: str | None
) -> MergeResult:
    """Close the task, or send it back if it is to blame. Returns the result as it then stands."""
    if isinstance(result, Landed):
        _close(caller, passed, work, result, why)
        return result
    if isinstance(result, RedOnBase) and _was_done_on_base(work) and work.start is None:
        result = RedCheck(result.base, result.failure)  # What was tried holds the work too.
    if not isinstance(result, RedOnBase):
        send_back(caller, work, result)
    return result


def _was_done_on_base(work: merging.Work) -> bool:
    """Return whether the work was committed straight to its base, so that the two are one."""
    task = work.task
    return branches.checkout_of(task.repo, work.base) == (task.worktree or task.repo)


def _commit_at_claim(task: Task, history: list[Event]) -> str | None:
    """Return the commit that the main checkout was at when claimed, if that was recorded."""
    for event in changes.since_claim(history):
        if event.kind == "task.claimed" and "content" in event.data:
            commit = event.data.get("head") or event.data["content"]
            return git.resolve(task.repo, f"{commit}^{{commit}}")
    return None


def send_back(caller: Caller, work: merging.Work, failed: Conflict | RedCheck) -> None:
    """Record a failed landing as feedback, and return the task to its holder."""
    with feedback_mail.writing(caller, work.task.id) as db:
        task = caller.task(db, work.task.id)
        caller.record(
            db,
            "task.landing_failed",
            task,
            base=work.base,
            head=work.head,
            reason=failed.kind,
            text=f"{failed.reason} {_remedy(failed)}",
            output=failed.output,
        )
        if task.status in ("review", "done"):
            holding.set_status(db, caller, task, "in_progress", why="it did not land")


def _remedy(failed: Conflict | RedCheck) -> str:
    fix = "fix that"
    if isinstance(failed, Conflict):
        fix = "resolve the conflict"
    return f"Bring its branch up to date with {failed.base}, {fix}, and have it reviewed again."


def _close(
    caller: Caller, passed: done.Passed, work: merging.Work, landed: Landed, why: str | None
) -> None:
    said = f"landed on {landed.base} as {landed.commit[:12]}"
    with store.writing() as db:
        caller.record(
            db,
            "task.landed",
            passed.task,
            base=landed.base,
            head=work.head,
            commit=landed.commit,
            text=said,
        )
        if passed.task.status != "done":
            done.close(db, caller, passed, why=why or said)


def _landed_before(
    task: Task, history: list[Event], tip: admission.Tip | None, base: str
) -> Landed | None:
    """Return where a done task has landed already, so that at most the tidying is left."""
    base_tip = branches.tip(task.repo, base)
    if task.status != "done" or base_tip is None:
        return None
    for event in reversed(history):
        if event.kind == "task.claimed":
            break  # It was reopened, so an earlier landing was of other work.
        if event.kind == "task.landed":
            commit = event.data["commit"]
            if git.is_ancestor(task.repo, commit, base_tip):
                return Landed(base, commit, is_new=False)
    if tip and git.is_merged(task.repo, tip.commit, base_tip):
        admission.require_committed(task)
        return Landed(base, base_tip, is_new=False)
    return None


def _landed_head(caller: Caller, task: Task) -> str | None:
    """Return the commit of the task's own that last landed. After a squash, git cannot say."""
    for event in reversed(_read(caller, task.id)[1]):
        if event.kind == "task.landed":
            return event.data["head"]
    return None


def _in_order(caller: Caller, task_ids: Sequence[str]) -> list[str]:
    """Return the ids once each, in the order given except that a task follows what it needs."""
    with store.reading() as db:
        wanted = [caller.task_to_change(db, typed).id for typed in task_ids]
        ordered: list[str] = []
        for task_id in wanted:
            needs: dict[str, list[str]] = {}
            unseen = [task_id]
            while unseen:
                current = unseen.pop()
                needs[current] = tasks.directly_before(db, current)
                unseen += [earlier for earlier in needs[current] if earlier not in needs]
            ordered += TopologicalSorter(needs).static_order()
    return [task_id for task_id in dict.fromkeys(ordered) if task_id in wanted]


def _in_main_checkout(caller: Caller) -> Caller:
    """Return the same caller, standing where no landing can remove the folder under it."""
    moved = copy.copy(caller)
    moved.checkout = checkout.find(caller.repo) or caller.checkout
    return moved


def _read(caller: Caller, task_id: str) -> tuple[Task, list[Event]]:
    with store.reading() as db:
        task = caller.task(db, task_id)
        return task, events.about(db, task.repo, task.id)
