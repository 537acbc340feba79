"""Updates items' states after a blocker finishes, a reviewer gives a verdict or a check fails."""

from collections.abc import Container
from functools import partial

from ratchet.delivery import feedback, model, outcome, red_checks
from ratchet.delivery.backend import Backend, ChecksUnreadable, item_changes
from ratchet.delivery.model import Change, Item
from ratchet.delivery.outcome import ItemResult


def unblock(backend: Backend, items: list[Item] | None = None) -> list[ItemResult]:
    """Free the items whose blockers are all closed. `items` are the open ones, if just read."""
    backend.strip_closed()
    if items is None:
        items = backend.items()
    still_open = {item.number for item in items}
    waiting = [
        item
        for item in items
        if item.state == "blocked" and not item.parked and not still_open & {*item.blocked_by}
    ]
    return outcome.of_items(waiting, partial(_unblock, backend))


def _unblock(backend: Backend, item: Item) -> ItemResult | None:
    # Asked one by one, so that a blocker that does not exist is an error and not a finished one.
    state = model.resting_state(item, lambda number: backend.item(number).state != "closed")
    if state == "blocked" or not item.blocked_by:
        return None
    change = backend.latest_change(item.number)
    if change and change.status == "merged":
        return None
    reason = "Its blockers are all closed."
    if state == "draft":
        reason = "Its blockers are all closed, but it has no criteria."
    if not backend.set_state(item, state, reason):
        return None
    backend.record(item.number, "unblocked", reason)
    return ItemResult(item.number, state, reason)


def verdict(backend: Backend, *, only: Container[int] | None = None) -> list[ItemResult]:
    """Send rejected and red changes back for rework, and label those that conflict with main."""
    changes = [pair for pair in item_changes(backend) if only is None or pair[0] in only]
    rejected = outcome.of_changes(changes, partial(_send_back, backend))
    conflicts = outcome.of_changes(changes, partial(_label_conflict, backend))
    red = outcome.of_changes(changes, partial(_send_back_if_red, backend))
    return rejected + red + conflicts


def _send_back(backend: Backend, number: int, change: Change) -> ItemResult | None:
    """Send an item back, once for each rejection, because an answer needs no new commit."""
    fresh = feedback.unaddressed(backend, number, change)
    if not fresh:
        return None
    item = backend.item(number)
    if item.state != "in-review":
        return None
    reason = f"{', '.join(review.author for review in fresh)} asked for changes."
    if not backend.set_state(item, "changes-requested", reason):
        return None
    feedback.mark_addressed(backend, number, fresh, reason)
    return ItemResult(number, "changes-requested", reason)


def _send_back_if_red(backend: Backend, number: int, change: Change) -> ItemResult | None:
    if change.draft:
        return None
    try:
        red = red_checks.caused_by_change(backend, backend.red_checks(change))
    except ChecksUnreadable as error:
        return ItemResult(number, outcome.UNCHECKED, str(error))
    reason = red_checks.send_back_once(backend, number, change, red)
    if not reason:
        return None
    return ItemResult(number, "changes-requested", reason)


def _label_conflict(backend: Backend, number: int, change: Change) -> ItemResult | None:
    conflicted = backend.is_conflicted(change)
    if conflicted is None or conflicted == (model.CONFLICT in change.labels):
        return None
    backend.mark_conflict(change, conflicted)
    if conflicted:
        return ItemResult(number, "conflict", "It conflicts with main.")
    return ItemResult(number, "resolved", "It no longer conflicts with main.")
