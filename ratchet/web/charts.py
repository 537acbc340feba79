"""The scales and labels of the charts.

Positions are percentages, so that a chart fills any width while its text keeps its size.
"""

import math
from datetime import date
from typing import NamedTuple

from ratchet.usage.tokens import short
from ratchet.views.usage import RunScores, UsageAmount

_STEPS = 4


class Axis(NamedTuple):
    """A vertical axis whose ends and ticks are round numbers."""

    ticks: list[float]

    def y(self, value: float) -> float:
        """Return how far down the plot a value lies, in percent."""
        low = self.ticks[0]
        high = self.ticks[-1]
        return round(100 * (high - value) / (high - low), 2)


def axis(low: float, high: float) -> Axis:
    """Return an axis that covers these values in about four steps."""
    if math.isclose(low, high):
        high = low + (abs(low) or 1)
    least = (high - low) / _STEPS
    power = 10 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    first = math.floor(low / step)
    last = math.ceil(high / step)
    return Axis([n * step for n in range(first, last + 1)])


def score_axis(scores: RunScores) -> Axis:
    values = [scores.start, *(point.score for point in scores.points)]
    known = [value for value in values if value is not None]
    return axis(min(known), max(known))


def money(amount: UsageAmount) -> str:
    """Return `$1.20`, with `≈` for an estimate and `+` if a part has no price; or else tokens."""
    spent = amount.spend
    if spent.cost is None:
        return tokens(spent.tokens)
    text = f"${spent.cost:,.2f}"
    if 0 < spent.cost < 0.005:
        text = "<$0.01"
    if amount.is_estimate:
        text = f"≈{text}"
    if spent.has_unpriced:
        text += "+"
    return text


def tokens(number: int) -> str:
    return f"{short(number)} tokens"


def tick(value: float, *, is_priced: bool) -> str:
    if is_priced:
        return f"${value:,g}"
    return short(value)


def score(value: float) -> str:
    return f"{value:,.6g}"


def day(iso_date: str) -> str:
    """Return a date as `Jan 31`."""
    parsed = date.fromisoformat(iso_date)
    return f"{parsed:%b} {parsed.day}"
