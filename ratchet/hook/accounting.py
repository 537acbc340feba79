"""The background process that accounts for what a session has spent. No hook waits for it."""

import os

from ratchet import home
from ratchet.hook import background

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller

# The hooks after which a transcript has something new to count.
EVENTS = ("SessionStart", "Stop", "SubagentStop", "SessionEnd")


def start(caller: "Caller", transcript: str | None, *, is_ending: bool = False) -> None:
    """Start the process, if the session has a transcript. No transaction may be open."""
    if transcript and os.path.isfile(transcript):
        background.run(lambda: _run(caller, is_ending), wait=0)


def _run(caller: "Caller", is_ending: bool) -> str:
    from ratchet import errorlog, runtime

    try:
        if runtime.activate():
            account(caller, is_ending=is_ending)
    except Exception as error:
        if os.path.isdir(home.path()):
            errorlog.record("usage", error)
    return ""


def account(caller: "Caller", *, is_ending: bool) -> None:
    """Do the process's work. The dependencies can be imported here, and time does not matter."""
    _roll_up(caller, is_ending)


def _roll_up(caller: "Caller", is_ending: bool) -> None:
    """Keep what is new in the session's transcripts, and in the others of its repo."""
    from functools import partial

    from ratchet import store
    from ratchet.store import sessions
    from ratchet.usage import rates, rollup
    from ratchet.usage.sources import Selection
    from ratchet.worker import prices

    if not store.exists():
        return
    roots = [caller.checkout.main, *caller.checkout.linked_roots()]
    try:
        with store.reading(upgrade=False) as db:
            session = sessions.get(db, caller.session)
        own = session.host_session if session else caller.session
        models = rollup.save(Selection(roots, [own], since=0), ending=own if is_ending else None)
    except (store.Locked, store.OldSchema):
        return  # The next hook starts from the same bookmarks.
    rates.remember(models, partial(prices.of_total, weights={}))
