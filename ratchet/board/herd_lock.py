"""The lock that keeps a repo to one herd, and so tells whether one is running."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from ratchet.files import lock
from ratchet.vcs.checkout import Checkout


@contextmanager
def alone(checkout: Checkout, *, wait: float) -> Iterator[None]:
    """Hold the lock. Raises `lock.Busy` if a herd is running on the repo."""
    with lock.held(_path(checkout), wait=wait, doing="running a herd on this repo"):
        yield


def is_running(checkout: Checkout) -> bool:
    if not os.path.exists(_path(checkout)):
        return False
    try:
        with alone(checkout, wait=0):
            return False
    except lock.Busy:
        return True
    except OSError:
        return False  # A sandbox may keep the git folder read-only.


def _path(checkout: Checkout) -> str:
    return os.path.join(checkout.common_dir, "ratchet-herd.lock")
