"""A lock between processes, which the system lets go of when its holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ratchet.errors import RatchetError


class Busy(RatchetError):
    """Another process kept the lock for the whole wait."""


@contextmanager
def held(path: str, *, wait: float, doing: str) -> Iterator[None]:
    """Hold the lock file `path`. `doing` says what its holder is at, for the error."""
    deadline = time.monotonic() + wait
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        while not _take(descriptor):
            if time.monotonic() >= deadline:
                raise Busy(f"Another ratchet is still {doing}. Try again when it has finished.")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
