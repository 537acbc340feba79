"""Which items may be taken, and in what order."""

from collections.abc import Callable, Iterable

from ratchet.delivery import model
from ratchet.delivery.model import Item, State


def resting_state(item: Item, is_open: Callable[[int], bool]) -> State:
    """The state of an item that nobody holds."""
    if not model.criteria_in(item.body):
        return "draft"
    return "blocked" if any(map(is_open, item.blocked_by)) else "ready"


def ready(items: Iterable[Item]) -> list[Item]:
    return sorted((item for item in items if item.state == "ready"), key=lambda item: item.rank)
