"""What `claim --worktree` does once the claim is won: make or find the worktree, and bind it."""

import itertools
import os

from ratchet import store
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.board.unmerged.start import start_point
from ratchet.board.worktrees import bases, preparation
from ratchet.board.worktrees.bases import TaskBase
from ratchet.errors import RatchetError
from ratchet.store.catalogue.board import Bound
from ratchet.store.tasks import Task
from ratchet.vcs import git


def provide(
    caller: Caller, task: Task, path: str, chosen: TaskBase | None
) -> tuple[Task, list[str]]:
    """Bind the task to a worktree that is ready to work in. Returns the task, and notices."""
    root = os.path.realpath(task.worktree or path or _default_root(caller, task))
    retry = f"{task.id} is yours; run `ratchet task claim {task.id} --worktree` again"
    if not git.has_commits(caller.repo):
        raise RatchetError(f"A worktree needs a first commit. {retry} after making one.")
    try:
        if chosen:
            bases.ensure_branch(caller, chosen)
        branch = None
        notices: list[str] = []
        if not worktrees.is_taken(root):
            branch, notices = _make(caller, task, root, chosen)
        elif chosen and not git.is_ancestor(root, chosen.start, "HEAD"):
            notices.append(f"The worktree was there already, and lacks commits of {chosen.branch}.")
        worktrees.existing(caller, root)
        task = _bind(caller, task, root, branch, chosen)
        notices += preparation.prepare(caller, root)
    except preparation.SetupFailed as error:
        raise RatchetError(f"{error} {retry} to retry.", detail=error.detail) from error
    except RatchetError as error:
        raise RatchetError(f"{error} {retry} when that is fixed.") from error
    except OSError as error:
        message = f"{root} could not be made ready: {error}. {retry} when that is fixed."
        raise RatchetError(message) from error
    return task, notices


def _default_root(caller: Caller, task: Task) -> str:
    """Return the linked worktree that the caller is in, or else the place of the task's own.

    One that Ratchet made for another task is not shared, since it goes when that task lands.
    """
    here = caller.checkout.root
    is_another_tasks = (caller.checkout.branch() or "").startswith("task/T-")
    if here != caller.repo and not is_another_tasks:
        return here
    return worktrees.path_for(caller, task.id)


def _make(caller: Caller, task: Task, root: str, chosen: TaskBase | None) -> tuple[str, list[str]]:
    """Make the worktree. Returns its branch, and notices."""
    own = None
    if task.worktree:
        own = _branch_of_lost_worktree(caller, root) or bases.own_branch(caller, task)
    if own and git.has_branch(caller.repo, own):
        worktrees.add(caller, root, own, own)
        return own, [f"The worktree was gone, so it was made again from {own}."]
    base = chosen or bases.of_branch(caller, bases.base_branch(caller, task))
    usual = f"task/{task.id}"
    branch = _unused_name(caller, usual)
    start = start_point(caller, task, base.start)
    worktrees.add(caller, root, branch, start.commit)
    notices = [*start.notes, *bases.left_behind(caller, base, root)]
    if branch != usual:
        notices.append(f"A branch {usual} exists and is not this task's, so it works on {branch}.")
    return branch, notices


def _branch_of_lost_worktree(caller: Caller, root: str) -> str | None:
    """Return the branch that git still lists for a folder which was deleted."""
    listing = ("for-each-ref", "--format=%(refname:lstrip=2) %(worktreepath)", "refs/heads")
    for line in git.run(caller.repo, *listing).text.splitlines():
        branch, _, path = line.partition(" ")
        if path == root:
            return branch
    return None


def _unused_name(caller: Caller, usual: str) -> str:
    names = itertools.chain([usual], (f"{usual}-{number}" for number in itertools.count(2)))
    return next(name for name in names if not git.has_branch(caller.repo, name))


def _bind(
    caller: Caller, task: Task, root: str, branch: str | None, chosen: TaskBase | None
) -> Task:
    data: Bound = {"worktree": root}
    if branch:
        data["branch"] = branch
    if chosen:
        data["base"] = chosen.branch
    with store.writing() as db:
        if branch or chosen or caller.task(db, task.id).worktree is None:
            caller.record(db, "task.bound", task, **data)
        return caller.task(db, task.id)
