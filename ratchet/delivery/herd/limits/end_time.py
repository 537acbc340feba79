"""Reading the value of `herd run --until`."""

import re
from datetime import datetime, timedelta

from ratchet.errors import UsageError

_UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_AMOUNT = re.compile(
    r"(\d{1,6}(?:\.\d+)?)(d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?)"
)
_CLOCK_FORMS = ("%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p")
_FORMS = "Write it as 07:00, 7am, 8h, 1h30m or 2026-01-31T07:00."


def parse(text: str, now: float) -> float:
    """Return the moment that the text names, in seconds since the epoch.

    A time of day is the next one. It is this machine's time, as is a date with no offset.
    """
    compact = "".join(text.lower().split())
    moment = _after_duration(compact, now) or _time_of_day(compact, now) or _date(text)
    if moment is None:
        raise UsageError(f"--until {text!r} is not a time. {_FORMS}")
    if moment <= now:
        raise UsageError(f"--until {text!r} has already passed. Give a time in the future.")
    return moment


def _after_duration(text: str, now: float) -> float | None:
    amounts = _AMOUNT.findall(text)
    if not amounts or _AMOUNT.sub("", text) not in ("", "+"):
        return None
    return now + sum(float(number) * _UNIT_SECONDS[unit[0]] for number, unit in amounts)


def _time_of_day(text: str, now: float) -> float | None:
    for form in _CLOCK_FORMS:
        try:
            time_of_day = datetime.strptime(text, form).time()
        except ValueError:
            continue
        moment = datetime.combine(datetime.fromtimestamp(now), time_of_day)
        if moment.timestamp() <= now:
            moment += timedelta(days=1)
        return moment.timestamp()
    return None


def _date(text: str) -> float | None:
    try:
        return datetime.fromisoformat(text.strip().upper()).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
