"""Putting a reviewer's verdict on record.

The herd does this, and never the reviewer, so a reviewer has no way to accept a flag.

On the board a verdict is an ordinary review, by a session that never held the task. GitHub lets
no token review its own pull request. So there a rejection returns the item as a red check does,
and an approval stays in the herd's log, where only the herd's own landing finds it. A comment
would not do, because any worker could write one.
"""

from ratchet.board import reviews
from ratchet.board.caller import Caller
from ratchet.delivery import red_checks, upkeep
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.agents import board_sessions
from ratchet.delivery.herd.journal import ReviewerRun
from ratchet.delivery.local import landing
from ratchet.delivery.model import Change, Item, Review
from ratchet.worker.metering import HostSession


def reject(backend: Backend, item: Item, change: Change, reviewer: str, findings: str) -> None:
    """Send an item back to its worker, with the findings as feedback."""
    if backend.name == "local":
        _review_task(backend.caller, item, reviewer, "changes", findings)
        upkeep.verdict(backend, only=[item.number])
        return
    reason = "The herd's reviewer asked for changes."
    # With `may_rerun`, a person who disagrees can still approve this commit and have it merged.
    red_checks.send_back(backend, item.number, change, reason, findings, may_rerun=True)


def publish(backend: Backend, item: Item, review: ReviewerRun) -> None:
    """Tell people, once, that the reviewer found no fault. This approves nothing."""
    for record in backend.records(item.number):
        if record.kind == "reviewed" and record.data.get("reviewer") == review.reviewer:
            return
    said = f"The herd's reviewer found no fault in {review.head[:12]}.\n\n{review.text}"
    backend.record(item.number, "reviewed", said, reviewer=review.reviewer, sha=review.head)


def approve(backend: Backend, item: Item, change: Change, review: ReviewerRun) -> list[Review]:
    """Record an approval. Return it instead, for the merge, if the backend cannot hold it."""
    if backend.name != "local":
        return [as_approval(review)]
    if not any(each.author == review.reviewer for each in backend.reviews(change)):
        # The board binds an approval to the worktree's files, and the reviewer saw the commit.
        landing.require_as_submitted(backend.caller, change)
        _review_task(backend.caller, item, review.reviewer, "approve", review.text)
    return []


def as_approval(review: ReviewerRun) -> Review:
    """Return an approval as a merge reads it. It has no text, since text can accept a flag."""
    return Review(
        id=review.reviewer,
        author=review.reviewer,
        verdict="approve",
        commit=review.head,
        text="",
        at=review.started_at,
        trusted=True,
        human=False,
    )


def _review_task(herd: Caller, item: Item, reviewer: str, verdict: str, text: str) -> None:
    """Review a task as a session of the reviewer's own, which lasts only for that."""
    caller = Caller(herd.checkout, reviewer)
    board_sessions.start(caller, HostSession("herd", reviewer))
    try:
        reviews.review(caller, item.ref, verdict, text, as_owner=False)
    finally:
        board_sessions.end(caller, "reviewed")
