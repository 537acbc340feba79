"""The sessions that the herd's agents have on the board.

A host in which ratchet is not installed runs no session hook, so the herd does that work. It is
what lets `usage` book a worker's spend to its task, and the task's budget bind the worker.
"""

from ratchet import store
from ratchet.board import registry
from ratchet.board.caller import Caller
from ratchet.store import sessions
from ratchet.worker.metering import HostSession


def start(caller: Caller, host_session: HostSession) -> None:
    """Register the caller's session, unless its host's own hook has done so."""
    seen = registry.SessionInfo(
        host=host_session.host,
        host_session=host_session.id,
        folder=caller.repo,
        transcript=None,
        pid=None,
        mode="headless",
        launcher="platform",
    )
    with store.writing() as db:
        known = sessions.get(db, caller.session)
        if known is None or known.host_session != host_session.id or known.ended_at:
            registry.start(db, caller, seen, "startup")


def end(caller: Caller, reason: str) -> None:
    """End the caller's session, if it is open. A host that is killed has no chance to."""
    with store.writing() as db:
        session = sessions.get(db, caller.session)
        if session and not session.ended_at:
            registry.record(db, caller, "session.ended", reason=reason)
