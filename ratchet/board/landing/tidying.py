"""Remove a landed task's worktree and branch, unless someone is still using them."""

import os

from ratchet import store
from ratchet.board import liveness, worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import removal
from ratchet.store import sessions, tasks
from ratchet.store.tasks import Task
from ratchet.vcs import git


def tidy(caller: Caller, task: Task, *, landed: str | None) -> list[str]:
    """Remove what a task no longer needs once its commit `landed` is in. Returns notices."""
    found = worktrees.checkout_of(task)
    if found and found.root == caller.repo:
        return []
    if found:
        reason = _reason_to_keep(caller, found.root)
        if reason:
            return [f"{task.worktree} stays, because {reason}."]
    notes = removal.remove_for_task(caller, task, landed=landed)
    if found and not os.path.lexists(found.root):
        notes.insert(0, f"removed {task.id}'s worktree")
    return notes


def _reason_to_keep(caller: Caller, root: str) -> str | None:
    with store.reading() as db:
        open_sessions = sessions.open_in(db, caller.repo)
        unfinished = tasks.matching(db, caller.repo, statuses=tasks.UNFINISHED)
    for session in open_sessions:
        if session.worktree != root:
            continue
        is_alive = liveness.state(session, caller.config) not in liveness.DEAD
        if is_alive or session.id == caller.session:
            return f"session {session.id} is working in it"
    for other in unfinished:
        if other.worktree == root:
            return f"{other.id} uses it too"
    if git.uncommitted_files(root):
        return "it has uncommitted work"
    return None
