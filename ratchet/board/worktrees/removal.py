"""Removes a worktree without destroying a file that exists nowhere else."""

import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ratchet import clock, home
from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import bases, submodules
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.store.tasks import Task
from ratchet.vcs import branches, checkout, git

KEPT_FOLDER = "kept"
KEPT_DAYS = 30
# What tools make again by themselves. A folder such as `build` may hold anything, so it is kept.
_CACHES = (
    "__pycache__",
    "node_modules",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    ".turbo",
    ".parcel-cache",
    ".eslintcache",
    ".coverage",
    ".DS_Store",
    ".ratchet-owner",
    ".ratchet.lock",
)
_CACHE_ENDINGS = (".pyc", ".egg-info", ".tsbuildinfo")
# A folder with one of these is a virtual environment, or declares itself a cache.
_CACHE_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")


def remove_for_task(caller: Caller, task: Task, *, landed: str | None = None) -> list[str]:
    """Remove a task's worktree and branch, if its base has all their commits. Returns notices.

    `landed` is a commit that the caller knows to be on the base, perhaps squashed. A worktree
    that Ratchet did not make stays, since a session may be living in it. This is safe to repeat.
    """
    if task.worktree is None or task.worktree == caller.repo:
        return []
    branch = bases.own_branch(caller, task)
    found = worktrees.checkout_of(task)
    if branch is None:
        if found is None:
            return []
        return [f"{task.worktree} stays, because Ratchet did not make it."]
    base = bases.base_branch(caller, task)
    tip = branches.tip(caller.repo, branch)
    head = None
    if found:
        head = git.resolve(found.root, "HEAD")
    for commit in {tip, head} - {landed}:
        if commit and not git.is_merged(caller.repo, commit, f"refs/heads/{base}"):
            return [
                f"{task.id}'s worktree and branch stay: they have commits that {base} lacks. "
                f"Merge {branch} if you want them."
            ]
    try:
        notices = remove(caller.repo, task.worktree)
    except RatchetError as error:
        return [str(error)]
    if tip and branch != base and not branches.checkout_of(caller.repo, branch):
        git.run(caller.repo, "update-ref", "-d", f"refs/heads/{branch}", tip)
    return notices


def remove(repo: str, root: str) -> list[str]:
    """Remove a linked worktree, after saving what only it holds. Returns where that went."""
    if not os.path.lexists(root):
        with worktrees.records_lock(repo):
            git.forget_worktree(repo, root)
        return []
    found = checkout.find(root)
    if found is None or found.root != checkout.real_path(root) or found.root == repo:
        raise RatchetError(
            f"{root} stays, because it is not a linked worktree. See `git worktree list`."
        )
    if os.path.exists(os.path.join(found.git_dir, "locked")):
        raise RatchetError(f"{root} stays, because it is locked. See `git worktree unlock`.")
    if any(other.startswith(found.root + os.sep) for other in found.linked_roots()):
        raise RatchetError(
            f"{root} stays, because another worktree is inside it. Remove that one first."
        )
    try:
        notices = _keep(repo, found.root)
    except OSError as error:
        message = f"{root} stays, because its files could not be saved: {error}. Fix that first."
        raise RatchetError(message) from error
    with worktrees.records_lock(repo):
        removed = git.run(repo, "worktree", "remove", "--force", "--", found.root)
    if not removed.ok:
        raise RatchetError(" ".join([f"{root} could not be removed. Delete it by hand.", *notices]))
    return notices


def _keep(main: str, root: str) -> list[str]:
    names = sorted(set(unique_files(main, root)))
    unpushed = list(_submodules_with_own_commits(main, root))
    if not names and not unpushed:
        return []
    label = f"{clock.stamp()[:10]}-{os.path.basename(main)}-{os.path.basename(root)}-"
    kept = tempfile.mkdtemp(prefix=label, dir=home.make_folder(KEPT_FOLDER))
    for path in unpushed:
        bundle = Path(kept, f"{path}.bundle")
        bundle.parent.mkdir(parents=True, exist_ok=True)
        git.run(os.path.join(root, path), "bundle", "create", str(bundle), "--all").checked()
    for name in names:
        _save(Path(root, name), Path(kept, name))
    saved = some([*names, *(f"{path}.bundle" for path in unpushed)])
    return [f"Files that only {root} had are kept for {KEPT_DAYS} days in {kept}: {saved}."]


def _save(file: Path, target: Path) -> None:
    """Link or copy a file. The original stays, in case its worktree is not removed after all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(file, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(file, target, follow_symlinks=False)


def unique_files(main: str, root: str) -> Iterator[str]:
    """Yield the files that are in no commit, are no cache, and differ from the main checkout's."""
    for name in _uncommitted(root):
        if not _is_same(Path(root, name), Path(main, name)):
            yield name
    for path in _checked_out_submodules(root):
        for name in unique_files(os.path.join(main, path), os.path.join(root, path)):
            yield f"{path}/{name}"


def _uncommitted(root: str) -> Iterator[str]:
    untracked = git.run(root, "ls-files", "-z", "--others", "--directory").checked()
    for name in git.names(untracked):
        for file in _files_in(Path(root, name)):
            yield file.relative_to(root).as_posix()
    # `git status` misses the edits to a file that is assumed unchanged or marked skip-worktree.
    tags = git.names(git.run(root, "ls-files", "-z", "-v").checked())
    unwatched = [entry[2:] for entry in tags if entry[0] in "hsS"]
    for name in (*git.edited_files(root), *unwatched):
        if Path(root, name).is_file():
            yield name


def _files_in(path: Path) -> Iterator[Path]:
    """Yield a file or a link, or all of those in a folder, without dependencies and caches."""
    if path.name in _CACHES or path.name.endswith(_CACHE_ENDINGS):
        return
    if path.is_symlink() or path.is_file():
        yield path
    elif path.is_dir() and not any((path / mark).exists() for mark in _CACHE_MARKS):
        for entry in path.iterdir():
            yield from _files_in(entry)


def _is_same(ours: Path, theirs: Path) -> bool:
    if ours.is_symlink():
        return theirs.is_symlink() and ours.readlink() == theirs.readlink()
    if not theirs.is_file() or theirs.resolve() == ours.resolve():
        return False
    return filecmp.cmp(ours, theirs, shallow=False)


def _checked_out_submodules(root: str) -> list[str]:
    return [path for path in submodules.listed(root) if checkout.git_dir_of(f"{root}/{path}")]


def _submodules_with_own_commits(main: str, root: str) -> Iterator[str]:
    """Yield the submodules that have unpushed commits. Their clones go with the worktree."""
    for path in _checked_out_submodules(root):
        ours = os.path.join(root, path)
        theirs = os.path.join(main, path)
        own = git.run(ours, "rev-list", "--all", "--not", "--remotes").checked().text.split()
        has_clone = checkout.git_dir_of(theirs) is not None
        if any(not has_clone or not git.resolve(theirs, f"{commit}^{{commit}}") for commit in own):
            yield path
        for inner in _submodules_with_own_commits(theirs, ours):
            yield f"{path}/{inner}"
