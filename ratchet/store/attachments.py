"""Files that events cite by their hash, such as a lever's versions.

Each is an event of its own, so it travels wherever the log does. Earlier releases kept them as
loose files in `levers/`. Those are still read there, and join every backup and export as events.
"""

import base64
import hashlib
import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from ratchet import clock, home, lean, store
from ratchet.errors import RatchetError
from ratchet.store import events
from ratchet.store.connection import Db

KIND = "file.stored"
# The session of an event that stands for a loose file.
LOOSE = "loose-file"
# The same content may be cited in any repo.
_NO_REPO = ""
_LOOSE_FOLDER = "levers"


def save(data: bytes) -> str:
    """Keep the content in the log, once, and return the hash by which events cite it."""
    digest = hashlib.sha256(data).hexdigest()
    packed = _packed(data)
    with store.writing() as db:
        if _stored(db, digest) is None:
            events.append(
                db,
                repo=_NO_REPO,
                subject=_subject(digest),
                kind="file.stored",
                session="ratchet",
                data={"bytes": packed},
            )
    return digest


def load(digest: str) -> bytes:
    """Return the content that has this hash."""
    with store.reading() as db:
        stored = _stored(db, digest)
    if stored is not None:
        return zlib.decompress(base64.b64decode(stored))
    if digest not in home.names(_LOOSE_FOLDER):
        raise RatchetError(
            f"Version {digest[:8]} is not in the log. If the log came from an earlier ratchet, "
            f"copy its `{_LOOSE_FOLDER}` folder to {home.path(_LOOSE_FOLDER)}."
        )
    return Path(home.path(_LOOSE_FOLDER, digest)).read_bytes()


def subjects_in(db: Db) -> set[str]:
    """Return the subjects of the files that a log holds."""
    query = "SELECT subject FROM events WHERE repo = ? AND kind = ?"
    return set(db.column(query, (_NO_REPO, KIND)))


def loose_rows(after: int, known: Container[str]) -> Iterator[tuple[Any, ...]]:
    """Yield a row of the log for each loose file whose subject is not known, numbered on."""
    position = after
    for name in home.names(_LOOSE_FOLDER):
        if _subject(name) in known:
            continue
        data = home.read(_LOOSE_FOLDER, name)
        if hashlib.sha256(data).hexdigest() != name:
            continue  # Half written, or not ours.
        position += 1
        at = clock.stamp(Path(home.path(_LOOSE_FOLDER, name)).stat().st_mtime)
        payload = lean.dumps({"bytes": _packed(data)})
        yield position, at, _NO_REPO, _subject(name), KIND, LOOSE, None, payload


def add_loose_files(copy: Db) -> None:
    """Append the loose files to a copy of the database. No projection depends on them."""
    last = copy.value("SELECT max(id) FROM events") or 0
    for row in loose_rows(last, subjects_in(copy)):
        copy.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def _stored(db: Db, digest: str) -> str | None:
    """Return the packed content that has this hash, if the log holds it."""
    for event in events.about(db, _NO_REPO, _subject(digest), last=1):
        if event.kind == "file.stored":
            return event.data["bytes"]
    return None


def _subject(digest: str) -> str:
    return f"file/{digest}"


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()
