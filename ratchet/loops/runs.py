"""A loop's runs and attempts, as events. Every log, chart and report is read from these."""

from dataclasses import dataclass, field
from typing import Any

from ratchet import store
from ratchet.store import events

Record = dict[str, Any]

KEPT, DISCARDED, ERROR = "kept", "discarded", "error"
_INDEX = "loops"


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
    def cost(self) -> float:
        return float(sum(each.get("cost") or 0 for each in (*self.attempts, *self.notes)))

    def record_attempt(self, attempt: Record) -> Record:
        self.attempts.append(self._append(f"loop/{self.id}", "loop.attempt", attempt))
        return self.attempts[-1]

    def note(self, kind: str, **data: object) -> None:
        self.notes.append({"kind": kind} | self._append(f"loop/{self.id}", f"loop.{kind}", data))

    def end(self, stop_reason: str, **result: object) -> None:
        """A run may be resumed, and then ends again."""
        ended = self._append(_INDEX, "loop.ended", {"stop_reason": stop_reason, "result": result})
        self.ended_at, self.stop_reason, self.result = ended["at"], stop_reason, result

    def resume(self) -> None:
        self._append(_INDEX, "loop.resumed", {})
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
            return _record(events.append(db, kind=kind, data={"run": self.id} | data, **where))


def start(repo: str, session: str, loop: str, name: str, settings: Record) -> Run:
    with store.writing() as db:
        number = sum(event.kind == "loop.started" for event in events.about(db, repo, _INDEX)) + 1
        data = {"run": f"R-{number:04d}", "loop": loop, "name": name, "settings": settings}
        event = events.append(
            db, repo=repo, subject=_INDEX, kind="loop.started", session=session, data=data
        )
    return _started(event, session)


def find(
    repo: str,
    session: str,
    *,
    loop: str | None = None,
    name: str | None = None,
    last: int | None = None,
) -> list[Run]:
    """A repo's runs, oldest first: all of them, or the last few. `session` writes what follows."""
    if not store.exists():
        return []
    found: dict[str, Run] = {}
    with store.reading() as db:
        for event in events.about(db, repo, _INDEX):
            if event.kind == "loop.started":
                found[event.data["run"]] = _started(event, session)
            else:
                run = found[event.data["run"]]
                run.ended_at = event.at if event.kind == "loop.ended" else None
                run.stop_reason = event.data.get("stop_reason")
                run.result = event.data.get("result", {})
        wanted = [r for r in found.values() if loop in (None, r.loop) and name in (None, r.name)]
        wanted = wanted[-last:] if last else wanted
        for run in wanted:
            for event in events.about(db, repo, f"loop/{run.id}"):
                if event.kind == "loop.attempt":
                    run.attempts.append(_record(event))
                else:
                    run.notes.append({"kind": event.kind.removeprefix("loop.")} | _record(event))
    return wanted


def latest(
    repo: str, session: str, *, loop: str | None = None, name: str | None = None
) -> Run | None:
    return next(iter(find(repo, session, loop=loop, name=name, last=1)), None)


def _started(event: events.Event, session: str) -> Run:
    data = event.data
    return Run(
        event.repo, session, data["run"], data["loop"], data["name"], data["settings"], event.at
    )


def _record(event: events.Event) -> Record:
    return event.data | {"at": event.at}
