"""The time, in one stored format. `RATCHET_NOW` replaces the clock."""

import os
import time

from ratchet.errors import UsageError


class SetBack:
    """Sets the whole process's clock back to an earlier moment for the length of a block."""

    moment: float | None = None

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        SetBack.moment = min(self._seconds, now())

    def __exit__(self, *error: object) -> None:
        SetBack.moment = None


def now() -> float:
    """Return the time in seconds since the epoch."""
    if SetBack.moment is not None:
        return SetBack.moment
    fixed = os.environ.get("RATCHET_NOW")
    if not fixed:
        return time.time()
    try:
        return parse(fixed)
    except ValueError:
        raise UsageError(
            f"RATCHET_NOW={fixed!r} is not a time. Unset it, or write it as 2026-01-31T09:00:00Z."
        ) from None


def stamp(seconds: float | None = None) -> str:
    """Format a time, by default now, as RFC 3339 in UTC. The fixed width makes stamps sort."""
    if seconds is None:
        seconds = now()
    whole, millis = divmod(round(seconds * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(whole)) + f".{millis:03d}Z"


def parse(text: str) -> float:
    """Return an ISO 8601 date or time as seconds since the epoch. With no offset it is UTC."""
    from datetime import UTC, datetime

    moment = datetime.fromisoformat(text.strip().upper())
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return moment.timestamp()


def since(window: str) -> float:
    """Return the start of a period written as `12h`, `7d`, `2w` or a date."""
    unit = {"h": 3600, "d": 86400, "w": 604800}.get(window[-1:].lower())
    if unit and window[:-1].isdecimal():
        return max(0.0, now() - int(window[:-1][:12]) * unit)
    try:
        return parse(window)
    except ValueError:
        raise UsageError(
            f"{window!r} is not a period or a date. Write it as 7d or 2026-01-31."
        ) from None
