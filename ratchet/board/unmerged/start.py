"""Where the worktree of a task starts when the work before it is still unmerged."""

import os
import tempfile
from typing import TYPE_CHECKING, NamedTuple

from ratchet.board import unmerged
from ratchet.board.caller import Caller
from ratchet.board.unmerged import detection
from ratchet.store.tasks import Task
from ratchet.vcs import branches, commits, git

if TYPE_CHECKING:
    from ratchet.board.unmerged import UnmergedEntry


class StartPoint(NamedTuple):
    commit: str
    notes: list[str]
    """What to tell whoever claims the task."""


def start_point(caller: Caller, task: Task, base: str) -> StartPoint:
    """Return `base`, with the work of each unmerged task that this one comes after merged in."""
    if not task.after:
        return StartPoint(base, [])
    waiting = unmerged.entries(caller)
    base = git.resolve(caller.repo, base) or base
    start = base
    notes = []
    for earlier in task.after:
        if earlier not in waiting:
            continue
        work = _commit_of(earlier, waiting[earlier])
        merged = _merge(caller.repo, start, work, f"Merge the unmerged work of {earlier}")
        if merged is None and start != base:
            notes.append(
                f"{earlier} is unmerged too, but conflicts with that work and was left out. "
                f"Run `git merge {work[:12]}` in the worktree."
            )
            continue
        start = merged or work
        note = f"{task.id} starts from the work of {earlier}, which is done but unmerged."
        if merged is None:
            note += f" That work conflicts with {waiting[earlier]['work']['base']}."
        notes.append(note)
    return StartPoint(start, notes)


def _commit_of(task_id: str, entry: "UnmergedEntry") -> str:
    """Return a commit with all of a task's work. Its own checkout and branch stay as they are."""
    root = entry["root"]
    tip = entry["tip"]
    left = detection.still_uncommitted(entry)
    if not left:
        return tip
    if len(entry["work"]["files"]) == detection.MAX_FILES:
        left = git.uncommitted_files(root)  # The record holds only the first of them.
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        paths = b"".join(os.fsencode(path) + b"\0" for path in left)
        adding = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        git.run(root, "read-tree", tip, env=env).checked()
        git.run(root, *adding, stdin=paths, env=env).checked()
        tree = git.run(root, "write-tree", env=env).checked().text
    return commits.commit(root, tree, tip, f"Add the work that {task_id} left uncommitted\n")


def _merge(repo: str, ours: str, theirs: str, subject: str) -> str | None:
    """Return a commit that holds both, or None if they conflict."""
    if git.is_ancestor(repo, ours, theirs):
        return theirs
    if git.is_ancestor(repo, theirs, ours):
        return ours
    tree = branches.merged_tree(repo, ours, theirs)
    if tree is None:
        return None
    return commits.commit(repo, tree, ours, f"{subject}\n", merging=theirs)
