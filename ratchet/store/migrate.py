"""Create the database, or bring it to the newest revision: atomically, and after a backup."""

import os
import sqlite3
from contextlib import closing
from typing import NamedTuple

from ratchet import clock, home, lock, runtime
from ratchet.store import connection
from ratchet.store.connection import Db, NeedsRuntime, StoreError

_WAIT_SECONDS = 30


class Migration(NamedTuple):
    """`before` is None for a database that was just created."""

    before: str | None
    after: str
    backup: str | None = None


def to_head() -> Migration:
    try:
        # SQLite's lock alone would be safe. This one spares all but the first of many starters
        # the import of Alembic. It is a file of its own: closing the database drops SQLite's locks.
        lock_file = os.path.join(home.make_folder(), "migrate.lock")
        with lock.held(lock_file, wait=_WAIT_SECONDS, doing="upgrading the database"):
            if _stored_revision() == connection.HEAD:
                return Migration(connection.HEAD, connection.HEAD)
            return _upgrade()
    except sqlite3.Error as error:
        raise connection.translated(error) from None
    except OSError as error:
        where = error.filename or home.path()
        raise StoreError(
            f"{where}: {error.strerror}. Fix that, or point RATCHET_HOME at another folder."
        ) from None


def _stored_revision() -> str | None:
    if not os.path.exists(connection.path()):
        return None
    with closing(Db()) as db:
        db.run("BEGIN")
        return db.revision()


def _upgrade() -> Migration:
    if not runtime.activate():
        raise NeedsRuntime("Its dependencies are not installed yet. Run `ratchet db migrate`.")
    from ratchet.store import revisions

    with closing(Db()) as db, revisions.locked(db) as locked:
        before = db.revision()
        if before == connection.HEAD:
            return Migration(before, before)
        backup = _back_up(db, before) if before else None
        db.run(f"PRAGMA application_id = {connection.APPLICATION_ID}")
        revisions.apply(locked)
        if db.revision() != connection.HEAD:
            raise StoreError("The migrations are incomplete. Install ratchet again.")
    return Migration(before, connection.HEAD, backup)


def _back_up(db: Db, revision: str) -> str:
    """Copy the database while `db` holds the write lock, so that the copy misses nothing."""
    if db.value("PRAGMA quick_check") != "ok":
        raise connection.damaged()
    when = clock.stamp().replace(":", "").replace("-", "")
    target = os.path.join(home.make_folder("backups"), f"{when}-schema-{revision}.db")
    aside = f"{target}.tmp"
    try:
        # SQLite copies nothing from a connection that is writing, so a second one reads.
        with closing(Db()) as source, closing(sqlite3.connect(aside)) as copy:
            source.driver.backup(copy)
        os.replace(aside, target)
    finally:
        if os.path.exists(aside):
            os.unlink(aside)
    return target
