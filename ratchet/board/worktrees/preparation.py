"""Makes a worktree ready to work in: included files, submodules, a port and the dependencies."""

import os
import shutil
from pathlib import Path

from ratchet.board.caller import Caller
from ratchet.board.runner import Origin, Runner
from ratchet.board.worktrees import dependencies, ports, submodules
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.vcs import checkout, git

INCLUDE_FILE = ".worktreeinclude"
SETUP_SECONDS = 1800
# In the worktree's git directory. It is written last, so an interrupted run is repeated.
_READY_NOTE = "ratchet-ready"


class SetupFailed(RatchetError):
    """The owner's set-up command did not pass."""


def prepare(
    caller: Caller, root: str, *, lender: str | None = None, spare: str | None = None
) -> list[str]:
    """Give a linked worktree what it lacks, once. Returns notices for the user.

    `lender` is a checkout whose dependencies are preferred to the main checkout's. `spare` holds
    copies from an earlier worktree at this path, which only need bringing up to date.
    """
    found = checkout.find(root)
    if found is None or found.root == caller.repo:
        return []
    ready = Path(found.git_dir, _READY_NOTE)
    if ready.exists():
        return []
    ports.port_of(found)
    failed = submodules.initialise(caller.repo, root)
    setup = caller.config.worktree.setup
    if not setup:
        for source in filter(None, (lender, caller.repo)):
            dependencies.copy_into(source, root, spare or os.path.join(found.git_dir, "ratchet"))
    _copy_included(caller.repo, found)
    if setup:
        run_setup(Runner(None, root, Origin.OWNER, SETUP_SECONDS), setup, "[worktree] setup")
    if failed:
        return [
            f"These submodules could not be checked out: {some(failed)}. "
            f"Run `git submodule update --init --recursive` in {root}."
        ]
    ready.touch()
    return []


def run_setup(runner: Runner, command: str, key: str) -> None:
    """Run a set-up command, and refuse to go on if it fails. `key` is its name in the config."""
    ran = runner.run(command, content="")
    if not ran.passed:
        message = f"{key} {ran.ending}. Fix that command."
        raise SetupFailed(message, detail=ran.tail)


def _copy_included(main: str, found: checkout.Checkout) -> None:
    """Copy the ignored files that the include file names. None that is there is replaced."""
    for name in _included(main, found.root):
        target = Path(found.root, name)
        if os.path.lexists(target) or not target.parent.resolve().is_relative_to(found.root):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        aside = os.path.join(found.git_dir, "ratchet-copying")
        Path(aside).unlink(missing_ok=True)
        source = os.path.join(main, name)
        # A link to a file is copied as that file, since a relative link would lead nowhere here.
        shutil.copy2(source, aside, follow_symlinks=os.path.isfile(source))
        shutil.move(aside, target)
        dependencies.keep_ignored(found.root, name)


def _included(main: str, root: str) -> list[str]:
    lists = [os.path.join(folder, INCLUDE_FILE) for folder in (main, root)]
    options = [f"--exclude-from={path}" for path in lists if os.path.isfile(path)]
    if not options:
        return []
    listed = git.run(main, "ls-files", "-z", "--others", "--ignored", options[0]).checked()
    # A name with a final slash is another checkout, such as a task's worktree.
    files = [name for name in git.names(listed) if not name.endswith("/")]
    return git.ignored_among(main, files)
