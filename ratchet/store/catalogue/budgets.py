"""The events of a task's or a session's budget."""

from typing import TypedDict

from ratchet.store.catalogue.declare import kind


@kind("budget.set", "task", "session")
class BudgetLimit(TypedDict):
    """`usd` is the new limit. 0 removes it."""

    usd: float
    text: str


@kind("budget.spent", "task", "session")
class BudgetSpend(TypedDict):
    """The spend has passed 80% or 100% of the limit `usd`, or a part of it has no known price."""

    usd: float
    spent: float
    has_unpriced: bool
    text: str
