"""Checks that a task may land: it must pass the done gate and have all its work committed."""

import copy
from typing import NamedTuple

from ratchet import store
from ratchet.board import done, flags, proofs, reviews, unmerged, worktrees
from ratchet.board.caller import Caller
from ratchet.board.worktrees import bases
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.store import events, tasks
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs import content, forks, git

_LANDABLE = ("in_progress", "review", "done")


class Tip(NamedTuple):
    """The last commit of a task's work, and its branch if it has one."""

    commit: str
    branch: str | None


def tip_of(caller: Caller, task: Task, history: list[Event]) -> Tip | None:
    """Return where a task's work is: in its checkout or, if that is gone, where it last was."""
    found = worktrees.checkout_of(task)
    if found:
        branch = found.branch()
        commit = git.resolve(found.root, "HEAD")
    else:
        branch, head = bases.last_known(caller, task, history)
        if not head:
            return None
        commit = git.resolve(task.repo, f"{head}^{{commit}}")
    if not commit:
        return None
    return Tip(commit, branch)


def admit(caller: Caller, task: Task, tip: Tip, *, why: str | None) -> done.Passed:
    """Refuse a task that may not land at this commit."""
    require_ready(caller, task)
    if task.status == "done":
        passed = _admit_closed(caller, task, tip)
        _require_no_open_flags_when_closed(caller, task)
    else:
        passed = _admit_open(caller, task, tip, why)
        flags.require_accepted(caller, passed.task)
    require_as_checked(passed, tip.commit, bases.base_branch(caller, task))
    return passed


def require_ready(caller: Caller, task: Task) -> None:
    """Refuse a task that no approval would let land. This runs no proof and records nothing."""
    _require_status(task)
    _require_earlier_landed(caller, task)
    require_committed(task)
    if task.checklist and task.status != "done":
        done.require_checklist(task, why=None)


def require_as_checked(passed: done.Passed, head: str, base: str) -> None:
    """Refuse a commit whose changed files differ from those in the checked working tree.

    `git status` is silent about a file that is assumed unchanged, so it cannot tell.
    """
    task = passed.task
    found = worktrees.checkout_of(task)
    if found is None or passed.content is None:
        return
    fork = forks.fork_point(found, base)
    if fork is None:
        return
    differing = set(content.changed_files(found, passed.content, head))
    hidden = sorted(differing.intersection(content.changed_files(found, fork, head)))
    if hidden:
        raise RatchetError(
            f"{task.id}'s commit differs from the files that were approved: {some(hidden)}. "
            "Commit those files. If git overlooks them, see `git ls-files -v`."
        )


def _require_no_open_flags_when_closed(caller: Caller, task: Task) -> None:
    """Judge a done task's files afresh. It may have closed with no verdict to record its flags."""
    as_open = copy.copy(task)
    as_open.status = "review"
    try:
        flags.require_accepted(caller, as_open)
    except RatchetError as error:
        reopen = f"First reopen it with `ratchet task status {task.id} backlog`, and claim it."
        raise RatchetError(f"{error} {reopen}", detail=error.detail) from error


def _admit_open(caller: Caller, task: Task, tip: Tip, why: str | None) -> done.Passed:
    if not task.checklist and not why:
        raise RatchetError(
            f"{task.id} has no checklist, so say what makes it done: "
            f'`ratchet task land {task.id} --why "…"`.'
        )
    passed = done.check(caller, task, why=why)
    if worktrees.checkout_of(task) is None:
        # The approval may be of uncommitted files, which went with the worktree.
        reviews.require_approval(caller, task, _history(task), _tree(task, tip))
    return passed


def require_unchanged(caller: Caller, passed: done.Passed, tip: Tip) -> None:
    """Refuse a task whose record or work has changed since it was admitted."""
    task = passed.task
    with store.reading() as db:
        done.require_unchanged(db, passed)
    if tip_of(caller, task, _history(task)) != tip:
        raise RatchetError(f"{task.id} got new commits while it was checked. Land it again.")
    require_committed(task)


def _require_earlier_landed(caller: Caller, task: Task) -> None:
    with store.reading() as db:
        waiting = tasks.unfinished_before(db, task)
    if task.after:
        waiting += sorted(unmerged.entries(caller).keys() & task.after)
    if waiting:
        raise RatchetError(
            f"{task.id} comes after work that has not landed: {', '.join(waiting)}. "
            "Land that first."
        )


def _require_status(task: Task) -> None:
    if task.status not in _LANDABLE:
        raise RatchetError(
            f"{task.id} cannot land from {task.status}, only from in_progress, review or done. "
            f"See `ratchet task show {task.id}`."
        )


def require_committed(task: Task) -> None:
    """Refuse a task whose checkout has work that a merge would leave out."""
    found = worktrees.checkout_of(task)
    if found is None:
        return
    uncommitted = git.uncommitted_files(found.root)
    if uncommitted:
        raise RatchetError(
            f"{task.id} has uncommitted work in {found.root}: {some(uncommitted)}. "
            "Commit it, then land again."
        )


def _admit_closed(caller: Caller, task: Task, tip: Tip) -> done.Passed:
    """Refuse a done task whose work is no longer what passed the gate."""
    history = _history(task)
    tree = _tree(task, tip)
    if tree != proofs.last_content(history):
        closed_at = max(n for n, event in enumerate(history) if event.kind == "task.status")
        try:
            reviews.require_approval(caller, task, history[:closed_at], tree)
        except RatchetError as error:
            raise RatchetError(
                f"{task.id}'s commits are not the work that was closed. Reopen it with "
                f"`ratchet task status {task.id} backlog`, and have it reviewed again."
            ) from error
    return done.Passed(task, tree, history[-1].id)


def _tree(task: Task, tip: Tip) -> str | None:
    return git.resolve(task.repo, f"{tip.commit}^{{tree}}")


def _history(task: Task) -> list[Event]:
    with store.reading() as db:
        return events.about(db, task.repo, task.id)
