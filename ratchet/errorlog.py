"""The size-bounded log of ratchet's own faults: one JSON line each, traceback included."""

import time

from ratchet import clock, home

_LOG = ("logs", "errors.log")
_MAX_BYTES = 256 * 1024


def path() -> str:
    return home.path(*_LOG)


def record(where: str, error: BaseException) -> None:
    """Log a fault. This is the last resort, so it never raises."""
    try:
        import traceback

        entry = {
            "at": clock.stamp(time.time()),
            "where": where,
            "error": f"{type(error).__name__}: {error}"[:500],
            "traceback": "".join(traceback.format_exception(error, limit=-12))[-4000:],
        }
        home.append_record(*_LOG, record=entry, max_bytes=_MAX_BYTES)
    except Exception:
        pass


def entries() -> list[dict[str, str]]:
    """Return the logged faults, oldest first."""
    return home.read_records(*_LOG)
