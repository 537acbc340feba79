"""A loop's runs and attempts, as events. Every log, chart and report is read from these."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NotRequired, Unpack, cast

from ratchet import home, store
from ratchet.board import host_process
from ratchet.errors import RatchetError
from ratchet.loops import live
from ratchet.store import events, kinds
from ratchet.usage.spend import Spend, of_records, total

Record = dict[str, Any]
"""Any JSON object other than an event's data."""

# `status` loads this module, and the catalogue costs more to import than its budget allows.
if TYPE_CHECKING:
    from ratchet.store.catalogue.loops import (
        AttemptRecorded,
        LoopRunEnded,
        Resumed,
        RunResult,
        RunSettings,
    )

    class AttemptRecord(kinds.LoopAttemptData):
        """A stored attempt and its time. Evolve adds its `verdict` for whoever watches."""

        at: str
        verdict: NotRequired[Record | None]

else:
    AttemptRecord = dict

KEPT = "kept"
DISCARDED = "discarded"
ERROR = "error"
FINISHED = "finished"
PAUSED = "paused"
INTERRUPTED = "interrupted"
NOT_STARTED = "could not start"
_INDEX = "loops"
_RECENT_EVENTS = 20
_PUBLIC_OF_ATTEMPT = (
    "number", "status", "summary", "files", "judge", "reason", "score_before", "score_after",
    "patch", "seconds", "cost", "no_gain", "lines_added", "lines_removed",
)  # fmt: skip


def _no_result() -> "RunResult":
    return {}


def commit_of(kept: AttemptRecord) -> str:
    """Return the commit of an attempt that was kept."""
    assert kept["commit"], "only an attempt that was not kept has no commit"
    return kept["commit"]


@dataclass
class Run:
    """One run of a loop. `loop` is torque, lever or evolve, and `name` is its target.

    `repo` may be any folder, since a lever does not need git.
    """

    repo: str
    session: str
    id: str
    loop: str
    name: str
    settings: "RunSettings"
    """What it was started with: all that a resumed run, or a report, needs to know."""
    started_at: str
    ended_at: str | None = None
    stop_reason: str | None = None
    """None while it runs, and after a crash."""
    result: "RunResult" = field(default_factory=_no_result)
    attempts: list[AttemptRecord] = field(default_factory=list)
    notes: "list[kinds.RunNote]" = field(default_factory=list)
    """Its other events, each with its `kind`, such as a pause or a call that was no attempt."""

    @property
    def kept(self) -> list[AttemptRecord]:
        return [attempt for attempt in self.attempts if attempt["status"] == KEPT]

    @property
    def rounds(self) -> list[AttemptRecord]:
        """Return one attempt for each number. For a swarm, that is the kept one or the last."""
        ordered = sorted(self.attempts, key=lambda each: (each["number"], each["status"] == KEPT))
        return list({attempt["number"]: attempt for attempt in ordered}.values())

    @property
    def key(self) -> str:
        """Return the name of its files in `live`."""
        return home.key(self.started_at, self.id, self.loop, self.name)

    @property
    def spend(self) -> Spend:
        """Return what its attempts and other calls have spent, with those that are still open."""
        recorded = of_records([*self.attempts, *self.notes])
        return total([recorded, *live.open_calls(self.key).values()])

    @property
    def waiting(self) -> str | None:
        """Return the usage limit that it is waiting out, if it is."""
        if self.state != "running":
            return None
        return live.wait_of(self.key)

    @property
    def cost(self) -> float:
        return self.spend.dollars

    @property
    def state(self) -> str:
        """Return `running`, `crashed`, or why it stopped."""
        if self.stop_reason:
            return self.stop_reason
        process = self.settings.get("process")
        if process and host_process.is_gone(process):
            return "crashed"
        return "running"

    def overview(self) -> Record:
        """Return the keys that `--json` prints for a run of any loop."""
        return {
            "run": self.id,
            "loop": self.loop,
            "target": self.name,
            "state": self.state,
            "waiting": self.waiting,
            "done": len(self.rounds),
            "landed": len(self.kept),
            "rolled_back": len(self.rounds) - len(self.kept),
            "cost": self.spend.cost,
            "started_at": self.started_at,
            "ended_at": self.ended_at,
        }

    def attempts_as_json(self) -> list[Record]:
        return [{key: each.get(key) for key in _PUBLIC_OF_ATTEMPT} for each in self.attempts]

    def save_result(self, name: str, data: bytes) -> str:
        """Keep a file for the user to take, and return its path."""
        folder = f"{self.started_at.replace(':', '')}-{self.id}"
        return home.write("results", folder, name, data=data)

    def record_attempt(self, attempt: "AttemptRecorded") -> AttemptRecord:
        event = self._append(f"loop/{self.id}", "loop.attempt", attempt)
        self._take_in(event)
        return self.attempts[-1]

    def record_call(self, call: live.OpenCall, spent: Spend) -> None:
        """Record the spend of a call that was not an attempt."""
        self.note("call", purpose=call.purpose, **spent.as_record())
        call.close()

    def record_open_calls(self, purpose: str | None = None) -> None:
        """Record the calls that have ended with no event: all, or those with this purpose."""
        for call, spent in live.open_calls(self.key).items():
            if purpose not in (None, call.purpose):
                continue
            if spent.tokens or spent.cost:
                self.record_call(call, spent)
            else:
                call.close()

    @kinds.run_writer
    def note(self, kind: str, **data: object) -> None:
        self._take_in(self._append(f"loop/{self.id}", f"loop.{kind}", data))

    def end(self, stop_reason: str, **result: "Unpack[RunResult]") -> None:
        """Record why the run stopped. A run that is resumed ends again later."""
        self.record_open_calls()
        data: LoopRunEnded = {"stop_reason": stop_reason, "result": result}
        ended = self._append(_INDEX, "loop.ended", data)
        self.ended_at = ended.at
        self.stop_reason = stop_reason
        self.result = result

    def recover(self) -> None:
        """Record the spend that a killed process left open, and clear its wait."""
        self.record_open_calls()
        live.end_wait(self.key)

    def resume(self) -> None:
        self.recover()
        process = _this_process()
        self.settings["process"] = process
        data: Resumed = {"process": process}
        self._append(_INDEX, "loop.resumed", data)
        self.note("resumed")
        self.ended_at = self.stop_reason = None

    def is_asked_to_pause(self) -> bool:
        with store.reading() as db:
            kinds = [event.kind for event in events.about(db, self.repo, f"loop/{self.id}")]
        asked = [kind for kind in kinds if kind in ("loop.pause", "loop.resumed")]
        return asked[-1:] == ["loop.pause"]

    def _append(self, subject: str, kind: str, data: Mapping[str, object]) -> events.Event:
        with store.writing() as db:
            return events.append_unchecked(
                db,
                repo=self.repo,
                subject=subject,
                kind=kind,
                session=self.session,
                data={"run": self.id, **data},
            )

    def _take_in(self, event: events.Event) -> None:
        """Add one of the run's own events to its attempts or its notes."""
        stored = {**event.data, "at": event.at}
        if event.kind == "loop.attempt":
            self.attempts.append(cast(AttemptRecord, stored))
        else:
            note = {**stored, "kind": event.kind.removeprefix("loop.")}
            self.notes.append(cast("kinds.RunNote", note))


