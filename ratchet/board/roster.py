"""Sessions as people ask about them: each with its state and its tasks."""

from ratchet import config, store
from ratchet.board import host_process, inputs, liveness, names, waiting
from ratchet.errors import RatchetError
from ratchet.store import sessions, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.board.caller import Caller
    from ratchet.store.sessions import Session


class SessionEntry:
    __slots__ = ("last_signal", "session", "state", "tasks", "waiting_since")

    def __init__(self, db: store.Db, session: "Session", settings: config.Config) -> None:
        self.session = session
        self.state = liveness.state(session, settings)
        self.last_signal = liveness.last_signal(session)
        self.tasks = [task.id for task in tasks.held_by(db, session.id)]
        self.waiting_since = waiting.since(db, session)

    def as_json(self) -> dict[str, object]:
        """Return the session as JSON, with its state, its tasks and where it runs."""
        session = self.session
        pid = None
        if session.process:
            pid = host_process.pid_of(session.process)
        return {
            **describe(session.id, self.state, self.waiting_since),
            "repo": session.repo,
            "folder": session.folder,
            "worktree": session.worktree,
            "branch": session.branch,
            "tasks": self.tasks,
            "host": session.host,
            "pid": pid,
            "mode": session.mode,
            "launcher": session.launcher,
            "transcript": session.transcript,
            "started_at": session.started_at,
            "last_signal": self.last_signal,
            "ended_at": session.ended_at,
        }


def describe(session_id: str, state: str, waiting_since: str | None) -> dict[str, object]:
    """Return the JSON that every session has, without the keys that do not apply."""
    data: dict[str, object] = {"id": session_id, "state": state}
    if names.short_name(session_id) != session_id:
        data["name"] = names.short_name(session_id)
    if waiting_since:
        data["waiting_since"] = waiting_since
    return data


def listing(*, only_live: bool) -> list[SessionEntry]:
    """Return the sessions of every repo, the latest signal first."""
    with store.reading() as db:
        found = [each for each in sessions.everyone(db) if not (only_live and each.ended_at)]
        settings = {repo: config.load(repo) for repo in {session.repo for session in found}}
        entries = [SessionEntry(db, session, settings[session.repo]) for session in found]
    entries.sort(key=lambda entry: entry.last_signal, reverse=True)
    return [entry for entry in entries if entry.state == "live" or not only_live]


def named(session_id: str) -> SessionEntry:
    with store.reading() as db:
        session = sessions.get(db, names.resolve(db, inputs.session_id(session_id)))
        if session:
            return SessionEntry(db, session, config.load(session.repo))
    raise RatchetError(f"There is no session {session_id}. See `ratchet session list`.")


def in_checkout(caller: "Caller") -> SessionEntry:
    """Return the open session in the caller's checkout.

    Of several, the caller's own comes first, then a living one, then the one with the latest
    signal.
    """
    with store.reading() as db:
        entries = [
            SessionEntry(db, session, caller.config)
            for session in sessions.open_in(db, caller.repo)
            if session.id == caller.session
            or (session.worktree or session.repo) == caller.checkout.root
        ]
    if not entries:
        raise RatchetError(
            "No open session is working in this checkout. See `ratchet session list`."
        )
    return max(
        entries,
        key=lambda entry: (
            entry.session.id == caller.session,
            entry.state not in liveness.DEAD,
            entry.last_signal,
        ),
    )
