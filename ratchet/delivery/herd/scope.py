"""A run that was given its items."""

from collections.abc import Collection, Mapping

from ratchet.delivery.model import Item
from ratchet.errors import RatchetError


class NothingEligible(RatchetError):
    exit_code = 3


def unfinished(scope: Collection[int], items: Mapping[int, Item], moving: set[int]) -> set[int]:
    """Those that are moving, and those that wait only for others of the scope which are."""
    found = set(moving)
    waiting = [
        item
        for item in items.values()
        if item.number in scope and item.state == "blocked" and not item.parked
        if any(blocker in scope for blocker in item.blocked_by)
    ]
    while (
        freed := {
            item.number
            for item in waiting
            if all(blocker in found or blocker not in items for blocker in item.blocked_by)
        }
        - found
    ):
        found |= freed
    return found


def why_not(number: int, item: Item | None) -> str:
    if item is None:
        return f"{number} is not an open item"
    if item.state == "ready":
        return f"{item.ref} was skipped"
    held = "" if item.state in ("draft", "blocked", None) else ", and not this herd's to work on"
    return f"{item.ref} is {item.state or 'in no one state'}{held}"
