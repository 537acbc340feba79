"""How a kind of event is declared: `@kind` on the TypedDict of its payload."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

# What an event can be about. `events.subject_type` tells them apart.
Subject = Literal[
    "task", "session", "evidence", "loops", "run", "herd", "file", "repo", "transcript"
]

_Payload = TypeVar("_Payload", bound=type)


class Kind(NamedTuple):
    """One kind of event. Its data holds the keys of `payload` and those of `common`."""

    name: str
    subjects: tuple[Subject, ...]
    alive: bool
    """Whether it shows that the session that wrote it is alive."""
    payload: type
    common: type | None
    """The keys that its whole family has, which the family's writer fills in."""


KINDS: dict[str, Kind] = {}


def kind(
    name: str, *subjects: Subject, alive: bool = False, common: type | None = None
) -> Callable[[_Payload], _Payload]:
    """Declare a kind of event whose payload is the decorated class."""

    def declare(payload: _Payload) -> _Payload:
        if name in KINDS:
            raise ValueError(f"{name} is declared twice")
        KINDS[name] = Kind(name, subjects, alive, payload, common)
        return payload

    return declare
