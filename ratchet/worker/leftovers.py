"""Workers whose parent was killed. Each has a watcher that ends it, unless that died too."""

import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from ratchet.board import host_process

_GRACE_SECONDS = 2.0


class RecordedProcess(Protocol):
    """What was recorded of a worker's process when it started."""

    process: str
    boot: str


def boot_id() -> str:
    """Return this boot's id. A process's start time means nothing after the next boot."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return ""


def is_alive(worker: RecordedProcess) -> bool:
    """Return whether it is certainly alive. A wrong yes would end a stranger's process."""
    if not worker.boot or worker.boot != boot_id():
        return False
    return host_process.identify(host_process.pid_of(worker.process)) == worker.process


def end(workers: Sequence[RecordedProcess]) -> None:
    """End those that are alive, with all that they started."""
    for worker in filter(is_alive, workers):
        group = host_process.pid_of(worker.process)
        deadline = time.monotonic() + _GRACE_SECONDS
        # The number cannot go to another process while the group has a member.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGTERM)
            while is_alive(worker) and time.monotonic() < deadline:
                time.sleep(0.02)
                os.killpg(group, 0)
            os.killpg(group, signal.SIGKILL)
