"""Files that events cite by their hash, such as a lever's versions.

Each is an event of its own, so it travels wherever the log does. Those that earlier releases kept
outside the log are still read: see `loose_files.py`.
"""

import base64
import hashlib
import zlib
from pathlib import Path

from ratchet import home, store
from ratchet.errors import RatchetError
from ratchet.store import events, loose_files
from ratchet.store.connection import Db
from ratchet.store.loose_files import NO_REPO, pack, subject_of


def save(data: bytes) -> str:
    """Keep the content in the log, once, and return the hash by which events cite it."""
    digest = hashlib.sha256(data).hexdigest()
    packed = pack(data)
    with store.writing() as db:
        if _stored(db, digest) is None:
            events.append(
                db,
                repo=NO_REPO,
                subject=subject_of(digest),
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
    folder = home.path(loose_files.FOLDER)
    if digest not in home.names(loose_files.FOLDER):
        raise RatchetError(
            f"Version {digest[:8]} is not in the log. If the log came from an earlier ratchet, "
            f"copy its `{loose_files.FOLDER}` folder to {folder}."
        )
    return Path(folder, digest).read_bytes()


def _stored(db: Db, digest: str) -> str | None:
    """Return the packed content that has this hash, if the log holds it."""
    for event in events.about(db, NO_REPO, subject_of(digest), last=1):
        if event.kind == "file.stored":
            return event.data["bytes"]
    return None
