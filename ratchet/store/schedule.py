"""When the daily backup and pruning are due. There is no daemon, so a write starts them."""

import os

from ratchet import clock, home
from ratchet.errors import RatchetError

_DUE = "upkeep-due"
# A little under a day, so that work which starts at the same hour each day finds it due.
_INTERVAL_SECONDS = 23 * 3600
# This long after a new store's first write, and after a run that did not finish.
_SOON_SECONDS = 3600


def start_if_due() -> None:
    """Start the upkeep in the background if it is due. Otherwise this costs one small read."""
    if os.environ.get("RATCHET_UPKEEP") == "off":
        return
    now = clock.now()
    due = home.read(_DUE)
    # A date further off than the interval was set by a clock that was ahead.
    if due.isdigit() and now < int(due) <= now + _INTERVAL_SECONDS:
        return
    try:
        _set_due(now + _SOON_SECONDS)
        if due:
            from ratchet import process

            process.start_detached(process.own_program("ratchet.upkeep"))
    except (OSError, RatchetError):
        pass  # The write that brought us here is committed, and must not seem to have failed.


def mark_done() -> None:
    _set_due(clock.now() + _INTERVAL_SECONDS)


def _set_due(seconds: float) -> None:
    home.write(_DUE, data=b"%d" % seconds)
