"""A step that an install is about to take. Planning comes first, so a refusal changes nothing."""

from collections.abc import Callable
from typing import Literal, NamedTuple

_PAST = {"write": "wrote", "save": "saved", "remove": "removed", "skip": "skipped"}


class SetupChange(NamedTuple):
    verb: Literal["write", "save", "remove", "skip"]
    what: str
    make: Callable[[], object]

    @property
    def planned(self) -> str:
        return f"would {self.verb} {self.what}"

    @property
    def made(self) -> str:
        return f"{_PAST[self.verb]} {self.what}"
