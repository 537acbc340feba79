"""Who runs a board command, and where."""

import os

from ratchet import checkout
from ratchet.board.caller import Caller, writer
from ratchet.cli.base import current_checkout, flag


def current_caller() -> Caller:
    session = writer(flag("session"))
    return Caller(_governing(current_checkout()), session)


def _governing(innermost: checkout.Checkout) -> checkout.Checkout:
    """As in the hooks, a submodule with no config shares the board of the repo around it."""
    found: checkout.Checkout | None = innermost
    while found and not found.opted_in:
        parent = os.path.dirname(found.root)
        found = checkout.enclosing(parent) if parent != found.root else None
    return found or innermost
