"""Scratch checkouts: a commit's files in the user's cache folder, thrown away after use."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import platformdirs

from ratchet import home
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import dependencies, preparation
from ratchet.files import folders, lock
from ratchet.vcs import git


@contextmanager
def ready_checkout(caller: Caller, commit: str, *, lender: str | None = None) -> Iterator[str]:
    """Yield the root of a checkout of the commit, prepared as a task's worktree is.

    A `Runner` in it needs no `env`. `lender` is a checkout, such as a task's worktree, whose
    dependencies are preferred to the main checkout's. Raises `preparation.SetupFailed`.
    """
    with _free_slot(caller.repo) as slot:
        root = os.path.join(slot, "tree")
        # The copies name the checkout that they came from, so they are synced before each use.
        spare = os.path.join(slot, "spare")
        discard(caller.repo, root)  # A killed run leaves its checkout behind.
        with bare_checkout(caller.repo, root, commit):
            try:
                preparation.prepare(caller, root, lender=lender, spare=spare)
                yield root
            finally:
                if not caller.config.worktree.setup:
                    dependencies.take_back(root, spare)


@contextmanager
def bare_checkout(repo: str, root: str, commit: str) -> Iterator[None]:
    """Check out the commit's files alone at `root`, with no hook run, and remove them after."""
    try:
        add(repo, root, commit)
        yield
    finally:
        discard(repo, root)


def add(repo: str, root: str, commit: str) -> None:
    """Make a scratch checkout that lasts until it is given to `discard`."""
    with worktrees.records_lock(repo):
        git.run(repo, *git.NO_HOOKS, "worktree", "add", "-q", "--detach", root, commit).checked()


def discard(repo: str, root: str) -> None:
    """Delete a scratch checkout, and git's record of it."""
    folders.remove(root)
    with worktrees.records_lock(repo):
        # The second `--force` is for the lock that git holds while it adds a worktree.
        git.run(repo, "worktree", "remove", "--force", "--force", "--", root)


@contextmanager
def _free_slot(repo: str) -> Iterator[str]:
    """Hold a folder that no other run is using."""
    with ExitStack() as holding:
        try:
            slot = _hold_cached_slot(repo, holding)
        except OSError:
            # A host's sandbox keeps the cache folder read-only, but not the temporary one.
            temporary = tempfile.TemporaryDirectory(prefix="ratchet-", ignore_cleanup_errors=True)
            slot = os.path.realpath(holding.enter_context(temporary))
        yield slot


def _hold_cached_slot(repo: str, holding: ExitStack) -> str:
    """Lock the first of the repo's folders in the cache that no other run is using."""
    cache = os.path.join(platformdirs.user_cache_dir("ratchet"), "checkouts")
    number = 0
    while True:
        slot = os.path.realpath(os.path.join(cache, f"{home.key(repo)}-{number}"))
        os.makedirs(slot, mode=0o700, exist_ok=True)
        try:
            holding.enter_context(lock.held(f"{slot}/lock", wait=0, doing="using it"))
            return slot
        except lock.Busy:
            number += 1
