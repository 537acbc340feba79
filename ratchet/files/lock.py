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
def held(path: str, *, wait: float, doing: str, slot: int | None = None) -> Iterator[None]:
    """Hold the lock file `path`. `doing` names the holder's work in the error for a timeout.

    With a `slot`, one file holds many locks, and only other processes are kept out.
    """
    deadline = time.monotonic() + wait
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        while not _take(descriptor, slot):
            if time.monotonic() >= deadline:
                raise Busy(f"Another ratchet is still {doing}. Try again when it has finished.")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int, slot: int | None) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, slot or 0, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            if slot is None:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            else:
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, slot)
    except (BlockingIOError, PermissionError):
        return False
    return True
