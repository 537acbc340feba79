"""Read the whole log, and make the projections from it anew."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from sqlalchemy import func, select

from ratchet import store
from ratchet.store import alchemy, catalogue, connection, copies, fold, revisions, schema
from ratchet.store.connection import Db, StoreError
from ratchet.store.events import from_row

# Wraps the steps of a long job, so that a face can show how far it has come.
Track = Callable[[range], Iterable[int]]

LOG = schema.events.name
_BATCH = 500
_FTS_SHADOWS = ("data", "idx", "content", "docsize", "config")


class SchemaPart(NamedTuple):
    """A table, an index, a view or a trigger."""

    type: str
    name: str
    sql: str

    @property
    def is_virtual(self) -> bool:
        return self.sql.upper().startswith("CREATE VIRTUAL")

    @property
    def is_projection(self) -> bool:
        return self.type == "table" and self.name != LOG


class CannotReplay(StoreError):
    """The fold cannot take an event. Ratchet did not write it."""

    def __init__(self, event: int, why: str) -> None:
        super().__init__(
            f"Event {event} cannot be replayed: {why}. Run `ratchet db export`, mend that line, "
            "and import the file into an empty store."
        )
        self.why = why


def rebuild(track: Track) -> int:
    """Replace the projections with a replay, in one transaction. Returns the number of events.

    It takes every event that the fold can: release 0.1.0 imported some that the catalogue refuses.
    """
    intended = intended_parts()
    with store.writing() as db:
        copies.require_sound(db)
        return start_over(db, intended, track, strict=False)


def start_over(db: Db, intended: list[SchemaPart], track: Track, *, strict: bool = True) -> int:
    """Make all but the log anew. Dropping, unlike emptying, also mends a table's definition."""
    if LOG not in (part.name for part in parts(db)):
        raise connection.damaged()
    remade = [part for part in intended if part.name != LOG]
    for part in reversed(remade):
        db.run(f'DROP {part.type} IF EXISTS "{part.name}"')
    for part in remade:
        db.run(part.sql)
    count = 0
    for row in whole_log(db, track):
        fold_in(db, row, strict=strict)
        count += 1
    return count


def fold_in(db: Db, row: tuple[Any, ...], *, strict: bool = True) -> None:
    """Fold an event that may not be as ratchet wrote it. `strict` also asks the catalogue."""
    try:
        event = from_row(row)
        fold.apply(db, event)
    except KeyError as error:
        raise CannotReplay(row[0], f"the data of this {row[4]} lacks {error}") from None
    except (
        AttributeError,
        LookupError,
        OverflowError,
        TypeError,
        ValueError,
        sqlite3.Error,
    ) as error:
        if connection.trouble(error):
            raise
        raise CannotReplay(row[0], f"this {row[4]} does not fit ({error})") from None
    if not strict:
        return
    problem = catalogue.problem(event.kind, event.subject, event.data)
    if problem:
        raise CannotReplay(event.id, problem)


def whole_log(db: Db, track: Track) -> Iterator[tuple[Any, ...]]:
    """Yield the events that there are now, oldest first.

    The log only grows, so batches read one by one add up to a single moment. Between them no lock
    is held, unless by the caller: a slow consumer keeps no writer waiting.
    """
    log = schema.events
    with alchemy.over(db) as sql:
        count, last = sql.execute(select(func.count(), func.max(log.c.id))).one()
        reached = 0
        for _ in track(range(0, count, _BATCH)):
            batch = select(log).where(log.c.id > reached, log.c.id <= last)
            for row in sql.execute(batch.order_by(log.c.id).limit(_BATCH)).all():
                reached = row.id
                yield tuple(row)


def intended_parts() -> list[SchemaPart]:
    """Return the parts that the migrations create, so that no list of them has to be kept."""
    with closing(Db(0, ":memory:")) as blank:
        revisions.apply(blank)
        return parts(blank)


def parts(db: Db) -> list[SchemaPart]:
    """Return the schema, tables first, without what SQLite, FTS5 and Alembic keep there."""
    found = [
        SchemaPart(*row)
        for row in db.rows(
            "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL "
            "AND name NOT GLOB 'sqlite_*' AND tbl_name != 'alembic_version' "
            "ORDER BY type != 'table', rowid"
        )
    ]
    shadows = {f"{part.name}_{end}" for part in found if part.is_virtual for end in _FTS_SHADOWS}
    return [part for part in found if part.name not in shadows]
