"""Asking git what a task's work is, and whether its base has it."""

import os
from collections.abc import Mapping
from functools import cache, partial
from typing import TYPE_CHECKING

from ratchet import clock, store
from ratchet.board import proofs, worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import bases
from ratchet.store import events
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import checkout, content, git
from ratchet.vcs.checkout import Checkout, base_refs

if TYPE_CHECKING:
    from ratchet.board.unmerged import UnmergedEntry
    from ratchet.store.catalogue.board import UnmergedWork

# Every reader looks at each recorded file, so only so many stand for the rest.
MAX_FILES = 100
# File systems stamp files with a coarser clock than the log's.
_CLOCK_SLACK_SECONDS = 0.02


def of_task(caller: Caller, task: Task, tree: str | None) -> "UnmergedWork | None":
    """Return the work of a task that its base lacks. `tree` is the hash of the task's files."""
    base = bases.base_branch(caller, task)
    tips = _tips(caller.repo, base)
    history = _history(task)
    found = worktrees.checkout_of(task)
    if found:
        branch = found.branch()
        head = git.resolve(found.root, "HEAD")
    else:
        branch, head = bases.last_known(caller, task, history)
    if not tips or not head:
        return None
    files = {}
    if found and tree:
        files = _uncommitted(found, head, tree)
    if not task.worktree:
        files = _changed_since_claim(task, history, files)
    if not files and _is_merged(caller.repo, head, tips):
        return None
    return {
        "base": base,
        "branch": branch,
        "head": head,
        "has_commits": not any(git.is_ancestor(caller.repo, head, tip) for tip in tips),
        "files": dict(list(files.items())[:MAX_FILES]),
    }


def of_legacy_task(caller: Caller, task: Task) -> "UnmergedWork | None":
    """Return the unmerged work of a task that was closed with no record of it.

    Only a worktree that still has the very files that the task closed with can tell.
    """
    history = _history(task)
    if any(event.kind in ("task.landed", "delivery.landed") for event in history):
        return None
    found = worktrees.checkout_of(task)
    closed_with = proofs.last_content(history)
    if found is None or content.tree_hash(found, keep=False) != closed_with:
        return None
    return of_task(caller, task, closed_with)


def landed_among(repo: str, waiting: Mapping[str, "UnmergedEntry"]) -> list[str]:
    """Return the ids of the tasks whose work is now on their base."""
    landed = []
    for base in {entry["work"]["base"] for entry in waiting.values()}:
        group = {name: entry for name, entry in waiting.items() if entry["work"]["base"] == base}
        landed += _landed_on(repo, _tips(repo, base), group)
    return landed


def _landed_on(repo: str, tips: list[str], waiting: Mapping[str, "UnmergedEntry"]) -> list[str]:
    """Judge the tasks of one base. Git runs for each only if the base has changed its files."""
    outside = _commits_outside(repo, [entry["work"]["head"] for entry in waiting.values()], tips)
    changed_since = cache(partial(_touched, repo, tips=tips))
    landed = []
    for task_id, entry in waiting.items():
        work = entry["work"]
        before = entry["judged_at"]
        if work["head"] not in outside and not work["files"]:
            landed.append(task_id)
        elif before and entry["paths"] and changed_since(before[0]).isdisjoint(entry["paths"]):
            continue
        elif _has_landed(repo, entry, tips):
            landed.append(task_id)
        else:
            paths = {*work["files"], *_own_files(repo, entry["tip"], tips)}
            entry["paths"] = []
            if len(paths) < MAX_FILES:
                entry["paths"] = sorted(paths)
    return landed


def still_uncommitted(entry: "UnmergedEntry") -> list[str]:
    """Return the files that were uncommitted when the task closed, and have been ever since."""
    work = entry["work"]
    root = entry["root"]
    if not work["files"] or checkout.git_dir_of(root) is None:
        return []
    left = set(work["files"]) & set(git.uncommitted_files(root))
    return sorted(left - _touched(root, work["head"], [entry["tip"]]))


def _has_landed(repo: str, entry: "UnmergedEntry", tips: list[str]) -> bool:
    work = entry["work"]
    tip = entry["tip"]
    head = work["head"]
    files = work["files"]
    is_head_merged = _is_merged(repo, head, tips)
    if is_head_merged and (not files or any(_has_files(repo, each, files) for each in tips)):
        return True
    if still_uncommitted(entry):
        return False
    if tip != head and not _is_merged(repo, tip, tips):
        return False
    if is_head_merged and work["has_commits"]:
        return True  # What was left uncommitted has been merged too, or thrown away.
    if tip == head and not is_head_merged:
        return False
    # The branch was committed to, amended or rebased. If it was only reset, the work is lost.
    own = {*files, *_own_files(repo, head, tips)}
    return bool(own & _touched(repo, head, tips))


def _tips(repo: str, base: str) -> list[str]:
    return list(dict.fromkeys(commit for commit, _ in git.refs(repo, *base_refs(base)).values()))


def _is_merged(repo: str, commit: str, tips: list[str]) -> bool:
    return any(git.is_merged(repo, commit, tip) for tip in tips)


def _commits_outside(repo: str, heads: list[str], tips: list[str]) -> set[str]:
    """Return the commits of the heads that no tip has. One that git has pruned is not listed."""
    revisions = "\n".join([*heads, *(f"^{tip}" for tip in tips)]) + "\n"
    listed = git.run(repo, "rev-list", "--ignore-missing", "--stdin", stdin=revisions.encode())
    return set(listed.checked().text.split())


def _touched(folder: str, since: str, tips: list[str]) -> set[str]:
    """Return the files that the tips' commits have changed, apart from those of `since`."""
    commits = git.run(folder, "rev-list", *tips, f"^{since}", "--").stdout
    listing = ("diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "--name-only")
    return set(git.names(git.run(folder, *listing, stdin=commits)))


def _own_files(repo: str, commit: str, tips: list[str]) -> set[str]:
    """Return the files that a branch has changed since it left the base."""
    return _touched(repo, git.merge_base(repo, commit, *tips) or commit, [commit])


def _has_files(repo: str, commit: str, files: Mapping[str, str | None]) -> bool:
    listed = git.run(repo, "--literal-pathspecs", "ls-tree", "-z", commit, "--", *files)
    rows = (row.partition("\t") for row in git.names(listed))
    blobs = {path: facts.split()[2] for facts, _, path in rows}
    return all(blobs.get(path) == blob for path, blob in files.items())


def _uncommitted(found: Checkout, head: str, tree: str) -> dict[str, str | None]:
    """Return the blob of each file that differs from the commit. A deleted file has none."""
    fields = git.names(content.ask(found, "diff-tree", "-r", "-z", "--no-renames", head, tree))
    files: dict[str, str | None] = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        *_, blob, change = facts.split()
        files[path] = None if change == "D" else blob
    return files


def _changed_since_claim(
    task: Task, history: list[Event], files: dict[str, str | None]
) -> dict[str, str | None]:
    """Leave out what already lay in the main checkout, which the task shares with its owner."""
    claims = (event for event in history if event.kind == "task.claimed")
    claimed_at = clock.parse(next(claims, history[0]).at) - _CLOCK_SLACK_SECONDS
    changed = {}
    for path, blob in files.items():
        file = os.path.join(task.repo, path)
        if not os.path.lexists(file) or os.lstat(file).st_ctime >= claimed_at:
            changed[path] = blob
    return changed


def _history(task: Task) -> list[Event]:
    with store.reading() as db:
        return events.about(db, task.repo, task.id)
