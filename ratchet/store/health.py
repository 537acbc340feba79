"""Whether the database file is whole."""

from ratchet import store
from ratchet.store import connection


def require_sound() -> None:
    """Raises, with the fix, if the file is damaged, another program's, or of another schema."""
    with store.reading() as db:
        if db.value("PRAGMA quick_check") != "ok":
            raise connection.damaged()
