"""What the automation reports: one outcome for each item that it moved, or could not."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from ratchet.errors import RatchetError

T = TypeVar("T")
SKIPPED = "skipped"


class Outcome(NamedTuple):
    issue: int
    result: str
    reason: str


def of_each(things: Iterable[tuple[int, T]], step: Callable[[T], Outcome | None]) -> list[Outcome]:
    """An item that cannot be read or written is skipped, and holds up no other."""
    outcomes = []
    for number, thing in things:
        try:
            if outcome := step(thing):
                outcomes.append(outcome)
        except RatchetError as error:
            outcomes.append(Outcome(number, SKIPPED, str(error)))
    return outcomes
