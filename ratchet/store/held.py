"""Writes each session's current task to a small file, so the status line needs no process.

`hooks/meter/held.js` reads it. A session that holds nothing has no file.
"""

from ratchet import home
from ratchet.store import tasks
from ratchet.store.connection import Db

_FOLDER = "held"


def publish(db: Db, session: str) -> None:
    """Bring a session's file up to date with its latest claim."""
    name = home.session_file(session)
    held = tasks.held_by(db, session)
    if not held:
        home.remove(_FOLDER, name)
        return
    line = f"{held[0].id} {held[0].title}".encode(errors="replace")
    if line != home.read(_FOLDER, name):
        home.write(_FOLDER, name, data=line)
