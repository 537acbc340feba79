"""What the automation reports: one outcome for each item that it moved, or could not."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from ratchet.delivery.model import Change, Item
from ratchet.errors import RatchetError

SKIPPED = "skipped"
UNCHECKED = "unchecked"
"""The token may not read a change's checks. All else was done, so the command does not fail."""


class ItemResult(NamedTuple):
    issue: int
    result: str
    reason: str


def of_items(items: Iterable[Item], step: Callable[[Item], ItemResult | None]) -> list[ItemResult]:
    return _of_each((item.number, partial(step, item)) for item in items)


def of_changes(
    changes: Iterable[tuple[int, Change]], step: Callable[[int, Change], ItemResult | None]
) -> list[ItemResult]:
    return _of_each((number, partial(step, number, change)) for number, change in changes)


def _of_each(steps: Iterable[tuple[int, Callable[[], ItemResult | None]]]) -> list[ItemResult]:
    """Run each item's step. One that fails is reported as skipped, and holds up no other."""
    outcomes = []
    for number, step in steps:
        try:
            outcome = step()
            if outcome:
                outcomes.append(outcome)
        except RatchetError as error:
            outcomes.append(ItemResult(number, SKIPPED, str(error)))
    return outcomes
