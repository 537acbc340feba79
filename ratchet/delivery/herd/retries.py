"""Asking a herd to try again on items that it gave up."""

from collections.abc import Callable

from ratchet.board import herd_lock
from ratchet.board.caller import Caller
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.settings import Orders
from ratchet.errors import RatchetError


def hand_over(caller: Caller, orders: Orders, say: Callable[[str], None]) -> bool:
    """Pass the named items to the running herd. False if there is none, or none was given up."""
    if not orders.scope or not herd_lock.is_running(caller.checkout):
        return False
    journal = HerdJournal(caller, on_demand=True)
    journal.load(orders.scope)
    given_up = [n for n, track in journal.tracks.items() if track.given_up and n in orders.scope]
    if not given_up:
        return False
    for number in sorted(orders.scope):
        if number not in given_up:
            say(f"Left out: {number} was not given up, and another herd is running.")
            continue
        say(ask(caller, number))
    return True


def ask(caller: Caller, number: int) -> str:
    """Have the running herd, or else the next one, try an item again. Returns what will happen."""
    journal = HerdJournal(caller, on_demand=True)
    journal.load([number])
    track = journal.tracks.get(number)
    if track is None or not track.given_up:
        raise RatchetError(f"The herd has not given up item {number}. See `ratchet herd status`.")
    journal.add("retry", number)
    if herd_lock.is_running(caller.checkout):
        when = "at its next poll, within its own limits"
        return f"The running herd will try {track.ref} again {when}."
    return f"No herd is running. The next `ratchet herd run` will try {track.ref} again."
