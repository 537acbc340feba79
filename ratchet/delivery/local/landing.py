"""Merging on the board: the done gate, then the board's landing, then done."""

from ratchet import store
from ratchet.board import done, worktrees
from ratchet.board.caller import Caller
from ratchet.board.landing import admission, merging
from ratchet.board.landing.results import Landed
from ratchet.delivery.backend import MergeDelayed, refusal_of
from ratchet.delivery.local import views, writes
from ratchet.delivery.model import Change
from ratchet.errors import RatchetError
from ratchet.store import tasks
from ratchet.vcs import branches, git


def check(caller: Caller, change: Change) -> done.Passed:
    """Put the task to the done gate, once its files are known to be the submitted commit's."""
    task = require_as_submitted(caller, change)
    passed = done.check(caller, task, why="merged")
    admission.require_as_checked(passed, change.head, caller.config.repo.default_branch)
    return passed


def require_as_submitted(caller: Caller, change: Change) -> tasks.Task:
    """Return a change's task, or refuse it if its files are no longer the submitted commit's."""
    with store.reading() as db:
        task = caller.task(db, tasks.label(change.number))
    found = worktrees.checkout_of(task)
    has_moved = branches.tip(caller.repo, change.branch) != change.head
    if has_moved or (found and (found.head() != change.head or git.edited_files(found.root))):
        raise RatchetError(f"{task.id} has changed since it was submitted. Submit it again.")
    return task


def merge(caller: Caller, change: Change) -> str:
    """Merge a change and close its task. After a crash between the two, run it again."""
    with merging.landing_lock(caller):
        _require_in_review(caller, change)
        passed = check(caller, change)
        task = passed.task
        work = merging.Work(task, change.head, caller.config.repo.default_branch, change.body)
        result = merging.merge(caller, work, before_move=lambda: _require_unchanged(passed))
        if not isinstance(result, Landed):
            raise refusal_of(result)
        commit = result.commit
        with store.writing() as db:
            said = f"Merged as {commit[:12]}."
            caller.record(db, "delivery.landed", task, text=said, commit=commit)
            done.close(db, caller, passed, why=f"merged as {commit[:12]}")
            writes.tag(db, caller, caller.task(db, task.id), views.REWORK, present=False)
    return commit


def _require_in_review(caller: Caller, change: Change) -> None:
    """Refuse a change that another process dealt with while this one waited for its turn."""
    with store.reading() as db:
        task = caller.task(db, tasks.label(change.number))
        now = views.change(task, views.log_of(db, task))
    if now is None or now.status != "open":
        raise MergeDelayed(f"{task.id} is no longer in review. Nothing was merged.")


def _require_unchanged(passed: done.Passed) -> None:
    with store.reading() as db:
        done.require_unchanged(db, passed)
