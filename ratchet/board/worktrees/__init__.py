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
    """None if the task's worktree is gone."""
    root = task.worktree or task.repo
    found = checkout.find(root)
    return found if found and found.root == root and found.main == task.repo else None


def is_gone(task: "Task") -> bool:
    """Return whether the task is bound to a worktree that no longer exists."""
    return task.worktree is not None and checkout_of(task) is None


def port_of(task: "Task") -> int | None:
    """Return the `RATCHET_PORT` of the task's worktree, if it has one."""
    found = checkout_of(task) if task.worktree else None
    if found is None:
        return None
    from ratchet.board.worktrees import ports

    return ports.port_of(found)


def existing(caller: "Caller", path: str) -> str:
    """The root of the worktree of this repo that is at the path."""
    found = checkout.find(path) if os.path.isdir(path) else None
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


def place(caller: "Caller", name: str) -> str:
    """Where a worktree of this name belongs."""
    folder = os.path.expanduser(caller.config.repo.worktrees_dir)
    return os.path.realpath(os.path.join(caller.repo, folder, name))


def changing(repo: str) -> "AbstractContextManager[None]":
    """Return the lock on git's records of worktrees, which two writers at once can damage."""
    from ratchet.files import lock

    found = checkout.find(repo)
    path = os.path.join(found.common_dir if found else repo, "ratchet-worktrees.lock")
    return lock.held(path, wait=600, doing="adding or removing a worktree")


def add(caller: "Caller", root: str, branch: str, start: str) -> None:
    """Check a branch out at a new path, which stays out of the main checkout's `git status`."""
    from ratchet.files import wildcard
    from ratchet.vcs import git

    with changing(caller.repo):
        git.forget_worktree(caller.repo, root)
        git.add_worktree(caller.repo, root, branch, start)
    inside = os.path.relpath(root, caller.repo).replace(os.sep, "/")
    if not inside.startswith("../") and not git.is_ignored(caller.repo, inside):
        git.exclude(caller.checkout.common_dir, f"/{wildcard.escape(inside)}/")


def loose_end(caller: "Caller", task: "Task") -> str | None:
    """What is still to be done with a closed task's worktree. Done itself asks for no merge."""
    import shlex

    from ratchet.board.worktrees import bases
    from ratchet.vcs import git

    found = checkout_of(task)
    if found is None or not found.is_linked:
        return None
    into = bases.base_branch(caller, task)
    branch = found.branch() or "its HEAD"
    if git.uncommitted_files(found.root):
        return f"{task.id} has uncommitted work in {found.root}. Commit it, then merge {branch}."
    targets = (f"refs/heads/{into}", f"refs/remotes/origin/{into}")
    if not any(git.is_ancestor(found.root, "HEAD", target) for target in targets):
        return (
            f"{task.id} has commits that {into} lacks, so new worktrees do too. Merge {branch}. "
            f"`ratchet task land {task.id}` does that, after checking the result."
        )
    if found.root != place(caller, task.id):
        return None  # Someone else made it, and may have more use for it.
    removal = f"git worktree remove {shlex.quote(found.root)}"
    return f"{task.id} is all in {into}. To tidy up, run `{removal}` in the main checkout."


def is_taken(path: str) -> bool:
    return os.path.lexists(path) and not (os.path.isdir(path) and not os.listdir(path))
