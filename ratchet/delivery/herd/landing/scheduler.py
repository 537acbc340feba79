"""Running one landing at a time, and deciding when a change that waits is tried again."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from ratchet.board.caller import Caller
from ratchet.delivery import machine, outcome
from ratchet.delivery.herd.agents import logs
from ratchet.delivery.herd.landing import background
from ratchet.worker import program

_LOG = f"{machine.FOLDER}/herd-landing.log"
_RESULT = f"{machine.FOLDER}/herd-landing.json"
_MOST_POLLS_SKIPPED = 8


@dataclass
class LandingTry:
    """What came of the latest try to land a commit."""

    head: str
    result: str
    reason: str
    first_at: float
    """When this result was first given, on the monotonic clock."""
    last_at: float
    repeats: int = 0

    @property
    def seconds_unchanged(self) -> float:
        return self.last_at - self.first_at


class LandingScheduler:
    def __init__(self, caller: Caller, poll_seconds: float) -> None:
        self._caller = caller
        self._poll_seconds = poll_seconds
        self._running: program.Running | None = None
        self._head = ""
        self.current: int | None = None
        """The item that is being landed."""
        self.tries: dict[int, LandingTry] = {}

    def last_try(self, number: int, head: str) -> LandingTry | None:
        tried = self.tries.get(number)
        if tried and tried.head == head:
            return tried
        return None

    def is_due(self, number: int, head: str) -> bool:
        """Return whether to try now. A try may run every check, so repeats get further apart."""
        tried = self.last_try(number, head)
        if tried is None:
            return True
        pause = self._poll_seconds * min(2**tried.repeats, _MOST_POLLS_SKIPPED)
        return time.monotonic() - tried.last_at >= pause

    def start(self, number: int, head: str) -> None:
        log = self._file(_LOG)
        result_file = self._file(_RESULT)
        log.write_bytes(b"")
        result_file.unlink(missing_ok=True)
        argv = background.command(self._caller.session, number, result_file)
        self._running = program.start(argv, self._caller.repo, {}, log)
        self.current = number
        self._head = head

    def reap(self) -> bool:
        """Take the result of a landing that has ended. Return whether one had."""
        if self._running is None or self._running.exit_code() is None:
            return False
        number = self.current
        assert number is not None
        self.stop()
        result, reason = self._read_result()
        now = time.monotonic()
        tried = self.last_try(number, self._head)
        if tried and (tried.result, tried.reason) == (result, reason):
            tried.last_at = now
            tried.repeats += 1
        else:
            self.tries[number] = LandingTry(self._head, result, reason, now, now)
        return True

    def stop(self) -> None:
        """End the landing. A merge that is cut short is finished by the next one."""
        if self._running:
            self._running.end()
        self._running = None
        self.current = None

    def _read_result(self) -> tuple[str, str]:
        try:
            result, reason = json.loads(self._file(_RESULT).read_bytes())
        except (OSError, ValueError):
            last_line = logs.last_lines(str(self._file(_LOG))).rpartition("\n")[2]
            return outcome.SKIPPED, f"The landing ended early. {last_line}".strip()
        return result, reason

    def _file(self, name: str) -> Path:
        return machine.file(self._caller, name)
