"""Workers of a herd that was killed. Each has a watcher that ends it, unless that died too."""

import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ratchet.board import host_process
from ratchet.delivery.herd.journal import Shift

_GRACE_SECONDS = 2.0


def boot_id() -> str:
    """A process's start time counts from boot, so it means nothing after the next."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return ""


def is_alive(shift: Shift) -> bool:
    """True only when it is certain. A wrong yes would end a stranger's process."""
    if not shift.boot or shift.boot != boot_id():
        return False
    return host_process.identify(host_process.pid_of(shift.process)) == shift.process


def end(shifts: Sequence[Shift]) -> None:
    """End those that are alive, with all that they started."""
    for shift in filter(is_alive, shifts):
        group = host_process.pid_of(shift.process)
        deadline = time.monotonic() + _GRACE_SECONDS
        # The number cannot go to another process while the group has a member.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGTERM)
            while is_alive(shift) and time.monotonic() < deadline:
                time.sleep(0.02)
                os.killpg(group, 0)
            os.killpg(group, signal.SIGKILL)
