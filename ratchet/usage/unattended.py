"""What the loops and the herd recorded as spent, and one total over them and the sessions.

A worker's spend is in an event, and often in a transcript too. Each may lack something: the event
is not written until the worker ends, and a transcript leaves out compaction. So of the two figures
for one job, the larger counts.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ratchet import clock
from ratchet.board.approval import HERD_PREFIX
from ratchet.store.events import Event
from ratchet.usage import spend
from ratchet.usage.responses import Thread
from ratchet.usage.spend import Spend

SESSIONS = "sessions"
LOOPS = "loops"
HERD = "herd"


class _Launch(NamedTuple):
    at: float
    job: str


class Jobs:
    """A job is the loops, or one of the herd's workers or reviewers, by its session's name.

    The workers whose session no hook has named cannot be told apart, so they are one job, `HERD`.
    """

    def __init__(self, events: Iterable[Event], named: set[str], since: float) -> None:
        self.recorded: dict[str, list[Spend]] = defaultdict(list)
        self._named = named
        self._since = since
        self._workers: set[str] = set()
        self._spans: dict[tuple[str, str, float], tuple[float, str]] = {}
        self._launches: dict[tuple[str, str], _Launch] = {}
        for event in events:
            self._fold(event, clock.parse(event.at))

    def job_of(self, session: str, main: Thread | None) -> str:
        """Return the job that a session worked for, given its main thread, or else `SESSIONS`."""
        if session in self._workers:
            return session
        if main is None or not main.is_headless:
            return SESSIONS
        for (_, _, start), (end, job) in self._spans.items():
            if start <= main.begun <= end and job in (LOOPS, HERD):
                return job
        return SESSIONS

    def _fold(self, event: Event, at: float) -> None:
        if event.kind == "loop.started" or event.kind == "loop.resumed":
            self._launches[event.repo, event.data["run"]] = _Launch(at, LOOPS)
        elif event.kind == "loop.attempt" or event.kind == "loop.call":
            self._spent(event.repo, event.data["run"], at, spend.of_records([event.data]))
        elif event.kind == "herd.worker-exit":
            used = spend.of_worker(event.data["usage"])
            self._spent(event.repo, f"work {event.data['issue']}", at, used)
        elif event.kind == "herd.review-exit":
            used = spend.of_worker(event.data["usage"])
            self._spent(event.repo, f"review {event.data['issue']}", at, used)
        elif event.kind == "herd.review":
            session = HERD_PREFIX + event.data["reviewer"]
            self._launched(event.repo, f"review {event.data['issue']}", at, session)
        elif (
            event.kind == "herd.dispatch"
            or event.kind == "herd.resume"
            or event.kind == "herd.rework"
        ):
            self._launched(event.repo, f"work {event.data['issue']}", at, event.data["owner"])

    def _launched(self, repo: str, name: str, at: float, session: str) -> None:
        job = session if session in self._named else HERD
        self._launches[repo, name] = _Launch(at, job)
        self._spans[repo, name, at] = (math.inf, job)
        self._workers.add(session)

    def _spent(self, repo: str, name: str, at: float, used: Spend) -> None:
        launch = self._launches.get((repo, name))
        if launch is None:
            return
        self._spans[repo, name, launch.at] = (at, launch.job)
        if at >= self._since:
            self.recorded[launch.job].append(used)


def by_source(jobs: Jobs, in_transcripts: Mapping[str, Spend]) -> dict[str, Spend]:
    """Return what the sessions, the loops and the herd spent. Nothing is in two of them."""
    parts: dict[str, list[Spend]] = {SESSIONS: [], LOOPS: [], HERD: []}
    for job in sorted(in_transcripts.keys() | jobs.recorded.keys()):
        recorded = spend.total(jobs.recorded.get(job, ()))
        parts.get(job, parts[HERD]).append(_larger(recorded, in_transcripts.get(job)))
    return {source: spend.total(found) for source, found in parts.items()}


def _larger(recorded: Spend, read: Spend | None) -> Spend:
    if read is None:
        return recorded
    dearer = max(read, recorded, key=lambda spent: spent.dollars)
    return dearer._replace(tokens=max(read.tokens, recorded.tokens))
