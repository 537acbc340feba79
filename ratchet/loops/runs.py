"""A loop's runs and attempts, as events. Every log, chart and report is read from these."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ratchet import home, store
from ratchet.board import host_process
from ratchet.store import events, kinds
from ratchet.usage.spend import Spend, of_records

Record = dict[str, Any]

KEPT, DISCARDED, ERROR = "kept", "discarded", "error"
FINISHED, PAUSED, INTERRUPTED, NOT_STARTED = "finished", "paused", "interrupted", "could not start"
_INDEX = "loops"
_PUBLIC_OF_ATTEMPT = (
    "number", "status", "summary", "files", "judge", "reason", "score_before", "score_after",
    "patch", "seconds", "cost",
)  # fmt: skip


@dataclass
class Run:
    """`loop` is torque, lever or evolve, and `name` its target. `repo` may be any folder."""

    repo: str
    session: str
    id: str
    loop: str
    name: str
    settings: Record
    """What it was started with: all that a resumed run, or a report, needs to know."""
    started_at: str
    ended_at: str | None = None
    stop_reason: str | None = None
    """None while it runs, and after a crash."""
    result: Record = field(default_factory=dict)
    attempts: list[Record] = field(default_factory=list)
    notes: list[Record] = field(default_factory=list)
    """Its other events, each with its `kind`, such as a pause or a call that was no attempt."""

    @property
    def kept(self) -> list[Record]:
        return [attempt for attempt in self.attempts if attempt["status"] == KEPT]

    @property
    def rounds(self) -> list[Record]:
        """One attempt for each number: of a swarm's, the one that was kept, or else the last."""
        ordered = sorted(self.attempts, key=lambda each: (each["number"], each["status"] == KEPT))
        return list({attempt["number"]: attempt for attempt in ordered}.values())

    @property
    def spend(self) -> Spend:
        """Return what its attempts and its other calls of an agent have spent."""
        return of_records([*self.attempts, *self.notes])

    @property
    def cost(self) -> float:
        return self.spend.dollars

    @property
    def state(self) -> str:
        """`running`, `crashed`, or why it stopped."""
        if self.stop_reason:
            return self.stop_reason
        process = self.settings.get("process")
        return "crashed" if process and host_process.is_gone(process) else "running"

    def overview(self) -> Record:
        """What `--json` says of any loop's run."""
        return {
            "run": self.id,
            "loop": self.loop,
            "target": self.name,
            "state": self.state,
            "done": len(self.rounds),
            "landed": len(self.kept),
            "rolled_back": len(self.rounds) - len(self.kept),
            "cost": self.spend.cost,
            "started_at": self.started_at,
            "ended_at": self.ended_at,
        }

    def attempts_as_json(self) -> list[Record]:
        return [{key: each[key] for key in _PUBLIC_OF_ATTEMPT} for each in self.attempts]

    def save_result(self, name: str, data: bytes) -> str:
        """Keep a file for the user to take, and return its path."""
        folder = f"{self.started_at.replace(':', '')}-{self.id}"
        return home.write("results", folder, name, data=data)

    def record_attempt(self, attempt: Record) -> Record:
        self.attempts.append(self._append(f"loop/{self.id}", "loop.attempt", attempt))
        return self.attempts[-1]

    @kinds.run_writer
    def note(self, kind: str, **data: object) -> None:
        self.notes.append({"kind": kind} | self._append(f"loop/{self.id}", f"loop.{kind}", data))

    def end(self, stop_reason: str, **result: object) -> None:
        """A run may be resumed, and then ends again."""
        ended = self._append(_INDEX, "loop.ended", {"stop_reason": stop_reason, "result": result})
        self.ended_at, self.stop_reason, self.result = ended["at"], stop_reason, result

    def resume(self) -> None:
        self.settings |= _this_process()
        self._append(_INDEX, "loop.resumed", _this_process())
        self.note("resumed")
        self.ended_at = self.stop_reason = None

    def is_asked_to_pause(self) -> bool:
        with store.reading() as db:
            kinds = [event.kind for event in events.about(db, self.repo, f"loop/{self.id}")]
        asked = [kind for kind in kinds if kind in ("loop.pause", "loop.resumed")]
        return asked[-1:] == ["loop.pause"]

    def _append(self, subject: str, kind: str, data: Record) -> Record:
        with store.writing() as db:
            where = {"repo": self.repo, "subject": subject, "session": self.session}
            return _record(
                events.append_unchecked(db, kind=kind, data={"run": self.id} | data, **where)
            )


def start(repo: str, session: str, loop: str, name: str, settings: Record) -> Run:
    settings = settings | _this_process()
    with store.writing() as db:
        number = sum(event.kind == "loop.started" for event in events.about(db, repo, _INDEX)) + 1
        data: kinds.LoopStartedData = {
            "run": f"R-{number:04d}",
            "loop": loop,
            "name": name,
            "settings": settings,
        }
        event = events.append(
            db, repo=repo, subject=_INDEX, kind="loop.started", session=session, data=data
        )
    return _started(event, session)


def find(repo: str, session: str, *, loop: str | None = None, name: str | None = None) -> list[Run]:
    """A repo's runs, oldest first. `session` writes what follows."""
    if not store.exists():
        return []
    with store.reading() as db:
        return [_filled(db, run) for run in _listed(db, repo, session, loop, name)]


def latest(
    repo: str,
    session: str,
    *,
    loop: str | None = None,
    where: Callable[[Run], bool] = lambda run: True,
) -> Run | None:
    """Of the runs that did start. `where` sees a run without its attempts and notes."""
    if not store.exists():
        return None
    with store.reading() as db:
        for run in reversed(_listed(db, repo, session, loop, None)):
            if run.stop_reason != NOT_STARTED and where(run):
                return _filled(db, run)
    return None


def _listed(db: store.Db, repo: str, session: str, loop: str | None, name: str | None) -> list[Run]:
    found: dict[str, Run] = {}
    for event in events.about(db, repo, _INDEX):
        if event.kind == "loop.started":
            found[event.data["run"]] = _started(event, session)
        elif event.kind == "loop.ended" and event.data["run"] in found:
            run = found[event.data["run"]]
            run.ended_at = event.at
            run.stop_reason = event.data["stop_reason"]
            run.result = event.data["result"]
        elif event.kind == "loop.resumed" and event.data["run"] in found:
            run = found[event.data["run"]]
            run.ended_at = run.stop_reason = None
            run.result = {}
            run.settings["process"] = event.data.get("process")
    return [run for run in found.values() if loop in (None, run.loop) and name in (None, run.name)]


def _filled(db: store.Db, run: Run) -> Run:
    for event in events.about(db, run.repo, f"loop/{run.id}"):
        if event.kind == "loop.attempt":
            run.attempts.append(_record(event))
        else:
            run.notes.append({"kind": event.kind.removeprefix("loop.")} | _record(event))
    return run


def _this_process() -> Record:
    """By this a reader tells a run that is going from one that crashed."""
    return {"process": host_process.identify(os.getpid())}


def _started(event: "kinds.LoopStarted", session: str) -> Run:
    data = event.data
    return Run(
        event.repo, session, data["run"], data["loop"], data["name"], data["settings"], event.at
    )


def _record(event: events.Event) -> Record:
    return {**event.data, "at": event.at}
