"""Copies of the store in files of their own: private, whole or absent, and never by surprise."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from ratchet.errors import RatchetError
from ratchet.store import connection
from ratchet.store.connection import Db, StoreError


def back_up(source: Db, target: str, *, force: bool) -> int:
    """Copy the database as it is at one moment. Returns the number of events in the copy."""
    with new_file(target, force=force) as aside, closing(Db(0, aside)) as copy:
        copy_into(source, copy, target)
        # Another tool may have switched the file to WAL, and a backup must be one file.
        copy.run("PRAGMA journal_mode = DELETE")
        require_sound(copy)
        count: int = copy.value("SELECT count(*) FROM events")
        return count


def copy_into(source: Db, copy: Db, named: str) -> None:
    # The driver's backup retries a locked source for ever. Our own read gives up, and holds it.
    source.run("BEGIN")
    source.revision()
    try:
        source.driver.backup(copy.driver)
    except sqlite3.OperationalError as error:
        raise StoreError(
            f"The database could not be copied to {named}: {error}. "
            "Check the free space there, then try again."
        ) from None
    finally:
        source.driver.rollback()


def require_sound(db: Db) -> None:
    if db.value("PRAGMA quick_check") != "ok":
        raise connection.damaged()


@contextmanager
def new_file(target: str, *, force: bool) -> Iterator[str]:
    """The path of an empty file to fill. It becomes `target` once it is whole and on the disk."""
    real = os.path.realpath(target)
    _require_free(target, real, force=force)
    folder = os.path.dirname(real)
    aside = None
    try:
        descriptor, aside = tempfile.mkstemp(".tmp", ".ratchet-", folder)
        os.close(descriptor)
        yield aside
        _sync(aside, os.O_RDWR)
        if not force:  # The name may have been taken meanwhile. Not every disk has hard links.
            os.close(os.open(real, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        os.replace(aside, real)
        with suppress(OSError):  # Windows cannot open a folder.
            _sync(folder, os.O_RDONLY)
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None
    finally:
        for leftover in (aside, f"{aside}-journal") if aside else ():
            with suppress(FileNotFoundError):
                os.unlink(leftover)


def _is_the_database(file: str) -> bool:
    """Whether a path leads to the database, or to a file that SQLite keeps beside it."""
    ours = os.path.realpath(connection.path())
    if os.path.realpath(file) in (ours + ending for ending in ("", "-journal", "-wal", "-shm")):
        return True
    return os.path.exists(file) and os.path.exists(ours) and os.path.samefile(file, ours)


def _require_free(target: str, real: str, *, force: bool) -> None:
    if _is_the_database(real):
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
