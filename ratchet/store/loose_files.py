"""Attachments that earlier releases kept as files in `levers/`, and not in the log.

They join every backup and export as events, in the form that `attachments.py` writes.
"""

import base64
import hashlib
import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from ratchet import clock, fast_startup, home
from ratchet.store.connection import Db

FOLDER = "levers"
KIND = "file.stored"
# The session of an event that stands for a loose file.
SESSION = "loose-file"
# The same content may be cited in any repo.
NO_REPO = ""


def subject_of(digest: str) -> str:
    """Return the subject of the event that holds the content with this hash."""
    return f"file/{digest}"


def pack(data: bytes) -> str:
    """Return a file's content as an event holds it."""
    return base64.b64encode(zlib.compress(data)).decode()


def subjects_in(db: Db) -> set[str]:
    """Return the subjects of the files that a log holds."""
    query = "SELECT subject FROM events WHERE repo = ? AND kind = ?"
    return set(db.column(query, (NO_REPO, KIND)))


def as_rows(after: int, known: Container[str]) -> Iterator[tuple[Any, ...]]:
    """Yield a row of the log for each file whose subject is not known, with ids above `after`."""
    position = after
    for name in home.names(FOLDER):
        if subject_of(name) in known:
            continue
        data = home.read(FOLDER, name)
        if hashlib.sha256(data).hexdigest() != name:
            continue  # Half written, or not ours.
        position += 1
        at = clock.stamp(Path(home.path(FOLDER, name)).stat().st_mtime)
        payload = fast_startup.dumps({"bytes": pack(data)})
        yield position, at, NO_REPO, subject_of(name), KIND, SESSION, None, payload


def add_to(copy: Db) -> None:
    """Append the loose files to a copy of the database. No projection depends on them."""
    last = copy.value("SELECT max(id) FROM events") or 0
    for row in as_rows(last, subjects_in(copy)):
        copy.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
