"""A task's change, as `task diff` and the review page show it."""

from typing import NamedTuple

from ratchet.board import changes, inputs, proofs, tasks, worktrees
from ratchet.board.caller import Caller
from ratchet.board.landing import checking
from ratchet.board.run_logs import GateLog, ProofLog
from ratchet.errors import RatchetError
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import content, patches
from ratchet.views import file_diffs
from ratchet.views.file_diffs import FileDiff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.kinds import TaskReview


class TaskDiff(NamedTuple):
    task: Task
    base: str | None
    """What the files are compared with. None if the task has no work yet."""
    tree: str | None
    """The hash of the content shown. Give it to `reviews.review` as `expected_tree`."""
    files: list[FileDiff]
    reviewed_at: str | None
    """When the last review was given. Without one there is no diff since a review."""

    @property
    def shown_tree(self) -> str | None:
        """Return `tree`, or None if the task has no work to show yet."""
        if not self.base:
            return None
        return self.tree

    @property
    def added(self) -> int:
        return sum(file.added for file in self.files)

    @property
    def removed(self) -> int:
        return sum(file.removed for file in self.files)

    def as_json(self, *, with_hunks: bool = True) -> dict[str, object]:
        return {
            "id": self.task.id,
            "base": self.base,
            "tree": self.tree,
            "reviewed_at": self.reviewed_at,
            "added": self.added,
            "removed": self.removed,
            "files": [file.as_json(with_hunks=with_hunks) for file in self.files],
        }


class CheckState(NamedTuple):
    name: str
    command: str
    state: str
    """`passed`, `failed` or `not run`, on the content shown."""


def read(
    caller: Caller, task_id: str, *, since_review: bool = False, since_tree: str | None = None
) -> TaskDiff:
    """Return a task's change against its base, untracked files included.

    With `since_review` it is against the content of the last review. With `since_tree` it is
    against the `tree` of an earlier diff, to show what has changed since that one.
    """
    task, history = tasks.history(caller, task_id, last=None)
    review = _last_review(caller, history)
    if since_review and review is None:
        raise RatchetError(
            f"{task.id} has not been reviewed yet. Run `ratchet task diff {task.id}` to see it all."
        )
    reviewed_at = review.at if review else None
    change = _change(caller, task, history)
    if change is None:
        return TaskDiff(task, None, proofs.current_content(task, history), [], reviewed_at)

    base = change.base
    if since_tree is not None:
        base = inputs.tree_hash(since_tree)
    elif since_review and review:
        base = review.data["content"] or base
    entries = patches.entries(change.checkout, base, change.tree)
    if entries is None:
        raise RatchetError(
            f"The files to compare for {task.id} are no longer kept. "
            f"`ratchet task show {task.id}` has its history."
        )
    if since_review and review:
        entries = _without_merged_work(entries, change, review)
    files = file_diffs.describe(change.checkout, entries)
    return TaskDiff(task, base, change.tree, files, reviewed_at)


def check_states(caller: Caller, diff: TaskDiff) -> list[CheckState]:
    """Return the repo's checks, each with its last result on the diff's content. None is run."""
    found = worktrees.checkout_of(diff.task) or caller.checkout
    of_repo = checking.checks_in(found.root)
    if of_repo.malformed:
        return [CheckState(of_repo.malformed.name, of_repo.malformed.problem, "failed")]
    states = []
    for check in of_repo.found:
        ran = GateLog(caller, check.name, found.root).latest(check.command, diff.tree or "")
        ran = ran or ProofLog(caller, diff.task, 0).latest(check.command, diff.tree or "")
        state = "not run"
        if ran:
            state = "passed" if ran.passed else "failed"
        states.append(CheckState(check.name, check.command, state))
    return states


def _last_review(caller: Caller, history: list[Event]) -> "TaskReview | None":
    """Return the last verdict. For the owner it is their own last, if they have given one."""
    given = [event for event in history if event.kind == "task.review"]
    own = [event for event in given if event.data["by"] == "owner"]
    if caller.is_owner and own:
        return own[-1]
    if given:
        return given[-1]
    return None


def _change(caller: Caller, task: Task, history: list[Event]) -> changes.TaskChange | None:
    """Return the change as it is now or, once the task has left its checkout, as it last was."""
    if task.shown_status != "done":
        change = changes.of_task(caller, task, history)
        if change:
            return change
    base = None
    for event in changes.since_claim(history):
        if event.kind == "task.claimed" and not task.worktree:
            base = base or event.data.get("content")
        elif event.kind == "task.review" and task.worktree:
            base = event.data["base"] or base
    tree = proofs.last_content(history)
    if base and tree:
        return changes.TaskChange(caller.checkout, base, tree)
    return changes.of_task(caller, task, history)


def _without_merged_work(
    entries: list[patches.ChangedFile], change: changes.TaskChange, review: "TaskReview"
) -> list[patches.ChangedFile]:
    """Leave out the files that differ only because the base branch was merged in since."""
    old_base = review.data["base"]
    reviewed = review.data["content"]
    if not (change.checkout.is_linked and old_base and reviewed) or old_base == change.base:
        return entries
    own = set(content.changed_files(change.checkout, old_base, reviewed))
    own.update(content.changed_files(change.checkout, change.base, change.tree))
    return [entry for entry in entries if entry.path in own or entry.old_path in own]
