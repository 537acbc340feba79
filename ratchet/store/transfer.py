"""The log as JSON Lines: one event a line, with its id and its time."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, NamedTuple

from sqlalchemy import func, select

from ratchet import clock, fast_startup, home, store
from ratchet.errors import RatchetError
from ratchet.files import inputs, text
from ratchet.store import alchemy, connection, loose_files, migrate, replay, schema, tasks
from ratchet.store.connection import Db, marks
from ratchet.store.replay import Track

_FIELDS = tuple(schema.events.columns.keys())
_MAX_ID = 2**53  # Beyond it JSON tools round, and the log must have room to grow.
TASK_ID = re.compile(r"T-[0-9]{1,18}")


class BadLine(Exception):
    """A line cannot be imported. The message says why."""


class Spool(NamedTuple):
    """An export whose lines have been checked, in a temporary file."""

    name: str
    file: IO[str]
    total: int


def export_log(out: IO[str], track: Track) -> int:
    """Write the events and return their number."""
    count = 0
    last = 0
    subjects_of_files = set()
    with migrate.as_it_is() as db:
        for row in replay.whole_log(db, track):
            out.write(as_line(row))
            count += 1
            last, _at, _repo, subject, kind, *_ = row
            if kind == loose_files.KIND:
                subjects_of_files.add(subject)
    for row in loose_files.as_rows(last, subjects_of_files):
        out.write(as_line(row))
        count += 1
    return count


def as_line(row: tuple[Any, ...]) -> str:
    """Return a row of the log as a line of an export. It is ASCII, which no shell can garble."""
    event = dict(zip(_FIELDS, row, strict=True))
    # What someone else inserted may not be JSON. It leaves as a string, to be mended.
    with suppress(ValueError):
        event["data"] = fast_startup.loads(event["data"])
    return fast_startup.dumps(event) + "\n"


def import_log(source: IO[bytes], name: str, track: Track) -> int:
    """Fill an empty store with all of an export, or with none. Returns the number of events."""
    with store.reading() as db:
        _require_empty(db)
    with spooled(source, name) as spool, store.writing() as db:
        _require_empty(db)
        load(db, spool, track)
    home.take_notice()  # That the store had to be started anew is no news here.
    return spool.total


@contextmanager
def spooled(source: IO[bytes], name: str) -> Iterator[Spool]:
    """Read an export to its end before any lock is taken, since a pipe can stall."""
    with tempfile.TemporaryFile("w+", encoding="ascii") as file:
        total = _spool_events(source, name, file)
        file.seek(0)
        yield Spool(name, file, total)


def load(db: Db, spool: Spool, track: Track) -> None:
    """Append an export's events in the caller's transaction."""
    for _, line in zip(track(range(spool.total)), spool.file, strict=True):
        number, event = json.loads(line)
        try:
            _append(db, event)
        except BadLine as error:
            raise _refusal(spool.name, number, error) from None


def append_line(db: Db, line: str) -> None:
    """Check one line of an export, and append its event. Raises `BadLine`."""
    _append(db, _parse(line, after=0))


def _append(db: Db, event: dict[str, Any]) -> None:
    row = [event[name] for name in _FIELDS]
    db.run(f"INSERT INTO events ({', '.join(_FIELDS)}) VALUES ({marks(row)})", row)
    _fold(db, event)


def _require_empty(db: Db) -> None:
    with alchemy.over(db) as sql:
        count = sql.scalar(select(func.count()).select_from(schema.events))
    if count:
        raise RatchetError(
            f"{connection.path()} holds {text.count(count, 'event')}, and only an empty store "
            "takes an import. To replace it, run `ratchet db restore FILE`. "
            f"To keep it: {connection.MOVE_ASIDE}"
        )


def _spool_events(source: IO[bytes], name: str, spool: IO[str]) -> int:
    """Check each line as it arrives, so that endless input is refused before it fills the disk."""
    total = last = 0
    for number, line in inputs.lines(source, name):
        try:
            event = _parse(line, after=last)
        except BadLine as error:
            raise _refusal(name, number, error) from None
        spool.write(json.dumps([number, event]) + "\n")
        last = event["id"]
        total += 1
    return total


def _refusal(name: str, number: int, error: BadLine) -> RatchetError:
    return RatchetError(
        f"{name}, line {number}: {error}. Nothing was imported. "
        "Mend that line, or make the file again with `ratchet db export`."
    )


def _parse(line: str, *, after: int) -> dict[str, Any]:
    """Check a line of an export, and return it as the columns of a row of the log."""
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        raise BadLine("it is not JSON, or is cut short") from None
    if not isinstance(event, dict):
        raise BadLine("it is not a JSON object")
    missing = [name for name in _FIELDS if name not in event]
    if missing:
        raise BadLine(f"an event needs {', '.join(missing)}")
    unknown = [name for name in event if name not in _FIELDS]
    if unknown:
        raise BadLine(f"an event has no field {unknown[0][:40]!r}")
    if type(event["id"]) is not int or not after < event["id"] < _MAX_ID:
        raise BadLine(f"id must be a whole number above {after} and below 2^53")
    for name in ("at", "repo", "subject", "kind", "session", "agent"):
        if not _is_text(event[name]) and (name, event[name]) != ("agent", None):
            raise BadLine(f"{name} must be text")
    if not _is_stamp(event["at"]):
        raise BadLine("at must be a time written as 2026-01-31T09:00:00.000Z")
    if not isinstance(event["data"], dict):
        raise BadLine("data must be a JSON object")
    return event | {"data": fast_startup.dumps(event["data"])}


def _is_text(value: object) -> bool:
    """Return whether SQLite can store the value as text. JSON allows half a surrogate pair."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def _is_stamp(value: str) -> bool:
    """Return whether a time is in the stored form. Times are compared as text, so it must be."""
    try:
        return clock.stamp(clock.parse(value)) == value
    except (ValueError, OverflowError, OSError):
        return False


def _fold(db: Db, event: dict[str, Any]) -> None:
    try:
        replay.fold_in(db, tuple(event[name] for name in _FIELDS))
    except replay.CannotReplay as error:
        raise BadLine(error.why) from None
    subject = event["subject"]
    if not TASK_ID.fullmatch(subject):
        return
    # An event of no task would become the history of whichever is given that number later.
    if not db.value("SELECT id FROM tasks WHERE id = ?", (tasks.number(subject),)):
        raise BadLine(f"no earlier line creates {subject}")
