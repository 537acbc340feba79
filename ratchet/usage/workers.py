"""Scanning many transcripts on several cores.

msgspec holds the GIL, so threads would not help. The workers are plain forks, because importing and
starting a `multiprocessing` pool takes a tenth as long as scanning 300 MB.
"""

import marshal
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO

import msgspec

from ratchet.usage.responses import TranscriptScan
from ratchet.usage.sources import Unread, read

# Below this, workers save nothing that anyone would notice.
MIN_BYTES = 32 * 1024 * 1024
_MAX_WORKERS = 4

_decode = msgspec.msgpack.Decoder(TranscriptScan).decode


@contextmanager
def scanning(parts: Sequence[Unread]) -> Iterator[Iterator[TranscriptScan]]:
    """Yield each part's scan, in order. Enter this before any thread is started, as it forks."""
    sizes = [part.size for part in parts]
    count = min(os.cpu_count() or 1, _MAX_WORKERS)
    # A fork could inherit a lock that another thread holds, as in the server of `ratchet ui`.
    can_fork = hasattr(os, "fork") and threading.current_thread() is threading.main_thread()
    if count == 1 or not can_fork or sum(sizes) < MIN_BYTES:
        yield map(read, parts)
        return
    owners = _assign_workers(sizes, count)
    pipes: dict[int, BinaryIO] = {}  # By process id.
    try:
        for worker in range(count):
            _start([part for n, part in enumerate(parts) if owners[n] == worker], pipes)
        sources = list(pipes.values())
        yield (_receive(sources[owner], part) for owner, part in zip(owners, parts, strict=True))
    finally:
        for pipe in pipes.values():
            pipe.close()  # A worker that is still busy ends at its next write.
        for pid in pipes:
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)


def _assign_workers(sizes: list[int], count: int) -> list[int]:
    """Return the worker for each file: the one that has the least to read so far."""
    loads = [0] * count
    owners = []
    for size in sizes:
        owners.append(loads.index(min(loads)))
        loads[owners[-1]] += size
    return owners


def _start(parts: list[Unread], pipes: dict[int, BinaryIO]) -> None:
    reading, writing = os.pipe()
    pid = os.fork()
    if pid:
        os.close(writing)
        pipes[pid] = os.fdopen(reading, "rb")
        return
    try:
        for unused in (reading, *(pipe.fileno() for pipe in pipes.values())):
            os.close(unused)
        with open(writing, "wb") as out:
            for part in parts:
                marshal.dump(msgspec.msgpack.encode(read(part)), out)
                out.flush()
    finally:
        os._exit(0)  # Whatever happened, the fork must not go on as the command.


def _receive(pipe: BinaryIO, part: Unread) -> TranscriptScan:
    try:
        return _decode(marshal.load(pipe))
    except EOFError:
        return read(part)  # The worker died. If this file was why, the error now shows.
