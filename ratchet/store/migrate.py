"""Create the database, or bring it to the newest revision: atomically, and after a backup."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import NamedTuple

from ratchet import clock, home, runtime
from ratchet.files import lock
from ratchet.store import backups, connection, copies
from ratchet.store.connection import Db, NeedsRuntime, StoreError

_WAIT_SECONDS = 30


class Migration(NamedTuple):
    """The result of an upgrade. `before` is None for a database that was just created."""

    before: str | None
    after: str
    backup: str | None = None


def to_head() -> Migration:
    """Bring the database to the newest revision under a lock, and return both revisions."""
    try:
        # SQLite's lock alone would be safe. This one spares all but the first of many starters
        # the import of Alembic. It is a file of its own: closing the database drops SQLite's locks.
        with file_lock():
            if _stored_revision() == connection.HEAD:
                return Migration(connection.HEAD, connection.HEAD)
            return _upgrade()
    except sqlite3.Error as error:
        raise connection.translated(error) from None
    except OSError as error:
        where = error.filename or home.path()
        message = f"{where}: {error.strerror}. Fix that, or point RATCHET_HOME at another folder."
        if home.is_refusal(error):
            message += f" {home.sandbox_advice()}"
        raise StoreError(message) from None


def file_lock() -> AbstractContextManager[None]:
    """Keep out every other process that would create, upgrade or replace the file."""
    lock_file = os.path.join(home.make_folder(), "migrate.lock")
    return lock.held(lock_file, wait=_WAIT_SECONDS, doing="upgrading the database")


def make_schema(db: Db) -> None:
    """Give a blank file its tables, in the caller's transaction."""
    db.run(f"PRAGMA application_id = {connection.APPLICATION_ID}")
    _apply(db)


@contextmanager
def as_it_is() -> Iterator[Db]:
    """Yield the database at whatever known revision it has, in no transaction, for copying."""
    try:
        if _stored_revision() is None:
            to_head()
        with closing(Db()) as db:
            yield db
    except sqlite3.Error as error:
        raise connection.translated(error) from None


def _stored_revision() -> str | None:
    if not os.path.exists(connection.path()):
        return None
    with closing(Db()) as db:
        db.run("BEGIN")
        revision = db.revision()
    # SQLite takes a file of one byte or none for a new database. Ours are never that short.
    if os.path.getsize(connection.path()) <= 1:
        raise StoreError(f"{connection.path()} was cut to nothing. {backups.restore_advice()}")
    return revision


def _upgrade() -> Migration:
    if not runtime.activate():
        raise NeedsRuntime(
            "Ratchet's dependencies are not installed yet. Run `ratchet db migrate`."
        )
    if not os.path.exists(connection.path()):
        return _create()
    with closing(Db()) as db:
        db.run("BEGIN IMMEDIATE")
        before = db.revision()
        if before == connection.HEAD:
            return Migration(before, before)
        backup = None
        if before:
            backup = _back_up(before)
        try:
            make_schema(db)
        except Exception as error:
            if backup:  # Every session start tries again, and would leave one more copy.
                os.unlink(backup)
            if isinstance(error, StoreError) or connection.trouble(error):
                raise
            raise StoreError(
                f"The upgrade to schema {connection.HEAD} failed, and changed nothing: {error!r}. "
                "Report that, and use the ratchet that you had before."
            ) from error
        db.run("COMMIT")
    return Migration(before, connection.HEAD, backup)


def _apply(db: Db) -> None:
    from ratchet.store import revisions

    guards = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'events'"
    before = set(db.column(guards))
    revisions.apply(db)
    if db.revision() != connection.HEAD:
        raise StoreError("The migrations are incomplete. Install ratchet again.")
    # Alembic's batch mode rebuilds a table without its triggers, and says nothing.
    lost = before - set(db.column(guards))
    if lost:
        raise LookupError(f"it dropped {', '.join(sorted(lost))}")


def _create() -> Migration:
    """Build the file aside, so that an empty file in its place is always a sign of damage."""
    with copies.private_file(copies.folder_of_database()) as aside:
        with closing(Db(0, aside)) as db:
            db.run("BEGIN IMMEDIATE")
            make_schema(db)
            db.run("COMMIT")
        backups.note_new_start()
        copies.install(aside)
    return Migration(None, connection.HEAD)


def _back_up(revision: str) -> str:
    """Copy the database while the caller holds the write lock, so that the copy misses nothing."""
    when = clock.stamp().replace(":", "").replace("-", "")
    target = os.path.join(home.make_folder("backups"), f"{when}-schema-{revision}.db")
    # SQLite copies nothing from a connection that is writing, so a second one reads.
    with closing(Db()) as source:
        copies.back_up(source, target, force=True)
    return target
