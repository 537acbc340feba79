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

from ratchet.usage.scan import TranscriptScan, scan

# Below this, workers save nothing that anyone would notice.
MIN_BYTES = 32 * 1024 * 1024
_MAX_WORKERS = 4

_decode = msgspec.msgpack.Decoder(TranscriptScan).decode


@contextmanager
def scanning(paths: Sequence[str]) -> Iterator[Iterator[TranscriptScan]]:
    """Each file's scan, in order. Enter this before any thread is started, for it forks."""
    sizes = [_size(path) for path in paths]
    count = min(os.cpu_count() or 1, _MAX_WORKERS)
    # A fork could inherit a lock that another thread holds, as in the server of `ratchet ui`.
    can_fork = hasattr(os, "fork") and threading.current_thread() is threading.main_thread()
    if count == 1 or not can_fork or sum(sizes) < MIN_BYTES:
        yield map(scan, paths)
        return
    owners = _deal(sizes, count)
    pipes: dict[int, BinaryIO] = {}  # By process id.
    try:
        for worker in range(count):
            _start([path for n, path in enumerate(paths) if owners[n] == worker], pipes)
        sources = list(pipes.values())
        yield (_receive(sources[owner], path) for owner, path in zip(owners, paths, strict=True))
    finally:
        for pipe in pipes.values():
            pipe.close()  # A worker that is still busy ends at its next write.
        for pid in pipes:
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)


def _deal(sizes: list[int], count: int) -> list[int]:
    """The worker for each file: the one that has the least to read so far."""
    loads, owners = [0] * count, []
    for size in sizes:
        owners.append(loads.index(min(loads)))
        loads[owners[-1]] += size
    return owners


def _start(paths: list[str], pipes: dict[int, BinaryIO]) -> None:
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
            for path in paths:
                marshal.dump(msgspec.msgpack.encode(scan(path)), out)
                out.flush()
    finally:
        os._exit(0)  # Whatever happened, the fork must not go on as the command.


def _receive(pipe: BinaryIO, path: str) -> TranscriptScan:
    try:
        return _decode(marshal.load(pipe))
    except EOFError:
        return scan(path)  # The worker died. If this file was why, the error now shows.


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
