"""Copies the database to a file that only the user can read, and never leaves half a copy."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from ratchet.errors import RatchetError
from ratchet.store import connection, loose_files
from ratchet.store.connection import Db, StoreError

# What SQLite keeps beside a database.
SIDE_FILES = ("-journal", "-wal", "-shm")
_PAGES_A_STEP = 1024
_MAX_RESTARTS = 20


class _TooManyWrites(Exception):
    """Writers keep a copy in steps from finishing."""


def back_up(source: Db, target: str, *, force: bool) -> int:
    """Copy the database as it is at one moment. Returns the number of events in the copy."""
    with new_file(target, force=force) as aside, closing(Db(0, aside)) as copy:
        copy.run("PRAGMA synchronous = OFF")  # `new_file` syncs it, when no writer is waiting.
        copy_into(source, copy, target)
        # Another tool may have switched the file to WAL, and a backup must be one file.
        copy.run("PRAGMA journal_mode = DELETE")
        require_sound(copy)
        loose_files.add_to(copy)
        count: int = copy.value("SELECT count(*) FROM events")
        return count


def copy_into(source: Db, copy: Db, named: str) -> None:
    """Copy in short steps if writers allow that, and otherwise in one, for which they wait."""
    source.revision()
    try:
        if not _copy_in_steps(source, copy):
            # The driver retries a locked source for ever. Our own read gives up, and holds it.
            source.run("BEGIN")
            source.revision()
            source.driver.backup(copy.driver)
    except sqlite3.OperationalError as error:
        if connection.primary_code(error) == "BUSY":
            raise
        raise StoreError(
            f"The database could not be copied to {named}: {error}. "
            "Check the free space there, then try again."
        ) from None
    finally:
        source.driver.rollback()


def _copy_in_steps(source: Db, copy: Db) -> bool:
    """Return whether the copy finished. SQLite starts again after each write between two steps."""
    restarts = 0
    pages_left = float("inf")

    def after_step(status: int, remaining: int, total: int) -> None:
        nonlocal restarts, pages_left
        if status == sqlite3.SQLITE_DONE:
            return
        if remaining >= pages_left:
            restarts += 1
        pages_left = remaining
        if status == sqlite3.SQLITE_BUSY or restarts > _MAX_RESTARTS:
            raise _TooManyWrites
        time.sleep(0.002)  # A writer that is waiting takes its turn.

    try:
        source.driver.backup(copy.driver, pages=_PAGES_A_STEP, progress=after_step)
    except _TooManyWrites:
        return False
    return True


def require_sound(db: Db) -> None:
    if db.value("PRAGMA quick_check") != "ok":
        raise connection.damaged()
    if has_zeroed_event(db):
        raise connection.damaged()


def has_zeroed_event(db: Db) -> bool:
    """Return whether a long event's last page is zeroed, which SQLite's own checks do not see."""
    if not db.value("SELECT 1 FROM sqlite_master WHERE name = 'events'"):
        return False
    return bool(db.value("SELECT 1 FROM events WHERE instr(CAST(data AS BLOB), x'00') LIMIT 1"))


@contextmanager
def new_file(target: str, *, force: bool) -> Iterator[str]:
    """Yield an empty file to fill. It becomes `target` once it is whole and on the disk."""
    real = os.path.realpath(target)
    _require_free(target, real, force=force)
    try:
        with private_file(os.path.dirname(real)) as aside:
            yield aside
            _sync(aside, os.O_RDWR)
            if not force:  # The name may have been taken meanwhile. Not every disk has hard links.
                os.close(os.open(real, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
            _rename(aside, real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None


@contextmanager
def private_file(folder: str) -> Iterator[str]:
    """Yield an empty file that only the user can read. It is removed unless it was renamed."""
    descriptor, aside = tempfile.mkstemp(".tmp", ".ratchet-", folder)
    os.close(descriptor)
    try:
        yield aside
    finally:
        for leftover in (aside, f"{aside}-journal"):
            with suppress(FileNotFoundError):
                os.unlink(leftover)


def folder_of_database() -> str:
    """Return the folder that really holds the database, whose name may be a link."""
    return os.path.dirname(os.path.realpath(connection.path()))


def install(file: str) -> None:
    """Make a whole file the database, which must be missing."""
    real = os.path.realpath(connection.path())
    for ending in SIDE_FILES:  # SQLite would play an earlier file's journal into this one.
        with suppress(FileNotFoundError):
            os.unlink(real + ending)
    _sync(file, os.O_RDWR)
    _rename(file, real)


def _rename(old: str, new: str) -> None:
    os.replace(old, new)
    with suppress(OSError):  # Windows cannot open a folder.
        _sync(os.path.dirname(new), os.O_RDONLY)


def is_the_database(file: str) -> bool:
    """Return whether a path leads to the database, or to a file that SQLite keeps beside it."""
    ours = os.path.realpath(connection.path())
    if os.path.realpath(file) in (ours + ending for ending in ("", *SIDE_FILES)):
        return True
    return os.path.exists(file) and os.path.exists(ours) and os.path.samefile(file, ours)


def _require_free(target: str, real: str, *, force: bool) -> None:
    if is_the_database(real):
        raise RatchetError(f"{target} is the database itself. Name another file.")
    if target.endswith(("/", os.sep)) or (os.path.exists(real) and not os.path.isfile(real)):
        raise RatchetError(f"{target} is not a regular file. Name a file to create.")
    if os.path.exists(real) and not force:
        raise RatchetError(f"{target} exists. Name another file, or pass --force to replace it.")


def _sync(path: str, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
