"""Counting each of the model's responses once, however often it was written or copied."""

import sys
from collections.abc import Callable, Iterable

import msgspec

from ratchet.usage.responses import Response, Thread, TranscriptScan

Made = tuple[Thread, Response]


class Damage(msgspec.Struct):
    """What could not be counted, and the hosts that wrote those files, with their versions."""

    skipped: int = 0
    partial: int = 0
    unreadable: list[str] = []
    versions: set[str] = set()


class Tally:
    """`registered_at` gives the time at which the board first saw a session, or 0."""

    def __init__(self, registered_at: Callable[[str], float]) -> None:
        self.damage = Damage()
        self.main_threads: dict[str, Thread] = {}  # By the host's session.
        self._registered_at = registered_at
        self._writers: dict[str, str] = {}  # The host and its version, by session.
        # Nearly every id names one response. Any others have a key of several parts.
        self._seen: dict[object, Made] = {}
        self._by_prompt: dict[tuple[str, str, int], tuple[bool, object]] = {}

    @property
    def responses(self) -> Iterable[Made]:
        """Return each response, with the thread that made it."""
        return self._seen.values()

    def add(self, path: str, scan: TranscriptScan, host: str) -> None:
        """Add a transcript's responses, merging those seen before, and note any damage to it."""
        writer = f"{host} {scan.version or 'of unknown version'}"
        seen = self._seen
        for thread, responses in scan.threads:
            self._writers[thread.session] = writer
            if not thread.agent:
                self.main_threads.setdefault(thread.session, thread)
            for response in responses:
                response.model = sys.intern(response.model)
                made = thread, response
                if seen.setdefault(response.id, made) is not made:
                    self._merge(made)
        self.damage.skipped += scan.skipped
        self.damage.partial += scan.partial
        if scan.skipped or scan.partial:
            self.damage.versions.add(writer)
        if not scan.is_readable:
            self.damage.unreadable.append(path)

    def note_partial(self, thread: Thread) -> None:
        """Note a response that is counted although no record has its final usage."""
        self.damage.partial += 1
        self.damage.versions.add(self._writers[thread.session])

    def _merge(self, new: Made) -> None:
        key: object = new[1].id
        if not _is_same(self._seen[key], new):
            key = self._other_key(new)
        known = self._seen.setdefault(key, new)
        original = known
        copy = new
        if self._precedence(new) < self._precedence(known):
            original = new
            copy = known
        original[1].absorb(copy[1])
        self._seen[key] = original

    def _other_key(self, made: Made) -> object:
        """Return the key of a response whose id another response has taken."""
        thread, response = made
        if response.request:
            return response.id, response.request
        key = (response.id, response.at, response.tokens.sent)
        if not thread.agent:
            return key
        # A `progress` record may lack the first block, and so the time at which a response began.
        prompt = (response.id, thread.agent, response.tokens.sent)
        is_relayed, first_key = self._by_prompt.setdefault(prompt, (thread.is_relayed, key))
        if is_relayed == thread.is_relayed:
            return key
        return first_key

    def _precedence(self, made: Made) -> tuple[bool, bool, float, float, float]:
        """Return a key that sorts an original response before its copies.

        A fork's copy keeps its time, so where the host has not marked it, the older thread wins.
        """
        thread, response = made
        born = max(thread.begun, self._registered_at(thread.session))
        return thread.is_relayed, bool(thread.agent), response.at, born, thread.modified


def _is_same(one: Made, other: Made) -> bool:
    """Return whether two records with one message id are of one response. Gateways reuse ids."""
    (thread, response), (other_thread, other_response) = one, other
    if response.request and other_response.request:
        is_side_copy = thread is not other_thread and bool(thread.agent or other_thread.agent)
        return response.request == other_response.request or is_side_copy
    is_same_prompt = response.tokens.sent == other_response.tokens.sent
    if thread.is_relayed != other_thread.is_relayed and thread.agent == other_thread.agent:
        return is_same_prompt
    if response.at != other_response.at:
        return False
    return thread.session == other_thread.session or response.tokens == other_response.tokens
