"""Counting each of the model's responses once, however often it was written or copied."""

import sys
from collections.abc import Callable, Iterable

import msgspec

from ratchet.usage.scan import Response, Thread, TranscriptScan

Made = tuple[Thread, Response]


class Damage(msgspec.Struct):
    """What could not be counted, and the versions of the host that wrote those files."""

    skipped: int = 0
    partial: int = 0
    unreadable: list[str] = []
    versions: set[str] = set()


class Tally:
    """`registered_at` gives the time at which the board first saw a session, or 0."""

    def __init__(self, registered_at: Callable[[str], float]) -> None:
        self.damage = Damage()
        self._registered_at = registered_at
        # Nearly every id names one response. Any others have a key of two parts.
        self._seen: dict[str | tuple[str, int | str], Made] = {}

    @property
    def responses(self) -> Iterable[Made]:
        """Each with the thread that made it."""
        return self._seen.values()

    def add(self, path: str, scan: TranscriptScan) -> None:
        for thread, responses in scan.threads:
            for response in responses:
                response.model = sys.intern(response.model)
                made = thread, response
                if self._seen.setdefault(response.id, made) is not made:
                    self._merge(made)
        self.damage.skipped += scan.skipped
        self.damage.partial += scan.partial
        if scan.version and (scan.skipped or scan.partial):
            self.damage.versions.add(scan.version)
        if not scan.is_readable:
            self.damage.unreadable.append(path)

    def _merge(self, new: Made) -> None:
        thread, response = new
        key: str | tuple[str, int | str] = response.id
        if not _is_same(self._seen[key], new):
            key = response.id, response.request or thread.session
        known = self._seen.setdefault(key, new)
        original, copy = sorted((known, new), key=self._precedence)
        kept, dropped = original[1], copy[1]
        kept.is_work |= dropped.is_work
        if dropped.total > kept.total:
            kept.tokens, kept.advice = dropped.tokens, dropped.advice
        self._seen[key] = original

    def _precedence(self, made: Made) -> tuple[bool, float, float, float]:
        """A fork's copy keeps its time, so where the host has not marked it, the elder wins."""
        thread, response = made
        born = max(thread.begun, self._registered_at(thread.session))
        return bool(thread.agent), response.at, born, thread.modified


def _is_same(one: Made, other: Made) -> bool:
    """Whether two records with one message id are of one response. Gateways reuse ids."""
    (thread, response), (other_thread, other_response) = one, other
    if response.request and other_response.request:
        is_side_copy = thread is not other_thread and bool(thread.agent or other_thread.agent)
        return response.request == other_response.request or is_side_copy
    return thread.session == other_thread.session
