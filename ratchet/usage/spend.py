"""What agents used and what that cost. Usage, the loops and the herd all add it up this way."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ratchet.store.catalogue.loops import Spent


class Spend(NamedTuple):
    tokens: int = 0
    cost: float | None = None
    """US dollars for the part that has a price. None if no part has, which is not the same as 0."""
    has_unpriced: bool = False
    """Whether `cost` leaves out a part whose price is unknown."""

    @property
    def dollars(self) -> float:
        """Return what counts against a limit: all the cost that is known."""
        return self.cost or 0.0

    @property
    def whole_cost(self) -> float | None:
        """Return the cost, or None if it would leave a part out."""
        if self.has_unpriced:
            return None
        return self.cost

    def as_record(self) -> "Spent":
        """Return the keys that a loop's events store."""
        return {"tokens": self.tokens, "cost": self.cost}


def total(parts: Iterable[Spend]) -> Spend:
    """Add up spends. A part with no cost was not free, so the sum says that it has one."""
    tokens = 0
    costs = []
    has_unpriced = False
    for part in parts:
        tokens += part.tokens
        if part.cost is not None:
            costs.append(part.cost)
        if part.whole_cost is None:
            has_unpriced = True
    if not costs:
        return Spend(tokens, None, has_unpriced)
    return Spend(tokens, float(sum(costs)), has_unpriced)


def of_records(records: Iterable[Mapping[str, Any]]) -> Spend:
    """Add up what `as_record` stored. A record with no `cost` key is no call of an agent."""
    calls = (record for record in records if "cost" in record)
    return total(Spend(call.get("tokens") or 0, call["cost"]) for call in calls)


def of_worker(usage: Mapping[str, float]) -> Spend:
    """Return the spend in the `usage` that one of the herd's events stored."""
    tokens = usage.get("tokensIn", 0) + usage.get("tokensOut", 0)
    return Spend(int(tokens), usage.get("costUsd"))
