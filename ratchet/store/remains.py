"""The events that can still be read in a database file, whatever state it is in."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from ratchet.store import connection, pages
from ratchet.store.connection import Db

_RANGES_SHOWN = 20


class Remains:
    """The events found in a file. They are in the table `events` of the scratch database `db`.

    `last_id` is the newest id that the file is known to have given out. Unless `knows_end`, there
    may have been later ones. `is_whole` means that the log itself is undamaged.
    """

    def __init__(self, db: Db) -> None:
        self.db = db
        self.last_id = 0
        self.knows_end = False
        self.is_whole = False

    def add(self, row: tuple[Any, ...]) -> None:
        self.db.run("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.last_id = max(self.last_id, row[0])

    def get(self, event_id: int) -> tuple[Any, ...] | None:
        found = self.db.rows("SELECT * FROM events WHERE id = ?", (event_id,))
        return found[0] if found else None

    def count(self) -> int:
        return int(self.db.value("SELECT count(*) FROM events"))

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self.db.driver.execute("SELECT * FROM events ORDER BY id")

    def missing_ids(self) -> list[int]:
        """Return the ids of the events that cannot be read."""
        if self.is_whole:
            return []  # An imported log may have gaps of its own.
        present = set(self.db.column("SELECT id FROM events"))
        return [each for each in range(1, self.last_id + 1) if each not in present]


@contextmanager
def read(file: str | None) -> Iterator[Remains]:
    """Yield what is left of a file's log. With no file, nothing is."""
    with closing(Db(0, "")) as scratch:
        scratch.run("BEGIN")
        scratch.run(
            "CREATE TABLE events "
            "(id INTEGER PRIMARY KEY, at, repo, subject, kind, session, agent, data)"
        )
        remains = Remains(scratch)
        if file and os.path.exists(file):
            with tempfile.TemporaryDirectory() as folder:
                snapshot = os.path.join(folder, "snapshot")
                stored = _copy_bytes(file, snapshot)
                _scan(snapshot, remains)
            remains.is_whole = remains.count() == stored
            remains.knows_end = remains.knows_end or remains.is_whole
        yield remains


def ranges(ids: Iterable[int]) -> list[list[int]]:
    """Return ids as the first and the last of each unbroken run."""
    runs: list[list[int]] = []
    for each in sorted(ids):
        if runs and runs[-1][1] == each - 1:
            runs[-1][1] = each
        else:
            runs.append([each, each])
    return runs


def describe(ids: Iterable[int]) -> str:
    """Return ids as text, such as `4-9, 12`."""
    words = []
    for first, last in ranges(ids):
        if first == last:
            words.append(str(first))
        else:
            words.append(f"{first}-{last}")
    if len(words) > _RANGES_SHOWN:
        words[_RANGES_SHOWN:] = ["and more"]
    return ", ".join(words)


def _copy_bytes(file: str, target: str) -> int | None:
    """Copy the file while no one writes. Returns its number of events, if SQLite can count them."""
    stored: int | None = None
    # To close the file drops this process's locks on it, so it is closed last.
    with open(file, "rb") as source, open(target, "wb") as copy:
        db = None
        try:
            with ignoring_damage():
                db = Db(file=file)
                db.run("PRAGMA wal_checkpoint")  # Another tool may have switched it to WAL.
                db.run("BEGIN")
                stored = int(db.value("SELECT count(*) FROM events NOT INDEXED"))
            shutil.copyfileobj(source, copy)
        finally:
            if db:
                with suppress(sqlite3.Error):
                    db.close()
    return stored


@contextmanager
def ignoring_damage() -> Iterator[None]:
    """Ignore the errors of a damaged file, but still raise if it is locked."""
    try:
        yield
    except sqlite3.Error as error:
        if connection.primary_code(error) == "BUSY":
            raise connection.translated(error) from None


def _scan(file: str, remains: Remains) -> None:
    for rowid, values in pages.rows(file):
        match values:
            case [None, str(), str(), str(), str(), str(), str() | None, str() as data]:
                # JSON has no NUL, so one is a zeroed page in the middle of a long event.
                if "\0" not in data and rowid > 0:
                    remains.add((rowid, *values[1:]))
            case ["events", int() as last_id]:  # The log's row in sqlite_sequence.
                remains.last_id = max(remains.last_id, last_id)
                remains.knows_end = True
