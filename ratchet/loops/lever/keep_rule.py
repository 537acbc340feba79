"""Decides whether a candidate is really better, with scores from the functions it is given."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import mean, stdev

Score = Callable[[], float]

FALSE_KEEP_RATE = 0.05
"""The accepted chance that a run keeps noise. Its iterations share it equally."""


@dataclass(frozen=True)
class Mark:
    """The score to beat, and whether the scorer was ever seen to disagree with itself."""

    watermark: float
    noisy: bool


@dataclass(frozen=True)
class KeepDecision:
    objection: str | None
    """None for a keep."""
    before: float
    after: float
    mark: Mark
    samples: Sequence[float]
    incumbent_samples: Sequence[float] = ()


def gain(before: float, after: float, *, lower_is_better: bool) -> float:
    """Return by how much a score got better. A loss is negative."""
    return before - after if lower_is_better else after - before


def baseline(samples: Sequence[float]) -> Mark:
    return Mark(mean(samples), noisy=len(set(samples)) > 1)


@dataclass(frozen=True)
class Rule:
    iterations: int = 20
    samples: int = 5
    min_delta: float = 0.001
    lower_is_better: bool = False

    def gain(self, before: float, after: float) -> float:
        return gain(before, after, lower_is_better=self.lower_is_better)

    def judge(self, mark: Mark, candidate: Score, incumbent: Score) -> KeepDecision:
        """Decide on a candidate. A noisy scorer is sampled again for both versions."""
        first = candidate()
        objection = self._too_small(self.gain(mark.watermark, first))
        if objection:
            return KeepDecision(objection, mark.watermark, first, mark, [first])
        if self.samples == 1:
            return KeepDecision(None, mark.watermark, first, Mark(first, mark.noisy), [first])
        if not mark.noisy and candidate() == first:
            return KeepDecision(None, mark.watermark, first, Mark(first, False), [first, first])
        return self._confirm(candidate, incumbent)

    def _confirm(self, candidate: Score, incumbent: Score) -> KeepDecision:
        # The screening score was picked for being good, so it is no sample. Taking turns spreads
        # any drift over both sides.
        new, old = zip(*[(candidate(), incumbent()) for _ in range(self.samples)], strict=True)
        before = mean(old)
        after = mean(new)
        objection = self._too_small(self.gain(before, after))
        # Both tests ask whether the first side is the higher one.
        high, low = (old, new) if self.lower_is_better else (new, old)
        t = t_statistic(high, low)
        needed = t_threshold(self.samples, self.iterations)
        if not objection and t <= needed:
            objection = f"the gain may be noise (t = {t:.2f}, needs over {needed:.2f})"
        if not objection and _is_a_likely_split(high, low, FALSE_KEEP_RATE / self.iterations):
            objection = "the gain may be noise (the scores take only two values, and overlap)"
        watermark = before if objection else after
        mark = Mark(watermark, noisy=True)
        return KeepDecision(objection, before, after, mark, new, old)

    def _too_small(self, gained: float) -> str | None:
        # In floating point, 0.813 - 0.812 is a hair under 0.001.
        if gained >= self.min_delta or math.isclose(gained, self.min_delta, rel_tol=1e-6):
            return None
        if gained <= 0:
            return "no gain"
        return f"the gain is under --min-delta {self.min_delta:g}"


def _is_a_likely_split(new: Sequence[float], old: Sequence[float], rate: float) -> bool:
    """Return whether chance explains the gain in pass-or-fail scores, by Fisher's exact test.

    Such scores fool the t-test four times as often. A clean split always counts as a gain,
    because five samples a side could never reach the rate.
    """
    values = {*new, *old}
    size = len(new)
    if len(values) != 2 or min(new) > max(old):
        return False
    ours = new.count(max(values))
    theirs = old.count(max(values))
    highs = ours + theirs
    ways = sum(math.comb(size, highs - k) * math.comb(size, k) for k in range(theirs + 1))
    return ways / math.comb(2 * size, highs) > rate


def t_statistic(new: Sequence[float], old: Sequence[float]) -> float:
    """Return the pooled two-sample t, for two samples of the same size."""
    rise = mean(new) - mean(old)
    error = math.hypot(stdev(new), stdev(old)) / math.sqrt(len(new))
    if error:
        return rise / error
    if rise:
        return math.copysign(math.inf, rise)
    return 0.0


@cache
def t_threshold(samples: int, iterations: int) -> float:
    """Return the t that chance exceeds, one-sided, at a rate of FALSE_KEEP_RATE / iterations."""
    freedom = 2 * samples - 2
    low = 0.0
    high = math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        if _tail(angle, freedom) > FALSE_KEEP_RATE / iterations:
            low = angle
        else:
            high = angle
    return math.sqrt(freedom) * math.tan(high)


def _tail(angle: float, freedom: int) -> float:
    """Return P(T > sqrt(freedom) * tan(angle)), a finite series when `freedom` is even."""
    term = total = 1.0
    for k in range(2, freedom, 2):
        term *= (k - 1) / k * math.cos(angle) ** 2
        total += term
    return (1 - math.sin(angle) * total) / 2
