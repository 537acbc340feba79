"""Telling a waiting worker what has become of the changes made on this machine."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ratchet import clock, git, home, lean, proof
from ratchet.delivery import worktrees
from ratchet.delivery.backend import Backend, NoSuchItem
from ratchet.delivery.model import Change
from ratchet.setup import user_files

EVENT_FILE = ".ratchet/last-event.json"
_HANDLER_SECONDS = 3600
_EVENTS = {"approve": "note", "reject": "rework", "comment": "rework"}


class Watcher:
    """What it has told is kept in the state folder, so a restart neither repeats nor misses."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._file = ("watch", home.key(backend.caller.repo))
        self._told: dict[str, list[str]] = {}
        if saved := home.read(*self._file):
            self._told = lean.loads(saved.decode())

    def poll(self) -> Iterator[dict[str, Any]]:
        # An item stays watched when `next` removes its worktree between two polls.
        for number in sorted({*worktrees.here(self._backend.caller), *map(int, self._told)}):
            try:
                change = self._backend.latest_change(number)
            except NoSuchItem:
                change = None
            if change:
                yield from self._news(number, change)

    def _news(self, number: int, change: Change) -> Iterator[dict[str, Any]]:
        told = self._told.setdefault(str(number), [])
        for key, event, reason in self._happenings(change):
            if key not in told:
                told.append(key)
                facts = {"issue": number, "pr": change.number, "reason": reason}
                yield self._emit({"result": event, "event": event, **facts, "at": clock.stamp()})
        if change.status != "open" and not worktrees.of(self._backend.caller, number):
            del self._told[str(number)]
        home.write(*self._file, data=lean.dumps(self._told).encode())

    def _happenings(self, change: Change) -> list[tuple[str, str, str]]:
        if change.status == "merged":
            return [(f"merged {change.number}", "advance", "merged")]
        found: list[tuple[str, str, str]] = [
            (f"{review.verdict} {review.id}", _EVENTS[review.verdict], review.verdict)
            for review in self._backend.reviews(change)
            if review.trusted and review.verdict in _EVENTS
        ]
        if change.status == "closed":
            found.append((f"closed {change.number} {change.closed_at}", "rework", "closed"))
        return found

    def _emit(self, event: dict[str, Any]) -> dict[str, Any]:
        caller = self._backend.caller
        if event["event"] == "advance":
            worktrees.tidy(self._backend)
        path = Path(caller.repo, EVENT_FILE)
        git.exclude(caller.checkout.common_dir, f"/{EVENT_FILE}")
        user_files.replace(path, lean.dumps(event).encode() + b"\n")
        if not (command := os.environ.get("RATCHET_ON_EVENT")):
            return event
        told = {"RATCHET_EVENT": event["event"], "RATCHET_ISSUE": str(event["issue"])}
        ran = proof.run(
            command, folder=caller.repo, content="", timeout=_HANDLER_SECONDS, env=os.environ | told
        )
        return event if ran.passed else event | {"warning": f"RATCHET_ON_EVENT {ran.ending}."}
