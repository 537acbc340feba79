"""The catalogue of events: each kind's payload, its subject, and whether it is a sign of life.

To add a kind, declare it in its family's module here, and run `python -m scripts.events`. That
writes the table that hooks load (`store/kinds.py`), the types by which mypy checks every writer
and reader (`store/kinds.pyi`), and the table in docs/database.md.

Stored events are never rewritten. So a key that is added to a released kind must be `NotRequired`,
and a released kind's `alive` must not change, or old databases would differ from their replay.

No payload may contain `Any`: mypy would then take the items of `reversed(events)` for `Any` too.

This package imports `typing`. A module that a hook loads may import it only under TYPE_CHECKING.
"""

import msgspec

from ratchet.store import events
from ratchet.store.catalogue import (
    board,
    budgets,
    delivery,
    evidence,
    files,
    herd,
    loops,
    repos,
    sessions,
    usage,
)
from ratchet.store.catalogue.declare import KINDS, Kind

__all__ = [
    "KINDS",
    "Kind",
    "board",
    "budgets",
    "delivery",
    "evidence",
    "files",
    "herd",
    "loops",
    "problem",
    "repos",
    "sessions",
    "usage",
]


def problem(kind: str, subject: str, data: object) -> str | None:
    """Return what is wrong with an event, or None if it is as the catalogue declares it.

    A later version may have written it, so an unknown kind and an extra key are both fine.
    """
    declared = KINDS.get(kind)
    if declared is None:
        return None
    if events.subject_type(subject) not in declared.subjects:
        return f"{subject[:40]!r} cannot be the subject of a {kind}"
    for shape in (declared.common, declared.payload):
        if shape is None:
            continue
        try:
            msgspec.convert(data, shape)
        except (msgspec.ValidationError, UnicodeError) as error:
            return f"the data of this {kind} does not fit ({error})"
    return None
