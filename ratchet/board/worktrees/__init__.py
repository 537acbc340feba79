"""A task's checkout: the linked worktree that it is bound to, or else the main checkout."""

import os

from ratchet.errors import RatchetError
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from ratchet.board.caller import Caller
    from ratchet.store.tasks import Task


def checkout_of(task: "Task") -> checkout.Checkout | None:
    """Return the task's checkout, or None if its worktree is gone."""
    root = task.worktree or task.repo
    found = checkout.find(root)
    if found and found.root == root and found.main == task.repo:
        return found
    return None


def is_gone(task: "Task") -> bool:
    """Return whether the task is bound to a worktree that no longer exists."""
    return task.worktree is not None and checkout_of(task) is None


def port_of(task: "Task") -> int | None:
    """Return the `RATCHET_PORT` of the task's worktree, if it has one."""
    if not task.worktree:
        return None
    found = checkout_of(task)
    if found is None:
        return None
    from ratchet.board.worktrees import ports

    return ports.port_of(found)


def existing(caller: "Caller", path: str) -> str:
    """Return the root of this repo's worktree at a path. Refuse any other path."""
    found = None
    if os.path.isdir(path):
        found = checkout.find(path)
    if not found or found.main != caller.repo or found.root != os.path.realpath(path):
        raise RatchetError(f"{path} is not a worktree of this repo. See `git worktree list`.")
    return found.root


def check_request(caller: "Caller", task: "Task", path: str) -> None:
    """Refuse, before the claim is made, a `--worktree` that cannot be met."""
    if path and task.worktree and os.path.realpath(path) != task.worktree:
        raise RatchetError(
            f"{task.id} is bound to {task.worktree}. "
            f"To change that, run `ratchet task edit {task.id} --worktree PATH`."
        )
    if path and is_taken(path):
        existing(caller, path)


def path_for(caller: "Caller", name: str) -> str:
    """Return the path where a worktree of this name belongs."""
    folder = os.path.expanduser(caller.config.repo.worktrees_dir)
    return os.path.realpath(os.path.join(caller.repo, folder, name))


def records_lock(repo: str) -> "AbstractContextManager[None]":
    """Return the lock on git's records of worktrees, which two writers at once can damage."""
    from ratchet.files import lock

    found = checkout.find(repo)
    folder = found.common_dir if found else repo
    path = os.path.join(folder, "ratchet-worktrees.lock")
    return lock.held(path, wait=600, doing="adding or removing a worktree")


def add(caller: "Caller", root: str, branch: str, start: str) -> None:
    """Check a branch out at a new path, which stays out of the main checkout's `git status`."""
    from ratchet.files import wildcard
    from ratchet.vcs import git

    with records_lock(caller.repo):
        git.forget_worktree(caller.repo, root)
        git.add_worktree(caller.repo, root, branch, start)
    inside = os.path.relpath(root, caller.repo).replace(os.sep, "/")
    if not inside.startswith("../") and not git.is_ignored(caller.repo, inside):
        git.exclude(caller.checkout.common_dir, f"/{wildcard.escape(inside)}/")


def is_taken(path: str) -> bool:
    """Return whether something other than an empty folder is at a path."""
    return os.path.lexists(path) and not (os.path.isdir(path) and not os.listdir(path))
