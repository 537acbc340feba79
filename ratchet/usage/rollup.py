"""Keeping the responses in the log, so that they outlast their transcripts and are read once.

A roll-up holds what one transcript has gained. It holds responses, not sums: which of two copies
counts, and for which task, is decided when they are read, so the order of roll-ups changes nothing.
"""

import base64
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from ratchet import clock, store
from ratchet.store import usage as queries
from ratchet.usage import responses, sources, workers
from ratchet.usage.responses import TranscriptScan
from ratchet.usage.sources import Selection, Unread

Progress = Callable[[Sequence[str]], Iterable[str]]

# The log is never pruned, so a transcript that keeps growing is rolled up only this often.
_INTERVAL_SECONDS = 600
# Reading this much again costs less than an event that would hold no response.
_UNREAD_BYTES = 64 * 1024
# One transaction takes this many roll-ups, so that a first catch-up keeps no hook waiting.
_BATCH = 20

_decode = msgspec.msgpack.Decoder(TranscriptScan).decode


class ScanMemory:
    """What a long-lived reader has read beyond the log, so that it need not read that again."""

    def __init__(self) -> None:
        # By transcript: how many roll-ups it had, and what came after them.
        self._beyond: dict[str, tuple[int, str]] = {}

    def recall(self, name: str, rollups: int) -> list[str]:
        known, packed = self._beyond.get(name, (-1, ""))
        if known == rollups:
            return [packed]
        return []

    def keep(self, name: str, rollups: int, new: TranscriptScan) -> None:
        if new.bookmark:
            parts = [*map(_unpack, self.recall(name, rollups)), new]
            self._beyond[name] = rollups, _pack(responses.joined(parts))


def scans(
    selection: Selection, progress: Progress, memory: ScanMemory | None = None
) -> Iterator[tuple[str, str, TranscriptScan]]:
    """Yield each transcript's name, path and responses: the log's, and those in the file since.

    A transcript whose file has gone has its name for a path.
    """
    paths = selection.on_disk()
    saved = _saved(selection, paths)
    known: dict[str, list[TranscriptScan]] = {}
    unread = {}
    for name in sorted(paths.keys() | saved.keys()):
        packed = saved.setdefault(name, [])
        recalled = []
        if memory:
            recalled = memory.recall(name, len(packed))
        known[name] = list(map(_unpack, packed + recalled))
        if name in paths:
            unread[name] = sources.unread(name, paths[name], next(reversed(known[name]), None))
    with workers.scanning([part for part in unread.values() if part]) as new:
        for name in progress(list(known)):
            parts = known.pop(name)
            if unread.get(name):
                parts.append(next(new))
                if memory:
                    memory.keep(name, len(saved[name]), parts[-1])
            whole = responses.joined(parts)
            if whole.modified >= selection.since or not whole.is_readable:
                yield name, paths.get(name, name), whole


def save(selection: Selection, *, ending: str | None = None) -> set[str]:
    """Roll up the transcripts that are due, and return the models that were found in them.

    `ending` is the host's id for a session that will write no more.
    """
    models: set[str] = set()
    due = _due(selection.on_disk(), ending)
    for start in range(0, len(due), _BATCH):
        batch = []
        for part, position, last in due[start : start + _BATCH]:
            found = sources.read(part)
            if _is_worth_an_event(found, last):
                batch.append((part.name, position, _pack(found)))
                models |= _models_in(found)
        _append(batch)
    return models


def _saved(selection: Selection, on_disk: Iterable[str]) -> dict[str, list[str]]:
    """Return the roll-ups of each selected transcript, oldest first."""
    if not store.exists():  # Opening it would create it.
        return {}
    with store.reading() as db:
        recent = queries.rolled_up_since(db, clock.stamp(min(max(selection.since, 0), clock.now())))
        return queries.rollups(db, {*on_disk, *filter(selection.includes, recent)})


def _due(paths: dict[str, str], ending: str | None) -> list[tuple[Unread, int, TranscriptScan]]:
    """Return what to read, each with the place in the log and the content of its last roll-up."""
    with store.reading(upgrade=False) as db:
        latest = {name: queries.last_rollup(db, name) for name in sorted(paths)}
    due = []
    for name, saved in latest.items():
        last = TranscriptScan()
        if saved:
            last = _unpack(saved.packed)
        part = sources.unread(name, paths[name], last)
        if part is None:
            continue
        if saved is None or sources.session_of(name) == ending or _has_waited(saved):
            due.append((part, _position(saved), last))
    return due


def _position(saved: queries.Rollup | None) -> int:
    """Return a roll-up's place in the log, or 0 for a transcript that has none."""
    return saved.position if saved else 0


def _has_waited(saved: queries.Rollup) -> bool:
    """Return whether a roll-up is old, or a task has moved since and may have its final cost."""
    if not 0 <= clock.now() - clock.parse(saved.at) < _INTERVAL_SECONDS:
        return True
    with store.reading(upgrade=False) as db:
        return queries.has_task_moved(db, after=saved.position)


def _is_worth_an_event(found: TranscriptScan, last: TranscriptScan) -> bool:
    if found.bookmark is None:
        return False  # The file has gone, or cannot be read.
    return bool(found.threads) or abs(found.size - last.size) > _UNREAD_BYTES


def _append(batch: list[tuple[str, int, str]]) -> None:
    if not batch or not store.exists():
        return
    with store.writing(upgrade=False) as db:
        for name, position, packed in batch:
            saved = queries.last_rollup(db, name)
            # Otherwise another process has rolled it up while this one was reading.
            if position == _position(saved):
                queries.add_rollup(db, name, packed)


def _models_in(found: TranscriptScan) -> set[str]:
    models = set()
    for _, listed in found.threads:
        for response in listed:
            models.add(response.model)
            models.update(model for model, _ in response.advice)
    return models


def _pack(found: TranscriptScan) -> str:
    return base64.b64encode(zlib.compress(msgspec.msgpack.encode(found))).decode()


def _unpack(packed: str) -> TranscriptScan:
    try:
        return _decode(zlib.decompress(base64.b64decode(packed)))
    except (ValueError, zlib.error):
        return TranscriptScan(is_readable=False)  # An export was edited before it was imported.
