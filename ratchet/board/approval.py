"""Decides which approvals count and whether they are enough to close a task or merge a change."""

from collections.abc import Collection

from ratchet.board.caller import TERMINAL
from ratchet.store.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store.kinds import TaskReview

HIGH_RISK = "risk:high"
HERD_PREFIX = "herd-"
"""Begins a herd worker's owner id, which is also its session's id."""
_SESSION_WORK = ("task.claimed", "checklist.done")
_WORK = (*_SESSION_WORK, "task.edited", "handoff")


def is_herd_worker(session: str) -> bool:
    """Return whether a session is a herd's worker. No approval of such a worker counts."""
    return session.startswith(HERD_PREFIX)


def is_enough(labels: Collection[str], *, by_person: bool) -> bool:
    """Return whether an approval that counts may let work with these labels through."""
    return by_person or HIGH_RISK not in labels


def tags_since_claim(history: list[Event]) -> set[str]:
    """Return every tag that a task has had since it was first claimed.

    Whoever does the work cannot lower the bar for it by taking `risk:high` off.
    """
    tags: set[str] = set()
    is_claimed = False
    for event in history:
        if event.kind == "task.claimed":
            is_claimed = True
        elif event.kind == "task.created":
            tags = set(event.data["tags"])
        elif event.kind == "task.edited" and "tags" in event.data:
            if not is_claimed:
                tags.clear()
            tags.update(event.data["tags"])
    return tags


def why_void(event: "TaskReview", history: list[Event]) -> str | None:
    """Return why a verdict does not count; None if it does."""
    by = event.data["by"]
    # One worker of a herd is a stranger to another's task, so the rules below would let it pass.
    if event.data["verdict"] == "approve" and is_herd_worker(event.session):
        return "a herd's worker gave it"
    if by == "borrowed":
        return "it names another session with --session"
    if by == "unknown":
        reason = f"{event.session} is not a registered session"
        if event.session == TERMINAL:
            reason += "; the owner passes --as-owner"
        return reason
    if by == "owner" or event.data["verdict"] != "approve":
        return None
    own = [other for other in history if other.session == event.session]
    if event.agent and any(other.kind in _WORK and other.agent == event.agent for other in own):
        return "that subagent did some of the task's work"
    if by == "reviewer" or not any(other.kind in _SESSION_WORK for other in own):
        return None
    if by == "unconfirmed":
        return "the reviewer's own transcript does not hold the call"
    return "its session held the task or checked its items, and no reviewer subagent gave it"


def approvals(history: list[Event]) -> "list[TaskReview]":
    """Return the approvals that count, since the task was reopened or changes were asked for."""
    found: list[TaskReview] = []
    for event in history:
        if event.kind == "task.status" and event.data["from"] == "done":
            found.clear()
        if event.kind != "task.review" or why_void(event, history):
            continue
        if event.data["verdict"] != "approve":
            found.clear()
        elif meets_risk(event, history):
            found.append(event)
    return found


def meets_risk(event: "TaskReview", history: list[Event]) -> bool:
    """Return whether an approval meets the task's risk. A person is whoever passes --as-owner."""
    tags = tags_since_claim(history)
    return is_enough(tags, by_person=event.data["by"] == "owner")
