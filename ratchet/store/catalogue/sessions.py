"""The events of a session and its subagents."""

from typing import TypedDict

from ratchet.store.catalogue.declare import kind


class SessionFacts(TypedDict, total=False):
    """What a hook observes about a session. Each is also a column of `sessions`."""

    repo: str
    folder: str
    worktree: str | None
    branch: str | None
    transcript: str | None
    transcript_bytes: int
    host: str
    host_session: str
    process: str | None
    mode: str
    launcher: str


@kind("session.started", "session", alive=True)
class SessionOpened(SessionFacts):
    source: str


@kind("session.prompt", "session", alive=True)
class Prompted(SessionFacts):
    """It has the facts that changed. The prompt is not stored."""

    by_person: bool


@kind("session.signal", "session", alive=True)
class Signalled(SessionFacts):
    """It has the facts that changed."""

    cause: str


@kind("session.stop_refused", "session", alive=True)
class StopRefused(TypedDict):
    tasks: list[str]


@kind("session.ended", "session", alive=True)
class SessionClosed(TypedDict):
    reason: str


@kind("session.deferred", "session", alive=False)
class Deferred(TypedDict):
    """The `start`, `prompt` or `end` before it lost the lock, and was recorded late."""

    step: str
    token: str


@kind("subagent.started", "task", "session", alive=True)
class SubagentStarted(TypedDict):
    task: str | None
    role: str


@kind("subagent.stopped", "task", "session", alive=True)
class SubagentStopped(SubagentStarted):
    transcript: str | None
