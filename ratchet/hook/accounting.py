"""The background process that accounts for what a session has spent. No hook waits for it."""

import os

from ratchet.hook import background

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller

# The hooks after which a transcript has something new to count.
EVENTS = ("SessionStart", "Stop", "SubagentStop", "SessionEnd")


def start(caller: "Caller", transcript: str | None, *, is_ending: bool = False) -> None:
    """Start the process, if the session has a transcript. No transaction may be open."""
    if transcript and os.path.isfile(transcript):
        background.start(account, caller.session, caller.checkout, caller.config, is_ending)


def account(caller: "Caller", is_ending: bool) -> None:
    """Store the usage that is new in the session's transcripts, and in the repo's others."""
    from functools import partial

    from ratchet import store
    from ratchet.store import sessions
    from ratchet.usage import rates, rollup
    from ratchet.usage.sources import Selection
    from ratchet.worker import prices

    roots = [caller.checkout.main, *caller.checkout.linked_roots()]
    try:
        with store.reading(upgrade=False) as db:
            session = sessions.get(db, caller.session)
        own = caller.session
        if session:
            own = session.host_session
        ending = own if is_ending else None
        models = rollup.save(Selection(roots, [own], since=0), ending=ending)
    except (store.Locked, store.OldSchema):
        return  # The next hook starts from the same bookmarks.
    rates.remember(models, partial(prices.of_total, weights={}))
