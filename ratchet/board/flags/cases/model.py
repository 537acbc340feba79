"""A test in a form that stays the same when it is reformatted, renamed or moved."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(eq=False)
class Case:
    """A test or, if it `is_support`, a helper, a fixture or a table that tests use."""

    path: str
    name: str
    is_support: bool = False
    steps: list[str] = field(default_factory=list)
    """All that it does, in order. A test may gain steps, but not lose any."""
    assertions: Counter[str] = field(default_factory=Counter)
    """Each with the conditions and handlers around it."""
    excuses: Counter[str] = field(default_factory=Counter)
    """Whatever may keep it from running to its end, such as a skip or a `return`."""
    wording: dict[str, str] = field(default_factory=dict)
    """How to show an assertion to a person."""

    def add_assertion(self, key: str, written: str) -> None:
        self.assertions[key] += 1
        self.wording[key] = written

    def has_steps_of(self, other: "Case") -> bool:
        remaining = iter(self.steps)
        return all(step in remaining for step in other.steps)

    def covers(self, other: "Case") -> bool:
        """Return whether this runs and checks all that the other did."""
        if not (other.assertions <= self.assertions and self.excuses <= other.excuses):
            return False
        return self.has_steps_of(other)
