"""Delivery's local files and locks, which are kept out of git and out of the queue."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from ratchet import home
from ratchet.board.caller import Caller
from ratchet.files import lock, user_files
from ratchet.vcs import git

FOLDER = ".ratchet"
_LOCK_SECONDS = 120


def hide_folder(caller: Caller) -> None:
    """Keep the folder out of git, in every worktree."""
    git.exclude(caller.checkout.common_dir, f"/{FOLDER}/")


def file(caller: Caller, name: str) -> Path:
    """Return a path in the main checkout that is ready to be written, and follows no link."""
    hide_folder(caller)
    path = user_files.inside(caller.repo, name)
    path.parent.mkdir(exist_ok=True)
    return path


def alone(caller: Caller, name: str, doing: str) -> AbstractContextManager[None]:
    """Wait for whichever other process does this job on the repo."""
    path = os.path.join(home.make_folder("locks"), f"{name}-{home.key(caller.repo)}")
    return lock.held(path, wait=_LOCK_SECONDS, doing=doing)


def is_thrown_away() -> bool:
    """Return whether this is a CI runner, where all that is not pushed will be lost."""
    return os.environ.get("GITHUB_ACTIONS") == "true"
