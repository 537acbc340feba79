"""Noticing that something a page shows has changed, without opening the database."""

import os
import time
from functools import lru_cache

from ratchet import home
from ratchet.errors import RatchetError
from ratchet.views import inbox

_WATCHED = ("ratchet.db", "logs/blocks.log")
# An item can also come or go with no write, as when a holder's process dies.
_INBOX_SECONDS = 5


def version() -> str:
    """Return a token that changes whenever the log or the block log does."""
    return home.key(*(_signature(home.path(name)) for name in _WATCHED))


def inbox_items() -> list[inbox.InboxItem]:
    """Return the inbox of all repos. Every page shows its count, so it is kept until a change."""
    return _read_inbox(version(), time.monotonic() // _INBOX_SECONDS)


def inbox_count() -> int:
    try:
        return len(inbox_items())
    except RatchetError:
        return 0  # The inbox's own page gives the reason, and the others still open.


@lru_cache(maxsize=1)
def _read_inbox(_version: str, _period: float) -> list[inbox.InboxItem]:
    return inbox.read_all()


def _signature(path: str) -> str:
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}"