def start(repo: str, session: str, loop: str, name: str, settings: "RunSettings") -> Run:
    """Record the start of a run under the repo's next id, after recovering any crashed runs."""
    settings = {**settings, "process": _this_process()}
    with store.writing() as db:
        for earlier in _listed(db, repo, session, None, None):
            if earlier.state == "crashed":
                earlier.recover()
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
    """Return a repo's runs, oldest first. New events on them are written as `session`."""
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
    """Return the latest run that did start. `where` sees a run without its attempts and notes."""
    if not store.exists():
        return None
    with store.reading() as db:
        # The answer is nearly always a recent run, so try the end of the log before all of it.
        for last in (_RECENT_EVENTS, None):
            for run in reversed(_listed(db, repo, session, loop, None, last=last)):
                if run.stop_reason != NOT_STARTED and where(run):
                    return _filled(db, run)
    return None


def latest_that_kept(
    repo: str,
    session: str,
    *,
    loop: str | None = None,
    where: Callable[[Run], bool] = lambda run: True,
) -> Run | None:
    """Return the latest run that kept something. `where` is as for `latest`."""
    if not store.exists():
        return None
    with store.reading() as db:
        for run in reversed(_listed(db, repo, session, loop, None)):
            if where(run) and _filled(db, run).kept:
                return run
    return None


def named(repo: str, session: str, typed: str) -> Run:
    """Return the run with this id, which may be typed as `R-0002`, `r-2` or `2`."""
    digits = typed.strip().upper().removeprefix("R-").lstrip("0")
    wanted = f"R-{digits:0>4}"
    listed: list[Run] = []
    if store.exists():
        with store.reading() as db:
            listed = _listed(db, repo, session, None, None)
            for run in listed:
                if run.id == wanted:
                    return _filled(db, run)
    hint = "Start one with `ratchet torque`."
    if listed:
        known = ", ".join(f"{run.id} ({run.loop} {run.name})" for run in listed[-5:])
        hint = f"The latest are {known}."
    raise RatchetError(f"There is no run {typed[:40]!r} here. {hint}")


def _listed(
    db: store.Db,
    repo: str,
    session: str,
    loop: str | None,
    name: str | None,
    *,
    last: int | None = None,
) -> list[Run]:
    """Return the runs that started within the `last` few events of the index, or all of them."""
    found: dict[str, Run] = {}
    for event in events.about(db, repo, _INDEX, last=last):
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
    """Load a run's attempts and notes into it."""
    for event in events.about(db, run.repo, f"loop/{run.id}"):
        run._take_in(event)
    return run


def _this_process() -> str:
    """Identify this process, so that a reader can tell a running run from a crashed one."""
    return host_process.identify(os.getpid())


def _started(event: "kinds.LoopStarted", session: str) -> Run:
    data = event.data
    return Run(
        event.repo, session, data["run"], data["loop"], data["name"], data["settings"], event.at
    )
