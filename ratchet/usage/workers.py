"""Scanning many transcripts on several cores. msgspec holds the GIL, so threads would not help."""

import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from ratchet.usage.scan import Scan, scan

# Below this, starting the workers takes longer than they save.
MIN_BYTES = 32 * 1024 * 1024
_MAX_WORKERS = 4
_FILES_PER_JOB = 8

_decode = msgspec.msgpack.Decoder(Scan).decode


@contextmanager
def scanning(paths: Sequence[str]) -> Iterator[Iterator[Scan]]:
    """Each file's scan, in order. Enter this before any thread is started, for it forks."""
    count = min(os.cpu_count() or 1, _MAX_WORKERS)
    pool = None
    if count > 1 and hasattr(os, "fork") and _size(paths) >= MIN_BYTES:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        with suppress(OSError, NotImplementedError):  # A sandbox may have no semaphores.
            leave_ctrl_c_to_us = (signal.SIGINT, signal.SIG_IGN)
            pool = ProcessPoolExecutor(
                count, get_context("fork"), signal.signal, leave_ctrl_c_to_us
            )
    if pool is None:
        yield map(scan, paths)
        return
    try:
        yield map(_decode, pool.map(_packed_scan, paths, chunksize=_FILES_PER_JOB))
    finally:
        pool.shutdown(cancel_futures=True)


def _packed_scan(path: str) -> bytes:
    return msgspec.msgpack.encode(scan(path))  # Much quicker than pickle.


def _size(paths: Sequence[str]) -> int:
    total = 0
    for path in paths:
        with suppress(OSError):
            total += os.path.getsize(path)
    return total
