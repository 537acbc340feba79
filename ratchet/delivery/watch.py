"""Telling a waiting worker what has become of the changes made on this machine."""

import os
from collections.abc import Iterator
from typing import Any

import msgspec

from ratchet import clock, fast_startup, home
from ratchet.board.runner import Origin, Runner
from ratchet.delivery import machine, red_checks, worktrees
from ratchet.delivery.backend import Backend, NoSuchItem
from ratchet.delivery.model import Change
from ratchet.files import user_files

EVENT_FILE = ".ratchet/last-event.json"
_HANDLER_SECONDS = 3600
_EVENTS = {"approve": "note", "reject": "rework", "comment": "rework"}


class Watcher:
    """Reports each event once. It keeps its place in the state folder, to survive a restart."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._file = ("watch", home.key(backend.caller.repo))
        try:
            self._told = msgspec.json.decode(home.read(*self._file), type=dict[int, list[str]])
        except (msgspec.DecodeError, ValueError):
            self._told = {}
        self._handler = os.environ.get("RATCHET_ON_EVENT", "").strip()
        if self._handler:
            self._runner({}).require_allowed(self._handler)

    def _runner(self, env: dict[str, str]) -> Runner:
        caller = self._backend.caller
        return Runner(caller, caller.repo, Origin.EDITABLE, _HANDLER_SECONDS, env)

    def poll(self) -> Iterator[dict[str, Any]]:
        # An item stays watched when `next` removes its worktree between two polls.
        for number in sorted({*worktrees.here(self._backend.caller), *self._told}):
            try:
                change = self._backend.latest_change(number)
            except NoSuchItem:
                change = None
            if change:
                yield from self._news(number, change)

    def _news(self, number: int, change: Change) -> Iterator[dict[str, Any]]:
        told = self._told.setdefault(number, [])
        for key, event, reason in self._happenings(change):
            if key not in told:
                told.append(key)
                facts = {"issue": number, "pr": change.number, "reason": reason}
                yield self._emit({"result": event, "event": event, **facts, "at": clock.stamp()})
        if change.status != "open" and not worktrees.find(self._backend.caller, number):
            del self._told[number]
        home.write(*self._file, data=msgspec.json.encode(self._told))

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
        elif red_checks.caused_by_change(self._backend, self._backend.red_checks(change)):
            found.append((f"red {change.head}", "rework", "checks"))
        return found

    def _emit(self, event: dict[str, Any]) -> dict[str, Any]:
        caller = self._backend.caller
        if event["event"] == "advance":
            warnings = worktrees.tidy(self._backend).warnings
            if warnings:
                event = event | {"warnings": warnings}
        user_files.replace(
            machine.file(caller, EVENT_FILE), fast_startup.dumps(event).encode() + b"\n"
        )
        if not self._handler:
            return event
        told = {"RATCHET_EVENT": event["event"], "RATCHET_ISSUE": str(event["issue"])}
        ran = self._runner(told).run(self._handler, content="")
        if ran.passed:
            return event
        return event | {"warning": f"RATCHET_ON_EVENT {ran.ending}."}
