"""Read from a host's notice when its limit lifts: a time of day, a date, or a delay."""

import re
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}

_EPOCH = re.compile(r"\|(\d{10})\b")
_AMOUNT = r"(\d{1,9}(?:\.\d+)?) ?(ms|days?|hours?|minutes?|mins?|seconds?|secs?|[dhms])(?![a-z])"
_DELAY = re.compile(rf"(?:again|retry|resets?) (?:in|after) ((?:{_AMOUNT}[, ]*)+)", re.I)
_TIME = re.compile(
    rf"""(?:again|resets?)\ (?:at\ |on\ )?
    (?:(?P<month>{"|".join(_MONTHS)})[a-z]*\ (?P<day>\d\d?)(?:st|nd|rd|th)?,?
       \ (?:(?P<year>\d{{4}}),?\ )?(?:at\ )?)?
    (?P<hour>\d\d?)(?::(?P<minute>\d\d))?\s?(?P<half>[ap]m)
    (?:\ \((?P<zone>[\w/+-]{{1,64}})\))?""",
    re.I | re.X,
)
# A notice that says "1pm" at ten past one is late. It does not mean tomorrow.
_LATE = timedelta(hours=1)


def read(notice: str, now: float) -> float | None:
    """Return the reset in seconds since the epoch, or None if the notice gives none."""
    epoch = _EPOCH.search(notice)
    if epoch:
        return float(epoch[1])
    delay = _DELAY.search(notice)
    if delay:
        return now + _seconds(delay[1].lower())
    time = _TIME.search(notice)
    if not time:
        return None
    try:
        return _next_occurrence(time, now).timestamp()
    except (ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
        return None


def _seconds(delay: str) -> float:
    total = 0.0
    for amount, unit in re.findall(_AMOUNT, delay):
        unit_seconds = 0.001 if unit == "ms" else _UNIT_SECONDS[unit[0]]
        total += float(amount) * unit_seconds
    return total


def _next_occurrence(time: re.Match[str], now: float) -> datetime:
    """Return the moment that is meant. With no zone, a host prints this machine's time."""
    zone: tzinfo | None = ZoneInfo(time["zone"]) if time["zone"] else None
    today = datetime.fromtimestamp(now, zone)
    hour = int(time["hour"]) % 12
    if time["half"].lower() == "pm":
        hour += 12
    moment = today.replace(hour=hour, minute=int(time["minute"] or 0), second=0, microsecond=0)
    if not time["month"]:
        if moment < today - _LATE:
            moment += timedelta(days=1)
        return moment
    month = _MONTHS.index(time["month"].lower()) + 1
    year = today.year
    if time["year"]:
        year = int(time["year"])
    elif month < today.month - 6:
        year += 1
    return moment.replace(year=year, month=month, day=int(time["day"]))
