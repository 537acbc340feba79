"""What one of the herd's agents has spent, read from its log while it runs or afterwards."""

import math
import os
import uuid
from contextlib import suppress

import msgspec
import regex

from ratchet.delivery.herd.agents import logs
from ratchet.delivery.herd.settings import AdapterSettings, UsagePatterns
from ratchet.worker import metering

_CHUNK_BYTES = 1024 * 1024

Usage = dict[str, float]
"""`costUsd`, `tokensIn` and `tokensOut`, as an exit event stores them. The unknown are left out."""


def session_of(log: str) -> str:
    """Return the session id for a host that must be given one. A restart derives the same."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, log))


class LogMeter:
    """Reads an agent's usage from its log. The adapter's own patterns override the host's counts.

    `adapter` is None if it has been removed from the settings since the agent started.
    """

    def __init__(self, log: str, adapter: AdapterSettings | None, since: float) -> None:
        self._log = log
        self._offset = 0
        self._matched: Usage = {}
        self._patterns = UsagePatterns()
        env = dict(os.environ)
        model = None
        if adapter:
            self._patterns = adapter.usage
            env |= adapter.env
            model = adapter.model
        self._meter = metering.Meter(env=env, since=since, model=model, session=session_of(log))
        self.unpriced_model: str | None = None
        """The agent's model, if it has used tokens whose price is unknown."""

    def so_far(self) -> Usage:
        self._read_log()
        return self._usage(self._meter.reading())

    def in_all(self) -> Usage:
        """Return the usage of an agent that has ended."""
        self._read_log()
        return self._usage(self._meter.last_reading())

    def host_session(self) -> metering.HostSession | None:
        """Return the host's session, if the agent is a known host and has had a response."""
        self.so_far()
        return self._meter.host_session()

    def _read_log(self) -> None:
        start = self._offset
        with suppress(OSError), open(self._log, "rb") as file:
            file.seek(start)
            for chunk in iter(lambda: file.read(_CHUNK_BYTES), b""):
                self._meter.feed(chunk)
                self._offset += len(chunk)
        if self._offset > start and self._patterns != UsagePatterns():
            self._matched |= _last_matches(self._log, self._patterns)

    def _usage(self, reading: metering.Reading | None) -> Usage:
        if reading is None:
            return dict(self._matched)
        found: Usage = {"tokensIn": reading.tokens_in, "tokensOut": reading.tokens_out}
        if reading.spend.cost is not None:
            found["costUsd"] = reading.spend.cost
        self.unpriced_model = None
        if reading.spend.whole_cost is None and not self._patterns.cost_usd:
            self.unpriced_model = reading.model or "its model"
        return found | self._matched


def _last_matches(log: str, patterns: UsagePatterns) -> Usage:
    """Return each pattern's last match in the log, since agents print running totals."""
    tail = logs.tail(log).decode(errors="replace")
    found = {}
    for name, pattern in msgspec.to_builtins(patterns).items():
        if not pattern:
            continue
        with suppress(IndexError, ValueError, TimeoutError):
            matches = regex.findall(pattern, tail, regex.MULTILINE, timeout=5)
            amount = float(matches[-1].replace(",", ""))
            if math.isfinite(amount) and amount >= 0:
                found[name] = amount if name == "costUsd" else int(amount)
    return found
