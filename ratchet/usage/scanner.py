"""Reading a transcript on from a bookmark. Each host's scanner says what a line means."""

import copy
import os
import zlib
from abc import ABC, abstractmethod
from datetime import datetime
from functools import partial
from typing import BinaryIO

from ratchet import clock
from ratchet.usage import records
from ratchet.usage.responses import Bookmark, Response, Thread, TranscriptScan

_CHECKED_BYTES = 1024


class LineScanner(ABC):
    def __init__(self, path: str) -> None:
        self.path = path
        self.state = Bookmark()
        self.modified = 0.0
        self.threads: dict[tuple[str, str, bool], tuple[Thread, list[Response]]] = {}

    @abstractmethod
    def take(self, line: bytes) -> None:
        """Add what a line holds to `threads` and `state`. It starts at `state.offset`."""

    def run(self, bookmark: Bookmark | None = None) -> TranscriptScan:
        try:
            with open(self.path, "rb", buffering=records.BUFFER_BYTES) as file:
                return self._read(file, bookmark)
        except FileNotFoundError:
            return TranscriptScan()  # The host has just cleaned it away.
        except OSError:
            return TranscriptScan(is_readable=False)

    def time_of(self, stamp: str | None) -> float:
        """Return a record's time. One that has none takes that of the one before, or the file's."""
        try:
            # The hosts' own format needs none of `clock.parse`'s leniency, and this runs often.
            if stamp and stamp.endswith("Z"):
                self.state.latest = datetime.fromisoformat(stamp).timestamp()
            elif stamp:
                self.state.latest = clock.parse(stamp)
        except (ValueError, OverflowError):
            pass
        return self.state.latest or self.modified

    def _read(self, file: BinaryIO, bookmark: Bookmark | None) -> TranscriptScan:
        self.modified = os.fstat(file.fileno()).st_mtime
        if bookmark and _checksum(file, bookmark.offset) == bookmark.checksum:
            self.state = copy.deepcopy(bookmark)
        file.seek(self.state.offset)
        unfinished = self._take_whole_lines(file)
        size = file.tell()
        reached = copy.deepcopy(self.state)
        reached.checksum = _checksum(file, reached.offset)
        # The host may still be writing this line, so the bookmark stays before it.
        if unfinished:
            self.take(unfinished)
        return TranscriptScan(
            threads=list(self.threads.values()),
            skipped=self.state.skipped,
            partial=self.state.partial,
            version=self.state.version,
            size=size,
            modified=self.modified,
            bookmark=reached,
        )

    def _take_whole_lines(self, file: BinaryIO) -> bytes:
        """Take every line that has its line break, and return what comes after them."""
        state = self.state
        for line in iter(partial(file.readline, records.MAX_LINE_BYTES), b""):
            if line.endswith(b"\n"):
                self.take(line)
                state.offset += len(line)
                continue
            if len(line) < records.MAX_LINE_BYTES:
                return line
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = file.readline(records.BUFFER_BYTES)
            if not rest:
                return line
            state.skipped += 1
            state.offset = file.tell()
        return b""


def _checksum(file: BinaryIO, offset: int) -> int:
    start = max(0, offset - _CHECKED_BYTES)
    file.seek(start)
    return zlib.crc32(file.read(offset - start))
