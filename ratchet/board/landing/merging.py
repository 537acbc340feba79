"""Merge a commit onto a branch, check the result, and move the branch if nobody else has."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ratchet import home
from ratchet.board.caller import Caller
from ratchet.board.landing import earlier
from ratchet.board.landing.checking import MergeChecker
from ratchet.board.landing.results import Conflict, Landed, MergeResult, Progress, quiet
from ratchet.errors import RatchetError
from ratchet.files import lock
from ratchet.files.text import one_line, some
from ratchet.store.tasks import Task
from ratchet.vcs import branches, commits, git

_MAX_ATTEMPTS = 10
# Those ahead in the queue may each run a whole test suite.
_WAIT_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Work:
    """A task's commit `head`, for the branch `base`. `body` goes in the commit's message."""

    task: Task
    head: str
    base: str
    body: str = ""
    squash: bool = False
    start: str | None = None
    """For work that was committed straight to its base, the commit at which it began."""

    @property
    def message(self) -> str:
        """Return the commit's message. `earlier.py` recognises a landed task by its subject."""
        subject = f"{self.task.id}: {one_line(self.task.title, 200)}"
        if not self.squash:
            subject = f"Merge {subject}"
        return f"{subject}\n\n{self.body.strip()}".strip() + "\n"


@contextmanager
def landing_lock(caller: Caller, progress: Progress = quiet) -> Iterator[None]:
    """Wait until no other landing in this repo is under way, and keep the others waiting."""
    path = os.path.join(home.make_folder("locks"), f"landing-{home.key(caller.repo)}")
    with ExitStack() as stack:
        try:
            stack.enter_context(lock.held(path, wait=0, doing="landing"))
        except lock.Busy:
            progress("waiting for another landing to finish")
            stack.enter_context(lock.held(path, wait=_WAIT_SECONDS, doing="landing"))
        yield


def merge(
    caller: Caller,
    work: Work,
    *,
    before_move: Callable[[], object] = lambda: None,
    progress: Progress = quiet,
) -> MergeResult:
    """Land work on its base if the merged tree is green. Call it inside `landing_lock`.

    `before_move` is called once the checks have passed, and may raise to call the landing off.
    Work that the base holds already is checked, and not merged again.
    """
    for _ in range(_MAX_ATTEMPTS):
        tip = branches.tip(caller.repo, work.base)
        if tip is None:
            raise RatchetError(
                f"There is no branch {work.base} to land on. "
                "Create it, or set [repo] default_branch in ratchet.toml."
            )
        result = _checked_merge(caller, work, tip, progress)
        if branches.tip(caller.repo, work.base) == tip:
            if not isinstance(result, Landed):
                return result
            before_move()
            if not result.is_new or _move(caller.repo, result, tip):
                return result
        progress(f"{work.base} has moved, so the merge is built again")
    raise RatchetError(
        f"{work.base} moved during each of {_MAX_ATTEMPTS} attempts to land on it. "
        "Try again when it is quieter."
    )


def _checked_merge(caller: Caller, work: Work, tip: str, progress: Progress) -> MergeResult:
    """Make the commit that the base would move to, and check it."""
    repo = caller.repo
    commit = tip
    if git.is_merged(repo, work.head, tip):
        progress(f"{work.base} already holds {work.task.id}")
    else:
        progress(f"merging {work.task.id} with {work.base}")
        tree = branches.merged_tree(repo, tip, work.head)
        if tree is None:
            return Conflict(work.base, *branches.conflicts(repo, tip, work.head))
        if not work.squash:
            commit = commits.commit(repo, tree, tip, work.message, merging=work.head)
        elif tree != git.resolve(repo, f"{tip}^{{tree}}"):
            commit = commits.commit(repo, tree, tip, work.message)
    landed_since = earlier.landed_since(caller, work.head, tip)
    checker = MergeChecker(caller, work.task, work.base, tip, progress, landed_since, work.start)
    red = checker.check_merge(commit)
    return red or Landed(work.base, commit, is_new=commit != tip)


def _move(repo: str, landed: Landed, tip: str) -> bool:
    """Move the base from `tip` to the landed commit. Returns False if someone else moved it."""
    try:
        branches.move(repo, landed.base, landed.commit, expected=tip, beside_edits=True)
    except RatchetError as error:
        if branches.tip(repo, landed.base) != tip:
            return False
        folder = branches.checkout_of(repo, landed.base) or repo
        advice = "Commit or move any files that are in the way, and try again."
        files = _files_in_the_way(folder, tip, landed.commit)
        if files:
            advice = f"These files are in the way: {some(files)}. Commit or move them, and retry."
        raise RatchetError(
            f"{landed.base} was left as it is, because git could not update it in {folder}. "
            f"{advice}",
            detail=str(error),
        ) from error
    return True


def _files_in_the_way(folder: str, tip: str, commit: str) -> list[str]:
    """Return the checkout's uncommitted files that a move from `tip` to `commit` would change."""
    changed = git.run(folder, "diff-tree", "-r", "-z", "--name-only", tip, commit, "--")
    return sorted(set(git.names(changed)).intersection(git.uncommitted_files(folder)))
