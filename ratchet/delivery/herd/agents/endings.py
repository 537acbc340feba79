"""How an agent ended, in the words that the herd's lines, escalations and summary share."""

from ratchet.delivery.herd.journal import Ending

_STOPPED_BECAUSE = {
    "no-claim": "it made no claim in time",
    "overtime": "it ran out of time",
    "closed": "its item was closed",
    "interrupted": "its herd stopped",
    "spend-limit": "the spend limit is reached",
    "time-limit": "the time limit is reached",
    "rate-limit": "it met a rate limit",
}


def why_stopped(ending: Ending) -> str:
    """Return why the herd stopped an agent, to follow the word "because"."""
    return _STOPPED_BECAUSE[ending]


def why_no_verdict(ending: Ending, exit_code: int | None) -> str:
    """Return why a reviewer gave no verdict, to follow the word "because"."""
    if ending == "clean":
        return "it ended without giving one"
    if ending == "crash":
        return f"it exited {exit_code}"
    if ending == "closed":
        return "the change was no longer in review"
    return why_stopped(ending)
