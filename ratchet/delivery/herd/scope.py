"""For a run that is limited to certain items: which are unfinished, and why one is left out."""

from collections.abc import Collection, Mapping

from ratchet.delivery.model import Item
from ratchet.errors import RatchetError


class NothingEligible(RatchetError):
    exit_code = 3


def unfinished(scope: Collection[int], items: Mapping[int, Item], moving: set[int]) -> set[int]:
    """Return the moving items, and those of the scope that wait only for such items."""
    found = set(moving)
    waiting = [item for item in items.values() if _waits_within(scope, item)]
    while True:
        freed = {
            item.number
            for item in waiting
            if all(blocker in found or blocker not in items for blocker in item.blocked_by)
        }
        if freed <= found:
            return found
        found |= freed


def _waits_within(scope: Collection[int], item: Item) -> bool:
    if item.number not in scope or item.state != "blocked" or item.parked:
        return False
    return any(blocker in scope for blocker in item.blocked_by)


def why_not(number: int, item: Item | None) -> str:
    """Return why the herd will not work on an item that it was given."""
    if item is None:
        return f"{number} is not an open item"
    if item.state == "ready":
        return f"{item.ref} was skipped"
    reason = f"{item.ref} is {item.state or 'in no one state'}"
    if item.state in ("draft", "blocked", None):
        return reason
    return f"{reason}, and not this herd's to work on"
