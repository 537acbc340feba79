"""Check the file, its schema, and that the projections are what the log says they are."""

import sqlite3
from contextlib import closing
from typing import Any, NamedTuple

from sqlalchemy import Connection, column, select, table

from ratchet import store
from ratchet.files import text
from ratchet.store import alchemy, connection, copies, migrate, replay
from ratchet.store.connection import Db, StoreError
from ratchet.store.replay import SchemaPart, Track

_NAMED = 5
_REBUILD = "Run `ratchet db rebuild`."


class StoreCheck(NamedTuple):
    """The result of a check. `events` were replayed, and is None if it did not get that far."""

    events: int | None
    problems: list[str]
    remedy: str


class _TableCopy(NamedTuple):
    """A table, and the copy of what it held before the replay. `columns` begins with `key`."""

    name: str
    copy: str
    key: list[str]
    columns: list[str]


def check(track: Track) -> StoreCheck:
    """Check a scratch copy of the database, so that writers wait only while that is made."""
    with store.reading():
        pass  # Upgrades an old schema, for which the fold is not written.
    # With no name SQLite makes a temporary file, which not even a kill leaves behind.
    with migrate.as_it_is() as db, closing(Db(0, "")) as copy:
        copies.copy_into(db, copy, "the temporary folder")
        try:
            return _check(copy, track)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
                return StoreCheck(None, [f"integrity: {error}"], connection.repair_advice())
            if connection.trouble(error):
                raise StoreError(
                    f"The check failed in the temporary folder: {error}. "
                    "Free some space there, or set TMPDIR."
                ) from None
            raise


def _check(db: Db, track: Track) -> StoreCheck:
    faults = db.column(f"PRAGMA integrity_check({_NAMED})")
    if faults != ["ok"]:
        return StoreCheck(
            None,
            [f"integrity: {text.one_line(fault)}" for fault in faults],
            connection.repair_advice(),
        )
    if copies.has_zeroed_event(db):
        return StoreCheck(
            None, ["integrity: part of an event is zeroed"], connection.repair_advice()
        )
    db.run("BEGIN")
    intended = replay.intended_parts()
    present = {part.name: part for part in replay.parts(db)}
    problems = []
    for part in intended:
        if part.name not in present:
            problems.append(f"{part.name}: the {part.type} is missing")
        # Only a trigger's text is ours. That of a table depends on SQLAlchemy's version.
        elif part.type == "trigger" and part != present[part.name]:
            problems.append(f"{part.name}: the trigger was changed")
    if replay.LOG not in present:
        return StoreCheck(None, problems, connection.repair_advice())
    kept = []
    for part in intended:
        if not part.is_projection or part.name not in present:
            continue
        try:
            kept += _copy_table(db, part)
        except sqlite3.OperationalError as error:
            if connection.trouble(error):
                raise
            problems.append(f"{part.name}: the table cannot be read ({error})")
    try:
        events = replay.start_over(db, intended, track)
    except replay.CannotReplay as error:
        return StoreCheck(None, [*problems, f"{replay.LOG}: {error.why}"], str(error))
    with alchemy.over(db) as sql:
        problems += filter(None, (_compare(db, sql, held) for held in kept))
    return StoreCheck(events, problems, _REBUILD)


def _copy_table(db: Db, part: SchemaPart) -> list[_TableCopy]:
    names = [part.name]
    if part.is_virtual:
        # A full-text table may store no text, and its index may disagree with what it stores.
        names.append(f"{part.name} (index)")
        db.run(f'CREATE VIRTUAL TABLE temp."{names[1]}" USING fts5vocab(main, {part.name}, row)')
    kept = []
    for name in names:
        key, columns = _layout(db, name)
        held = _TableCopy(name, f"{name} (before)", key, columns)
        listed = ", ".join(f'"{each}" AS "{each}"' for each in columns)
        db.run(f'CREATE TEMP TABLE "{held.copy}" AS SELECT {listed} FROM "{name}"')
        kept.append(held)
    return kept


def _layout(db: Db, name: str) -> tuple[list[str], list[str]]:
    """Return a table's key, and all its columns with the key first."""
    found = db.rows("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk, cid", (name,))
    key = [each for each, place in found if place]
    if not key:
        key = ["term"] if name.endswith("(index)") else ["rowid"]
    return key, key + [each for each, _ in found if each not in key]


def _compare(db: Db, sql: Connection, held: _TableCopy) -> str | None:
    if sorted(_layout(db, held.name)[1]) != sorted(held.columns):
        return f"{held.name}: the table's columns were changed"
    stored = _rows_only_in(sql, held, held.copy, held.name)
    wanted = _rows_only_in(sql, held, held.name, held.copy)
    keys = list(stored | wanted)
    if not keys:
        return None
    named = [_describe(held, key, stored.get(key), wanted.get(key)) for key in keys[:_NAMED]]
    if len(keys) > _NAMED:
        named.append("…")
    return f"{held.name}: {text.count(len(keys), 'row')} unlike a replay: {'; '.join(named)}"


def _rows_only_in(
    sql: Connection, held: _TableCopy, name: str, other: str
) -> dict[tuple[Any, ...], tuple[Any, ...]]:
    """Return the rows that one table has and another lacks, by their keys."""
    ours = select(table(name, *map(column, held.columns)))
    theirs = select(table(other, *map(column, held.columns)))
    rows = sql.execute(ours.except_(theirs))
    return {tuple(row[: len(held.key)]): tuple(row) for row in rows}


def _describe(
    held: _TableCopy,
    key: tuple[Any, ...],
    stored: tuple[Any, ...] | None,
    wanted: tuple[Any, ...] | None,
) -> str:
    row = " ".join(f"{name}={value}" for name, value in zip(held.key, key, strict=True))
    if stored is None:
        how = "is missing"
    elif wanted is None:
        how = "is not in the log"
    else:
        cells = zip(held.columns, stored, wanted, strict=True)
        how = f"differs in {', '.join(name for name, has, want in cells if has != want)}"
    return f"{text.one_line(row, 80)} {how}"
