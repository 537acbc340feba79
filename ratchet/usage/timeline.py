"""Which task each session held at each moment, replayed from the board's events."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ratchet import clock
from ratchet.store.events import Event

if TYPE_CHECKING:
    from ratchet.store import kinds

T = TypeVar("T")


class Steps(Generic[T]):
    """A value that changes over time."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.values: list[T] = []

    def set(self, at: float, value: T) -> None:
        # The log's order holds even if the clock was set back.
        self.times.append(max([at, *self.times[-1:]]))
        self.values.append(value)

    def at(self, moment: float) -> T:
        """Return the value at a moment. Before the first step, it is that of the first."""
        index = bisect_right(self.times, moment) - 1
        return self.values[max(index, 0)]


class Dispatch(NamedTuple):
    task: str | None
    role: str


class Timeline:
    """Answers which task a session held at a moment, and which subagents it had started.

    A `host_session` is the id in a transcript. The board's id differs if a launcher chose it.
    """

    def __init__(self, events: Iterable[Event]) -> None:
        self.repo_of: dict[str, str] = {}  # Of each task that was ever claimed.
        self.reviews: dict[str, list[float]] = defaultdict(list)
        self.holders: dict[str, set[str]] = defaultdict(set)
        self.visitors: dict[str, set[str]] = defaultdict(set)  # By repo.
        self.first_task: dict[str, str] = {}
        self.work_started: dict[str, float] = {}  # At its first claim or dispatch.
        self.forked_at: dict[str, float] = {}
        self.started: set[str] = set()  # The sessions that a hook has registered.
        self.moments: list[float] = []  # No answer changes at any other time.
        self._names: dict[str, Steps[str]] = defaultdict(Steps)
        self._held: dict[str, Steps[str | None]] = defaultdict(Steps)
        self._dispatches: dict[tuple[str, str], Steps[Dispatch]] = defaultdict(Steps)
        # The state of the replay.
        self._holder: dict[str, str] = {}
        self._holds: dict[str, list[str]] = defaultdict(list)
        self._blocked: set[str] = set()
        self._ended: set[str] = set()
        for event in events:
            self._fold(event)

    def _fold(self, event: Event) -> None:
        at = clock.parse(event.at)
        self.moments.append(at)
        if event.kind == "task.claimed":
            self._claimed(event, at)
        elif event.kind == "task.status":
            self._moved(event, at)
        elif event.kind == "session.started":
            self._started(event, at)
        elif event.kind == "session.ended":
            self._finished(event, at)
        elif event.kind == "subagent.started":
            self._dispatched(event, at)

    def session(self, host_session: str, moment: float) -> str:
        names = self._names.get(host_session)
        if names:
            return names.at(moment)
        return host_session

    def host_sessions(self, sessions: set[str]) -> set[str]:
        named = (host for host, names in self._names.items() if sessions.intersection(names.values))
        return sessions.union(named)

    def registered_at(self, host_session: str) -> float:
        names = self._names.get(host_session)
        return names.times[0] if names else 0.0

    def task(self, session: str, moment: float) -> str | None:
        held = self._held.get(session)
        return held.at(moment) if held else None

    def dispatch(self, session: str, agent: str, moment: float) -> Dispatch | None:
        """Return how a subagent was last started. One that is resumed starts again."""
        starts = self._dispatches.get((session, agent))
        return starts.at(moment) if starts else None

    def round(self, task: str, moment: float) -> int:
        return bisect_left(self.reviews.get(task, ()), moment) + 1

    def _claimed(self, event: Event, at: float) -> None:
        task = event.subject
        session = event.session
        self._release(task, at)
        self._holder[task] = session
        self._ended.discard(session)
        self.repo_of[task] = event.repo
        self.holders[task].add(session)
        self.visitors[event.repo].add(session)
        self.first_task.setdefault(session, task)
        self.work_started.setdefault(session, at)
        if task not in self._blocked:  # A cleared session's blocked tasks are carried over too.
            self._hold(task, at)

    def _moved(self, event: "kinds.TaskStatus", at: float) -> None:
        task = event.subject
        to = event.data["to"]
        if to == "review":
            self.reviews[task].append(at)
        elif to != "in_progress":
            self._release(task, at)
        elif task in self._blocked and task in self._holder:
            self._hold(task, at)
        if to == "blocked":
            self._blocked.add(task)
        else:
            self._blocked.discard(task)

    def _started(self, event: "kinds.SessionStarted", at: float) -> None:
        host_session = event.data.get("host_session") or event.session
        self._names[host_session].set(at, event.session)
        self.started.add(event.session)
        self.visitors[event.repo].add(event.session)
        if event.data.get("source") == "fork":
            self.forked_at.setdefault(host_session, at)
        self._ended.discard(event.session)
        self._mark(event.session, at)

    def _finished(self, event: Event, at: float) -> None:
        """Note a session's end. What it left in review is still its own, should it be resumed."""
        self._ended.add(event.session)
        self._mark(event.session, at)

    def _dispatched(self, event: "kinds.SubagentStarted", at: float) -> None:
        self.work_started.setdefault(event.session, at)
        started = Dispatch(self._current(event.session), event.data["role"])
        self._dispatches[event.session, event.agent or ""].set(at, started)

    def _hold(self, task: str, at: float) -> None:
        self._holds[self._holder[task]].append(task)
        self._mark(self._holder[task], at)

    def _release(self, task: str, at: float) -> None:
        session = self._holder.get(task)
        if session is not None and task in self._holds[session]:
            self._holds[session].remove(task)
            self._mark(session, at)

    def _current(self, session: str) -> str | None:
        holds = self._holds[session]
        if holds and session not in self._ended:
            return holds[-1]
        return None

    def _mark(self, session: str, at: float) -> None:
        if session not in self._held:
            self._held[session].set(-math.inf, None)
        self._held[session].set(at, self._current(session))
