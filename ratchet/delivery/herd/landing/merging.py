"""Landing one change that the herd's reviewer approved. `background.py` runs this in a process."""

from ratchet.board import approval
from ratchet.delivery import feedback, flags, merge
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.review import verdicts
from ratchet.delivery.model import Change, Item
from ratchet.delivery.outcome import ItemResult

HELD = "held"
"""The result for a change that only a person may let through."""


def land(backend: Backend, number: int) -> ItemResult:
    """Merge an item's change as `deliver merge` does, unless it needs a person."""
    journal = HerdJournal(backend.caller, on_demand=True)
    journal.load([number])
    review = journal.tracks[number].review
    item = backend.item(number)
    change = backend.latest_change(number)
    if change is None or change.status != "open" or item.state != "in-review":
        return ItemResult(number, "waiting", "Its change is no longer in review.")
    if not (
        review and review.verdict == "approve" and review_applies(backend, change, review.head)
    ):
        return ItemResult(number, "waiting", "It has changed since it was reviewed.")
    reason = why_held(backend, item, change)
    if reason:
        verdicts.publish(backend, item, review)
        return ItemResult(number, HELD, reason)
    if backend.name != "local":
        verdicts.publish(backend, item, review)
    approvals = verdicts.approve(backend, item, change, review)
    return merge.merge_one(backend, number, change, also_approved=approvals)


def review_applies(backend: Backend, change: Change, head: str) -> bool:
    """Return whether a review of `head` is one of this change. An update from main leaves it so."""
    return head == change.head or head in backend.earlier_heads(change)


def why_held(backend: Backend, item: Item, change: Change) -> str | None:
    """Return why a change needs a person. Flags hold it whether or not `[review] strict` is set."""
    labels = {*item.labels, *change.labels}
    if not approval.is_enough(labels, by_person=False):
        return "It is of high risk, so a person must approve it and merge it."
    # On the board the latest verdict stands, and an agent's must not overrule a person's.
    for review in feedback.rejections(backend, change):
        if review.human and review.commit == change.head:
            return "A person asked for changes to this very commit, and has not approved it since."
    return flags.why_unaccepted(backend, item, change)
