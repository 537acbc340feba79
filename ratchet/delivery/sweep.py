"""Freeing the items that nobody is working on any more."""

from collections.abc import Container
from functools import partial

from ratchet import clock
from ratchet.delivery import claims, feedback, model, outcome
from ratchet.delivery.backend import Backend
from ratchet.delivery.model import Item
from ratchet.delivery.outcome import ItemResult

STALE_HOURS = 2.0
_HOUR = 3600
# A claim takes seconds. After this long, a lock on a ready item is a dead claimant's.
_CLAIM_SECONDS = 600
_MERGED = "Its change was merged, but it stayed open. Close it, or plan what is left."


def sweep(
    backend: Backend,
    *,
    stale_hours: float = STALE_HOURS,
    grace_hours: float | None = None,
    spare: Container[int] = (),
    items: list[Item] | None = None,
) -> list[ItemResult]:
    """Return abandoned items to the queue.

    `spare` names the items whose workers the caller looks after. `items` are the open ones, if the
    caller has just read them.
    """
    grace = stale_hours if grace_hours is None else grace_hours
    if items is None:
        items = backend.items()
    items = [item for item in items if item.number not in spare]

    def free(item: Item) -> ItemResult | None:
        if not _reason(backend, item, stale_hours, grace):
            return None
        item = backend.item(item.number)  # The list is as old as the sweep is long.
        reason = _reason(backend, item, stale_hours, grace)
        if not reason:
            return None
        if reason == _MERGED:
            return _park(backend, item)
        done = claims.requeue(backend, item.number, reason=reason, swept=True)
        return ItemResult(item.number, "requeued", " ".join([reason, *done["warnings"]]))

    held = [item for item in items if item.state in model.HELD]
    locked = backend.locked([item for item in items if item.state == "ready"])
    return outcome.of_items(held, free) + outcome.of_items(locked, partial(_unlock, backend))


def _reason(backend: Backend, item: Item, stale_hours: float, grace_hours: float) -> str | None:
    """Return why the item should move, if it should."""
    if item.state in model.AT_WORK and backend.is_abandoned(item):
        return "Its session is dead."
    if item.by_hand or item.state not in model.HELD:
        return None
    if item.state == "in-review":
        return _reason_in_review(backend, item, grace_hours)
    if _was_active_since(backend, item, clock.now() - stale_hours * _HOUR):
        return None
    change = backend.latest_change(item.number)
    if item.state == "changes-requested" and change and change.status == "merged":
        return _MERGED
    return f"No claim, commit or heartbeat for {stale_hours:g} h."


def _reason_in_review(backend: Backend, item: Item, grace_hours: float) -> str | None:
    change = backend.latest_change(item.number)
    if change is None:
        return "It was in review with no change to review."
    if change.status == "merged":
        return _MERGED
    if change.status == "open":
        return None
    if not feedback.remarks(backend, change):
        return "Its change was closed without a word."
    # The item stays in review while its worker prepares a new change.
    cutoff = clock.now() - grace_hours * _HOUR
    if (change.closed_at or 0) > cutoff or _was_active_since(backend, item, cutoff):
        return None
    return f"Its change was closed with feedback, and not reworked for {grace_hours:g} h."


def _was_active_since(backend: Backend, item: Item, cutoff: float) -> bool:
    """Return whether the item has had a claim, a heartbeat, a new state or a commit since then."""
    for record in backend.records(item.number):
        if record.kind in ("claim", "heartbeat") and record.at > cutoff:
            return True
    # Entering a state counts, or rework would be stale as soon as a slow review asked for it.
    history = backend.history(item.number)
    if history and history[-1][0] > cutoff:
        return True
    committed = backend.last_commit_at(item.branch) or 0
    # A commit's date is its author's word, and one in the future would hold the item till then.
    return cutoff < committed <= clock.now() + _CLAIM_SECONDS


def _park(backend: Backend, item: Item) -> ItemResult | None:
    if not backend.set_state(item, "blocked", _MERGED):
        return None
    backend.record(item.number, "parked", _MERGED)
    return ItemResult(item.number, "blocked", _MERGED)


def _unlock(backend: Backend, item: Item) -> ItemResult | None:
    """Free a ready item's lock. A lock has no date, so one sweep notes it and a later one acts."""
    records = backend.records(item.number)
    attempt = len(model.attempts_in(records)) + 1
    noted = [r.at for r in records if r.kind == "locked" and r.data.get("attempt") == attempt]
    if not noted:
        said = "This is ready, but its lock is taken. If that lasts, the next sweep frees it."
        backend.record(item.number, "locked", said, attempt=attempt)
        return None
    if clock.now() - noted[0] < _CLAIM_SECONDS or backend.item(item.number).state != "ready":
        return None
    reason = "A claim took the lock and went no further."
    claims.record_attempt(backend, item.number, attempt, model.holder(records), None, reason, True)
    return ItemResult(item.number, "requeued", reason)
