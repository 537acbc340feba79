"""Waiting until an agent's usage limit lifts, as every loop does."""

import sys
import time
from collections.abc import Callable
from contextlib import nullcontext

from ratchet.loops import live
from ratchet.worker import rate_limits
from ratchet.worker.rate_limits import RateLimit

_CHECK_SECONDS = 0.5


class Waiter:
    """The waits of one agent. A wait ends early as soon as `is_called_off` returns true.

    `max_wait` bounds the seconds of waiting between two calls that meet no limit. `key` is
    that of the run which `status` should show as waiting.
    """

    def __init__(
        self, agent: str, max_wait: float | None, is_called_off: Callable[[], bool], key: str = ""
    ) -> None:
        self._key = key
        self._agent = agent
        self._max_wait = max_wait
        self._is_called_off = is_called_off
        self._backoff = rate_limits.Backoff()
        self._waited = 0.0

    def clear(self) -> None:
        """Note that a call met no limit."""
        self._backoff.clear()
        self._waited = 0.0

    def wait(self, limit: RateLimit) -> str | None:
        """Wait until the agent may be tried again. If it may not, return why."""
        happened = rate_limits.describe(self._agent, limit)
        seconds = self._backoff.seconds(limit)
        if seconds is None:
            return f"{happened}, and that will not end soon. Use another agent, or start later"
        wait = rate_limits.describe_wait(seconds)
        self._waited += seconds
        if self._max_wait is not None and self._waited > self._max_wait:
            return f"{happened}, and waiting {wait} would pass [loop] max_wait"
        if self._is_called_off():
            return happened
        said = f"{happened}. Waiting {wait}, then trying again."
        shown = live.waiting(self._key, said) if self._key else nullcontext()
        with shown:
            # Only `sys.stderr` is redirected above a progress bar. One write keeps threads apart.
            sys.stderr.write(f"ratchet: {said}\n")
            if self._sleep(seconds):
                return None
            return happened

    def _sleep(self, seconds: float) -> bool:
        """Sleep, and return false if the wait is called off."""
        # Not the monotonic clock, which stands still while a laptop sleeps.
        deadline = time.time() + seconds
        while time.time() < deadline:
            time.sleep(min(_CHECK_SECONDS, seconds))
            if self._is_called_off():
                return False
        return True
