"""Checks that a passing run depends on its target. If it passes without it, it proves nothing."""

import os
import shutil
from pathlib import Path

from ratchet.board.caller import Caller
from ratchet.board.runner import Origin, Runner
from ratchet.board.worktrees import environment, scratch
from ratchet.errors import RatchetError
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import targets
from ratchet.evidence.ledger import Record
from ratchet.files import user_files
from ratchet.vcs import commits, git

NOT_CODE = b"\n)]} this is no code {[(\n"


def examine(caller: Caller, run: Record) -> Record:
    """Repeat a run in a copy of the checkout with its target broken, and record what that shows."""
    try:
        doubt = _try_in_copy(caller, run)
    except (RatchetError, OSError) as error:
        doubt = f"it could not be tried in a copy of the checkout ({error})"
    return record(caller, run["id"], doubt)


def record(caller: Caller, run_id: str, doubt: str | None) -> Record:
    """Record that a run depends on its target or, with a `doubt`, why that was not shown."""
    with ledgers.writing(caller) as ledger:
        return ledger.put("runs", run_id, "run", dependsOnTarget=doubt is None, doubt=doubt)


def _try_in_copy(caller: Caller, run: Record) -> str | None:
    """Return why the run cannot be shown to depend on its target, or None if it does."""
    source = caller.checkout.root
    name = run["target"]
    command = run["command"]
    start = git.resolve(source, "HEAD") or commits.empty_root(source)
    with scratch.ready_checkout(caller, start, lender=source) as root:
        _copy_files(source, root, [*git.uncommitted_files(source), name])
        if targets.file_hash(root, name) != run["hash"]:
            return f"{name} changed before it could be tried"
        env = environment.for_scratch(Path(source), Path(root))
        runner = Runner(caller, root, Origin.ARGUMENT, caller.config.evidence.timeout_s, env)
        path = user_files.inside(root, name)
        intact = path.read_bytes()
        _rewrite(path, NOT_CODE)
        broken = runner.run(command, content="")
        if broken.passed:
            return f"it also passes in a copy of the checkout where {name} is broken"
        if broken.timed_out:
            return f"it timed out in a copy of the checkout where {name} is broken"
        # The failure says something only if the broken file is what caused it.
        _rewrite(user_files.inside(root, name), intact)
        control = runner.run(command, content="")
    if control.passed:
        return None
    return (
        f"it {control.ending} in a copy of the checkout, even with {name} intact "
        "(name any ignored file that it needs in .worktreeinclude)"
    )


def _rewrite(path: Path, data: bytes) -> None:
    path.chmod(path.stat().st_mode | 0o200)
    path.write_bytes(data)


def _copy_files(source: str, root: str, names: list[str]) -> None:
    """Make these files in the copy what they are in the checkout."""
    for name in names:
        theirs = Path(source, name)
        if theirs.is_dir() and not theirs.is_symlink():
            continue  # A submodule, or another repo.
        ours = user_files.folder_inside(root, os.path.dirname(name)) / theirs.name
        ours.unlink(missing_ok=True)
        if os.path.lexists(theirs):
            ours.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(theirs, ours, follow_symlinks=False)
