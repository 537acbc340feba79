"""Merging on the board: the done gate, then a merge commit, then done."""

from ratchet import store
from ratchet.board import done, worktrees
from ratchet.board.caller import Caller
from ratchet.delivery import machine
from ratchet.delivery.backend import MergeRefused
from ratchet.delivery.local import views, writes
from ratchet.delivery.model import Change
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.store import tasks
from ratchet.vcs import branches, commits, git


def check(caller: Caller, change: Change) -> done.Passed:
    """Put the task to the done gate, once its files are known to be the submitted commit's."""
    with store.reading() as db:
        task = caller.task(db, tasks.label(change.number))
    found = worktrees.checkout_of(task)
    has_moved = branches.tip(caller.repo, change.branch) != change.head
    if has_moved or (found and (found.head() != change.head or git.edited_files(found.root))):
        raise RatchetError(f"{task.id} has changed since it was submitted. Submit it again.")
    return done.check(caller, task, why="merged")


def merge(caller: Caller, change: Change) -> str:
    """Merge a change and close its task. After a crash between the two, run it again."""
    with machine.alone(caller, "merge", "merging"):
        passed = check(caller, change)
        task = passed.task
        with store.reading() as db:
            done.require_unchanged(db, passed)
            now = views.change(task, views.log_of(db, task))
            if now is None or now.status != "open":
                raise RatchetError(f"{task.id} is no longer in review. Nothing was merged.")
        commit = _advance_main(caller, change, f"Merge {task.id}: {one_line(task.title, 200)}")
        with store.writing() as db:
            said = f"Merged as {commit[:12]}."
            caller.record(db, "delivery.landed", task, text=said, commit=commit)
            done.close(db, caller, passed, why=f"merged as {commit[:12]}")
            writes.tag(db, caller, caller.task(db, task.id), views.REWORK, present=False)
    return commit


def _advance_main(caller: Caller, change: Change, subject: str) -> str:
    repo, main = caller.repo, caller.config.repo.default_branch
    tip = git.run(repo, "rev-parse", "--verify", f"refs/heads/{main}").checked().text
    if git.is_ancestor(repo, change.head, tip):
        return tip
    tree = branches.merged_tree(repo, tip, change.head)
    if tree is None:
        raise MergeRefused(f"It conflicts with {main}. Merge {main} into it, and submit again.")
    message = f"{subject}\n\n{change.body.strip()}\n"
    commit = commits.commit(repo, tree, tip, message, merging=change.head)
    try:
        branches.move(repo, main, commit, expected=tip, beside_edits=True)
    except RatchetError as error:
        raise RatchetError(f"{main} was left as it is, for the next merge. {error}") from error
    return commit
