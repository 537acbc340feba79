"""Registering sessions and their signals, from what a hook has observed."""

import os

from ratchet.board import host_process, inputs
from ratchet.store import kinds, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.store import Db
    from ratchet.store.catalogue.sessions import SessionFacts
    from ratchet.store.sessions import Session

# These change as a session works. The other facts hold until it is started again.
_MOVING_FACTS = ("repo", "folder", "worktree", "branch", "transcript", "transcript_bytes")


class SessionInfo:
    """What a hook knows of the session that fired it, in no host's terms."""

    __slots__ = (
        "folder",
        "host",
        "host_session",
        "launcher",
        "mode",
        "process",
        "transcript",
        "transcript_bytes",
    )

    def __init__(
        self,
        *,
        host: str,
        host_session: str,
        folder: str,
        transcript: str | None,
        pid: int | None,
        mode: str,
        launcher: str,
    ) -> None:
        self.host = host
        self.host_session = host_session
        self.folder = folder
        self.transcript = transcript
        self.transcript_bytes = _size(transcript)
        self.process = None
        if pid:
            self.process = host_process.identify(pid)
        self.mode = mode
        self.launcher = launcher


def settle_identity(db: "Db", caller: "Caller", seen: SessionInfo) -> None:
    """Give the caller its host's id, if the one that it has is an outer session's.

    That id can be inherited without the mark that an export leaves.
    """
    own = seen.host_session
    if own not in ("", caller.session) and is_outer_session(db, caller.session, seen):
        caller.session = inputs.session_id(own)


def is_outer_session(db: "Db", session_id: str, seen: SessionInfo) -> bool:
    """Return whether an id from the environment belongs to a session that started this one."""
    owner = sessions.get(db, session_id)
    if owner is None or owner.host_session == seen.host_session:
        return False
    if owner.host_session == owner.id:
        return True  # A host chose it, so no launcher did.
    if owner.ended_at or not owner.process or seen.process in (None, owner.process):
        return False
    return not host_process.is_gone(owner.process)


def start(db: "Db", caller: "Caller", seen: SessionInfo, source: str) -> "Session":
    record(db, caller, "session.started", source=source, **_facts(caller, seen))
    session = sessions.get(db, caller.session)
    assert session is not None
    return session


def ensure(db: "Db", caller: "Caller", seen: SessionInfo) -> "Session":
    """Return the caller's session, and register it if its repo opted in after it started."""
    return sessions.get(db, caller.session) or start(db, caller, seen, "unseen")


def changed_facts(caller: "Caller", seen: SessionInfo, session: "Session") -> "SessionFacts":
    """Return the facts that have changed since the session's last event."""
    facts = _facts(caller, seen)
    watched = list(_MOVING_FACTS)
    if seen.process:
        watched.append("process")
    for name in list(facts):
        if name not in watched or facts.get(name) == getattr(session, name):
            del facts[name]  # type: ignore[misc]
    return facts


@kinds.session_writer
def record(db: "Db", caller: "Caller", kind: str, /, **data: object) -> None:
    """Append a fact about the caller's session."""
    caller.append_unchecked(db, kind, caller.repo, sessions.subject(caller.session), data)


def _facts(caller: "Caller", seen: SessionInfo) -> "SessionFacts":
    checkout = caller.checkout
    branch = checkout.branch()
    if branch:
        branch = _storable(branch)
    transcript = seen.transcript
    if transcript:
        transcript = _storable(transcript)
    worktree = None
    if checkout.is_linked:
        worktree = _storable(checkout.root)
    return {
        "folder": _storable(seen.folder),
        "host": seen.host,
        "host_session": _storable(seen.host_session),
        "launcher": _storable(seen.launcher),
        "mode": _storable(seen.mode),
        "process": seen.process,
        "transcript": transcript,
        "repo": _storable(caller.repo),
        "worktree": worktree,
        "branch": branch,
        "transcript_bytes": seen.transcript_bytes,
    }


def _storable(text: str) -> str:
    """Replace stray bytes, so that one in a folder's name does not cost a session its record."""
    return text.encode(errors="replace").decode()


def _size(path: str | None) -> int:
    if not path:
        return 0
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0
