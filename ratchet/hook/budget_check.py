"""Working out what a session has spent of its budgets, in a process that no hook waits for."""

import time

from ratchet import home, session_budgets
from ratchet.hook import background

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.config import Config
    from ratchet.vcs.checkout import Checkout

_INTERVAL_SECONDS = 2


def start_if_due(
    session: str, repo: "Checkout", config: "Config", interval: int = _INTERVAL_SECONDS
) -> None:
    """Start a check, unless one was started in the last `interval` seconds."""
    name = f"checked-{home.session_file(session)}"
    last = home.read(session_budgets.FOLDER, name)
    now = time.time()
    if last.isdigit() and abs(now - int(last)) < interval:
        return
    home.write(session_budgets.FOLDER, name, data=b"%d" % now)
    background.start(_check_under_lock, session, repo, config, not last)


def after_turn(session: str, repo: "Checkout", config: "Config") -> None:
    """Count a turn's last responses, which no tool call follows."""
    if session_budgets.read(session, config.usage.session_budget):
        start_if_due(session, repo, config, interval=0)


def _check_under_lock(caller: "Caller", is_first: bool) -> None:
    from ratchet.files import lock

    lock_file = home.path(session_budgets.FOLDER, f"lock-{home.session_file(caller.session)}")
    try:
        with lock.held(lock_file, wait=0, doing="checking a budget"):
            check(caller, is_first=is_first)
    except lock.Busy:
        pass  # The last check is still reading.


def check(caller: "Caller", *, is_first: bool = False) -> None:
    """Price the session's transcripts, and record how each of its budgets stands."""
    from ratchet import store
    from ratchet.board import budgets

    with store.reading() as db:
        in_force = budgets.in_force(db, caller)
    if not in_force:
        return
    from functools import partial

    from ratchet.usage import costs
    from ratchet.worker import prices

    price = partial(prices.of_total, weights=caller.config.usage.weights)
    own = costs.of_session(caller.session, price)
    # An agent that calls tools has used tokens, so its host keeps no transcript that we can read.
    # At the first check, the host may just not have written it yet.
    is_unreadable = not own.tokens and not is_first
    measured = {}
    for budget in in_force:
        spent = own
        if budget.task:
            spent = costs.of_task(budget.task, price)
        measured[budget.subject] = (spent.dollars, spent.has_unpriced or is_unreadable)
    budgets.record_spend(caller, measured)
