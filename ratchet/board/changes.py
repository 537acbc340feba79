"""A task's change: the content that its work started from, and the content that it has now."""

from typing import NamedTuple

from ratchet.board import worktrees
from ratchet.board.caller import Caller
from ratchet.store.events import Event
from ratchet.store.tasks import Task
from ratchet.vcs.checkout import Checkout


class TaskChange(NamedTuple):
    """`base` is a commit or a tree, and `tree` a tree. `content.ask` can read both."""

    checkout: Checkout
    base: str
    tree: str


class StartingPoint(NamedTuple):
    """What the main checkout held at a claim, and the commit that it was at."""

    content: str
    head: str | None


def of_task(caller: Caller, task: Task, history: list[Event]) -> TaskChange | None:
    """Return a task's change; None if it was never claimed, or its checkout is gone."""
    from ratchet.vcs import content

    found = worktrees.checkout_of(task)
    if found is None:
        return None
    start = base(caller, found, history)
    if start is None:
        return None
    return TaskChange(found, start, content.tree_hash(found))


def base(caller: Caller, found: Checkout, history: list[Event]) -> str | None:
    """Return what a task's work in this checkout started from; None before the first claim.

    A worktree's work starts where it leaves its base branch. The main checkout may have held
    anyone's edits, so there it starts from the content at the claim.
    """
    claims = [event for event in since_claim(history) if event.kind == "task.claimed"]
    if not claims:
        return None
    if not found.is_linked:
        for claim in claims:
            if "content" in claim.data:
                return claim.data["content"]
    # Imported late, as `task show` and `task claim` seldom get this far.
    from ratchet.board.worktrees import bases
    from ratchet.vcs import forks

    return forks.fork_point(found, bases.base_in(caller, history))


def starting_point(found: Checkout) -> StartingPoint | None:
    """Return what a claim records as its base. Only the main checkout needs one."""
    if found.is_linked:
        return None
    head = found.head()
    from ratchet.vcs import git

    if head and not git.uncommitted_files(found.root):
        return StartingPoint(head, head)  # This is far quicker than a hash, and stores nothing.
    from ratchet.vcs import content

    return StartingPoint(content.tree_hash(found), head)


def since_claim(history: list[Event]) -> list[Event]:
    """Return the events from the first claim on. Reopening a done task starts afresh.

    Letting go of a task and claiming it again does not, or that would hide what was changed.
    """
    start = None
    for at, event in enumerate(history):
        if event.kind == "task.claimed" and start is None:
            start = at
        elif event.kind == "task.status" and event.data["from"] == "done":
            start = None
    if start is None:
        return []
    return history[start:]
