"""Noticing which of a running host's transcripts have been written to."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

# A search walks all of a host's history, so it may take only this share of the time.
_SEARCH_SHARE = 0.02


class GrowingFiles:
    """The files that `search` finds. More of them may appear, as subagents start."""

    def __init__(self, search: Callable[[], list[str]]) -> None:
        self._search = search
        self._sizes: dict[str, int] = {}
        self._next_search = 0.0

    def search_again(self) -> None:
        """Make the next call of `grown` look for new files, however recent the last search."""
        self._next_search = 0.0

    def grown(self) -> list[str]:
        """Return the files whose size has changed since the last call."""
        if time.monotonic() >= self._next_search:
            started = time.thread_time()
            for path in self._search():
                self._sizes.setdefault(path, 0)
            self._next_search = time.monotonic() + (time.thread_time() - started) / _SEARCH_SHARE
        found = []
        for path, known_size in self._sizes.items():
            with suppress(OSError):
                self._sizes[path] = os.path.getsize(path)
            if self._sizes[path] != known_size:
                found.append(path)
        return found
