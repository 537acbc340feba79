"""The worktree in which a merge is checked. A repo has one, used by whoever has the turn."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from ratchet import home
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.vcs import git

_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


@contextmanager
def checked_out(caller: Caller, commit: str) -> Iterator[str]:
    """Check a commit out in a new scratch worktree, and yield its root."""
    root = _place(caller)
    remove(caller)
    try:
        adding = ("worktree", "add", "--quiet", "--detach", "--", root, commit)
        git.run(caller.repo, *_NO_HOOKS, *adding).checked()
        yield root
    finally:
        remove(caller)


def switch(root: str, commit: str) -> None:
    """Give the scratch worktree another commit's files. Its dependencies stay."""
    git.run(root, *_NO_HOOKS, "checkout", "--quiet", "--force", "--detach", commit).checked()


def remove(caller: Caller) -> None:
    """Remove the scratch worktree, in whatever state a killed landing left it."""
    root = _place(caller)
    shutil.rmtree(root, ignore_errors=True)
    # The second --force is for a worktree that git had not finished making, which is locked.
    git.run(caller.repo, "worktree", "remove", "--force", "--force", "--", root)


def _place(caller: Caller) -> str:
    # Several repos may share one folder of worktrees.
    return worktrees.place(caller, f"landing-{home.key(caller.repo)}")
