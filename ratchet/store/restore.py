"""Put a backup or an export in the database's place, and work out what that loses."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from ratchet import home
from ratchet.errors import RatchetError
from ratchet.store import (
    backups,
    connection,
    copies,
    loose_files,
    migrate,
    remains,
    replay,
    salvage,
    transfer,
)
from ratchet.store.connection import Db, StoreError
from ratchet.store.replay import Track

SQLITE_MAGIC = b"SQLite format 3"
# The sessions of events that are in a copy, but were never in the file that it was made from.
_ADDED = (loose_files.SESSION, salvage.STAND_IN)


@dataclass
class Restored:
    """The result of a restore.

    `kept` is the file that was replaced, and `lost` has the ids of events that only it had. If
    that file cannot say where its log ended, whatever came after `last_at` may be lost too.
    """

    source: str
    kept: str | None
    skipped: list[str]
    events: int = 0
    last_at: str | None = None
    may_lack_later_events: bool = False
    lost: list[int] = field(default_factory=list)
    lost_tasks: list[str] = field(default_factory=list)


class _Unusable(RatchetError):
    """A file cannot serve as the database."""


def restore(file: str | None, track: Track) -> Restored:
    """Restore `file`, or else the newest sound backup. If that fails, nothing is changed."""
    if file and copies.is_the_database(file):
        raise RatchetError(f"{file} is the database itself. Name a backup or an export.")
    home.make_folder()
    with copies.private_file(copies.folder_of_database()) as aside:
        skipped: list[str] = []
        if file:
            _prepare(file, aside, track)
        else:
            file = _prepare_newest(aside, skipped, track)
        result = Restored(file, _swap_in(aside), skipped)
    home.take_notice()  # It would advise the restore that has just been made.
    migrate.to_head()
    with remains.read(result.kept) as old, closing(Db()) as new:
        _compare(old, new, result)
    return result


def _prepare_newest(aside: str, skipped: list[str], track: Track) -> str:
    for backup in backups.newest_first():
        try:
            _prepare(backup, aside, track)
        except _Unusable:
            skipped.append(backup)
            continue
        return backup
    raise RatchetError(
        f"There is no usable backup in {home.path(backups.FOLDER)}. "
        "Name a backup or an export: `ratchet db restore FILE`."
    )


def _prepare(file: str, aside: str, track: Track) -> None:
    """Make `aside` a sound database with the file's events."""
    os.truncate(aside, 0)
    with open(file, "rb") as source:
        start = source.peek()
        if not start or b"\0\0\0\0" in start[:16]:
            raise _Unusable(f"{file} is empty or damaged. Name another backup or export.")
        if not start.startswith(SQLITE_MAGIC) and not file.endswith(".db"):
            with closing(Db(0, aside)) as db, transfer.spooled(source, file) as spool:
                db.run("BEGIN")
                migrate.make_schema(db)
                transfer.load(db, spool, track)
                db.run("COMMIT")
            return
        with open(aside, "wb") as copy:
            shutil.copyfileobj(source, copy)
    try:
        with closing(Db(0, aside)) as db:
            db.run("PRAGMA journal_mode = DELETE")
            copies.require_sound(db)
            is_ours = db.revision() is not None
    except (sqlite3.DatabaseError, StoreError):
        is_ours = False
    if not is_ours:
        raise _Unusable(
            f"{file} is damaged, or is no backup that this version of ratchet can read. "
            "Name another backup or export."
        )


def _swap_in(aside: str) -> str | None:
    """Make `aside` the database. Returns where the one before it is kept, if there was one."""
    real = os.path.realpath(connection.path())
    kept = None
    with migrate.file_lock():
        if os.path.exists(real):
            kept = backups.new_path(backups.REPLACED)
            with _writers_kept_out():
                for ending in ("", *copies.SIDE_FILES):
                    with suppress(FileNotFoundError):
                        shutil.move(real + ending, kept + ending)
            os.utime(kept)  # Its time in the folder counts from now.
        copies.install(aside)
    return kept


@contextmanager
def _writers_kept_out() -> Iterator[None]:
    """Wait for the transactions in progress. SQLite refuses later ones on a file that has moved."""
    db = None
    try:
        with remains.ignoring_damage():
            db = Db()
            if os.path.getsize(connection.path()) > 1:  # On an empty file it would begin a journal.
                db.run("BEGIN EXCLUSIVE")
        if db and os.name == "nt":
            db.close()  # Windows moves no open file, which itself keeps the others out.
        yield
    finally:
        if db:
            db.close()


def _compare(old: remains.Remains, new: Db, result: Restored) -> None:
    unreadable = set(old.missing_ids())
    matched = set()
    for row in replay.whole_log(new, iter):
        event_id, at, _repo, _subject, _kind, session, *_ = row
        result.events += 1
        if session not in _ADDED:
            result.last_at = at
            unreadable.discard(event_id)
        before = old.get(event_id)
        # The data is not compared, since an export may spell the same data differently.
        if before and before[:-1] == row[:-1]:
            matched.add(event_id)
    only_old = [(row[0], row[3], row[4]) for row in old if row[0] not in matched]
    result.may_lack_later_events = not old.knows_end
    result.lost = sorted(unreadable | {event_id for event_id, _, _ in only_old})
    result.lost_tasks = [subject for _, subject, kind in only_old if kind == "task.created"]
