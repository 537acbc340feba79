"""Who runs a board command, and where."""

from ratchet.board.caller import Caller, writer
from ratchet.cli.base import current_repo, flag


def current_caller() -> Caller:
    return Caller(current_repo(), writer(flag("session")))
