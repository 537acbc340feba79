"""Why a held task is not moving: its verdict if it is in review, and its reason if blocked."""

from typing import Literal, NamedTuple

from ratchet.board import approval, proofs, questions, reviews
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.store.events import Event
from ratchet.store.tasks import Task


class ReviewState(NamedTuple):
    """`at` is when the task came to be in this state, as far as the log tells."""

    name: Literal["unreviewed", "approved", "rejected"]
    at: str


def review_state(caller: Caller, task: Task, history: list[Event]) -> ReviewState:
    """Return what has been said of a task's present content. No transaction may be open.

    Only a task that has a verdict is hashed.
    """
    unreviewed = ReviewState("unreviewed", moved_at(history))
    verdicts = [
        event
        for event in history
        if event.kind == "task.review" and not approval.why_void(event, history)
    ]
    if not verdicts:
        return unreviewed
    last = verdicts[-1]
    try:
        if last.data["verdict"] == "approve":
            reviews.latest(task, history)  # It raises, and spares the hash, if none stands.
            reviews.require_approval(caller, task, history, proofs.current_content(task, history))
            return ReviewState("approved", last.at)
        if any(event.kind == "task.status" and event.id > last.id for event in history):
            return unreviewed  # It was handed in again.
        if last.data["content"] == proofs.current_content(task, history, keep=False):
            return ReviewState("rejected", last.at)
    except RatchetError:
        pass  # The approval has lapsed, or git cannot read the work. Someone must look at it.
    return unreviewed


def blocked_reason(task: Task, history: list[Event]) -> str:
    """Return a blocked task's questions, or else the reason given, or else its last handoff."""
    asked = questions.unanswered(history)
    if asked:
        return "\n".join(event.data["text"] for event in asked)
    for event in reversed(history):
        if event.kind == "task.status":
            return event.data.get("why") or task.handoff or ""
    return task.handoff or ""


def moved_at(history: list[Event]) -> str:
    """Return when the task took its present status."""
    for event in reversed(history):
        if event.kind == "task.status":
            return event.at
    return history[0].at
