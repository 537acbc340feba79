"""How often the lever's keep rule keeps noise, and how often it keeps a real gain. Seeded.

    python -m benchmarks.lever_noise

Every run has the default 20 iterations and 5 samples, and none stops early for being stale.
"""

import random
import sys
from collections.abc import Callable
from functools import partial

from benchmarks.harness import report
from ratchet.loops.lever import keep_rule

RUNS = 2000
SIGMA = 0.02
RULE = keep_rule.Rule()

Noise = Callable[[random.Random], float]
NOISES: dict[str, Noise] = {
    "normal": lambda dice: dice.gauss(0, SIGMA),
    "uniform": lambda dice: dice.random(),
    "skewed, as timings are": lambda dice: -dice.lognormvariate(0, 1),
    "heavy tails": lambda dice: dice.gauss(0, SIGMA * (10 if dice.random() < 0.05 else 1)),
    "accuracy on 40 cases": lambda dice: sum(dice.random() < 0.7 for _ in range(40)) / 40,
    "a coin": lambda dice: float(dice.random() < 0.5),
}
# These can give five equal samples, and so pass for steady. They are shown, and not held to 5%.
DISGUISED: dict[str, Noise] = {
    "1 in 5 is higher, the rest equal": lambda dice: float(dice.random() < 0.2),
    "1 in 10 is higher, the rest equal": lambda dice: float(dice.random() < 0.1),
}


def keeps(rule: keep_rule.Rule, noise: Callable[[], float], gain: float, attempts: int) -> bool:
    """Whether any of these candidates, each truly better by `gain`, is kept."""
    mark = keep_rule.baseline([noise() for _ in range(rule.samples)])
    for _ in range(attempts):
        verdict = rule.judge(mark, lambda: gain + noise(), noise)
        if not verdict.objection:
            return True
        mark = verdict.mark
    return False


def share(rule: keep_rule.Rule, noise: Noise, gain: float, attempts: int) -> float:
    draw = partial(noise, random.Random(1))
    return sum(keeps(rule, draw, gain, attempts) for _ in range(RUNS)) / RUNS


def main() -> int:
    rules = RULE, keep_rule.Rule(samples=1)
    false = {
        name: [share(rule, noise, 0, rule.iterations) for rule in rules]
        for name, noise in (NOISES | DISGUISED).items()
    }
    report(
        ["noise-only runs that keep anything", "default", "--samples 1"],
        [[name, *(f"{each:.1%}" for each in shares)] for name, shares in false.items()],
    )
    rules = RULE, keep_rule.Rule(samples=10)
    report(
        ["real gains kept, in standard deviations", "default", "--samples 10"],
        [
            [str(size), *(f"{share(r, NOISES['normal'], size * SIGMA, 1):.1%}" for r in rules)]
            for size in (0.5, 1, 2, 3, 4, 5)
        ],
    )
    return int(any(false[name][0] > keep_rule.FALSE_KEEP_RATE for name in NOISES))


if __name__ == "__main__":
    sys.exit(main())
