"""Amounts of tokens, and what they cost."""

from collections.abc import Iterable, Mapping
from typing import Self

import msgspec

KINDS = ("input", "cache_write", "cache_read", "output")

# Prices per million tokens, by the prefix of a model's name.
Weights = Mapping[str, Mapping[str, float]]


class Tokens(msgspec.Struct, gc=False, array_like=True):
    """Counts of tokens by kind. The log stores them by position, so keep their order."""

    input: int = 0
    cache_write: int = 0
    cache_read: int = 0
    output: int = 0
    cache_write_1h: int = 0  # A part of `cache_write`.

    @property
    def total(self) -> int:
        return self.input + self.cache_write + self.cache_read + self.output

    @property
    def sent(self) -> int:
        """Return the tokens that went to the model, cached or not."""
        return self.total - self.output

    @classmethod
    def sum(cls, parts: Iterable[Self]) -> Self:
        whole = cls()
        for part in parts:
            whole.add(part)
        return whole

    def add(self, other: Self) -> None:
        self.input += other.input
        self.cache_write += other.cache_write
        self.cache_read += other.cache_read
        self.output += other.output
        self.cache_write_1h += other.cache_write_1h

    def less(self, earlier: "Tokens") -> "Tokens":
        """Return how far each kind has risen since an earlier running total."""
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(earlier), strict=True)
        return Tokens(*(max(0, now - then) for now, then in pairs))

    def as_json(self) -> dict[str, int]:
        return {kind: getattr(self, kind) for kind in KINDS}


def cost(model: str, tokens: Tokens, weights: Weights) -> float | None:
    """Return the cost by the user's weights, or None if the model has none."""
    prefix = max(filter(model.startswith, weights), key=len, default=None)
    if prefix is None:
        return None
    price = weights[prefix]
    return (
        tokens.input * price["input"]
        + (tokens.cache_write - tokens.cache_write_1h) * price["cache_write"]
        + tokens.cache_write_1h * price.get("cache_write_1h", 2 * price["input"])
        + tokens.cache_read * price["cache_read"]
        + tokens.output * price["output"]
    ) / 1e6


def short(number: float) -> str:
    """Format a number briefly, as `950`, `1.2k` or `2.5M`."""
    if number < 999.5:
        return f"{number:.0f}"
    for unit in "kMB":
        number /= 1000
        if number < 999.95 or unit == "B":
            break
    return f"{number:.1f}{unit}"
