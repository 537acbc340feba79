"""The herd's events, and all that it knows from them. A restart reads the same fold."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, cast

from ratchet import clock, store
from ratchet.board.caller import Caller
from ratchet.store import events, herd, kinds
from ratchet.store.events import Event
from ratchet.usage.spend import Spend, total

if TYPE_CHECKING:
    from ratchet.store.catalogue.herd import WorkerExited

Launch = Literal["dispatch", "resume", "rework"]
Ending = Literal[
    "clean", "crash", "no-claim", "overtime", "closed",
    "interrupted", "spend-limit", "time-limit", "rate-limit",
]  # fmt: skip
_BLAMELESS = ("interrupted", "spend-limit", "time-limit", "rate-limit")


@dataclass
class WorkerRun:
    """One worker's time on an item."""

    kind: str
    adapter: str
    process: str
    boot: str
    log: str
    started_at: float
    claims_before: int
    claimed: bool = False
    ending: Ending | None = None
    exit_code: int | None = None

    @property
    def is_blameless(self) -> bool:
        """Whether it ended for a reason that counts against neither its item nor its adapter."""
        return self.ending in _BLAMELESS


@dataclass
class Track:
    """An item that the herd has started a worker on."""

    number: int
    ref: str
    owner: str
    worker: WorkerRun
    """The latest."""
    retries: int = 0
    worked_by: str | None = None
    """The adapter that last claimed it."""
    answered: set[str] = field(default_factory=set)
    """The rejections and conflicts that have had their rework."""
    submitted: str | None = None
    given_up: bool = False
    usage: dict[str, float] = field(default_factory=dict)

    @property
    def is_running(self) -> bool:
        return self.worker.ending is None

    @property
    def spend(self) -> Spend:
        """Return what all its workers have spent."""
        tokens = self.usage.get("tokensIn", 0) + self.usage.get("tokensOut", 0)
        return Spend(int(tokens), self.usage.get("costUsd"))


class HerdJournal:
    """It reads the herd's whole history, unless it is opened `on_demand`.

    Then it starts with what a herd needs before its first poll, and `load` reads other items.
    """

    def __init__(
        self,
        caller: Caller,
        on_event: Callable[[Event], None] = lambda _: None,
        *,
        on_demand: bool = False,
    ) -> None:
        self._caller = caller
        self._on_event = on_event
        self.tracks: dict[int, Track] = {}
        self.escalations: dict[tuple[int | None, str], kinds.HerdEscalation] = {}
        self.last_turns: dict[str, int] = {}
        """For each adapter, the place in the log where it was last given an item."""
        self.waits: dict[str, float] = {}
        """For each adapter that met a rate limit, the time at which it may be used again."""
        self.count: kinds.HerdCountStarted | None = None
        """The start of the count of spend, while one is open."""
        self._retries_read = 0
        self._on_demand = on_demand
        self._loaded: set[int] = set()
        if not store.exists():
            return
        with store.reading() as db:
            for latest in events.about(db, caller.repo, herd.SUBJECT, last=1):
                self._retries_read = latest.id
            if on_demand:
                self._loaded = herd.issues_needed_at_start(db)
                history = herd.events_of(db, caller.repo, self._loaded)
            else:
                history = events.about(db, caller.repo, herd.SUBJECT)
        for event in history:
            self._fold(event)

    def load(self, numbers: Iterable[int]) -> None:
        """Read the history of those of these items that have not been read yet."""
        missing = set(numbers) - self._loaded
        if not self._on_demand or not missing:
            return
        if store.exists():
            with store.reading() as db:
                history = herd.events_of(db, self._caller.repo, missing)
            for event in history:
                self._fold(event)
        self._loaded |= missing

    @property
    def cost(self) -> float:
        return total(track.spend for track in self.tracks.values()).dollars

    def counted_cost(self) -> float:
        """Return the cost in every event that has a `usage`, since the open count began."""
        if self.count is None:
            return 0.0
        usages = (
            cast("WorkerExited", event.data).get("usage") for event in self._after(self.count.id)
        )
        return sum(usage.get("costUsd", 0.0) for usage in usages if usage)

    def take_retries(self) -> list[int]:
        """Return the items that another process has asked to retry since the last call."""
        found = []
        for event in self._after(self._retries_read):
            self._retries_read = event.id
            if event.kind == "herd.retry":
                self.load([event.data["issue"]])
                self._fold(event)
                found.append(event.data["issue"])
        return found

    def _after(self, position: int) -> list[Event]:
        if not store.exists():
            return []
        with store.reading() as db:
            return events.about(db, self._caller.repo, herd.SUBJECT, after=position)

    def prepare(self) -> None:
        """Create the database now, or the first worker could claim before it was on record."""
        with store.writing():
            pass

    @kinds.herd_writer
    def add(self, kind: str, issue: int | None, /, **data: object) -> None:
        caller = self._caller
        if issue is not None:
            self.load([issue])  # Or a later load would fold this event a second time.
        if issue in self.tracks:
            data["ref"] = self.tracks[issue].ref
        with store.writing() as db:
            event = events.append_unchecked(
                db,
                repo=caller.repo,
                subject=herd.SUBJECT,
                kind=f"herd.{kind}",
                session=caller.session,
                data={"issue": issue, **data},
            )
        self._fold(event)
        self._on_event(event)

    def forgive(self, number: int) -> None:
        """Start afresh on an item, if it was given up. Its next launch records that."""
        track = self.tracks.get(number)
        if track and track.given_up:
            track.given_up, track.retries, track.worker.ending = False, 0, "interrupted"

    def presume_ended(self, is_dead: Callable[[WorkerRun], bool]) -> None:
        """See a killed herd's workers as a restart would, without recording anything."""
        for track in self.tracks.values():
            if track.is_running and is_dead(track.worker):
                track.worker.ending = "interrupted"

    def _fold(self, event: Event) -> None:
        if event.kind in ("herd.dispatch", "herd.resume", "herd.rework"):
            self._launched(event)
        elif event.kind == "herd.escalation":
            number = event.data["issue"]
            self.escalations[number, event.data["key"]] = event
            if number in self.tracks and event.data["givesUp"]:
                self.tracks[number].given_up = True
        elif event.kind == "herd.retry":
            self.forgive(event.data["issue"])
        elif event.kind == "herd.count-started":
            self.count = event
        elif event.kind == "herd.count-ended":
            self.count = None
        elif event.kind == "herd.adapter-wait":
            until = event.data["until"]
            self.waits[event.data["adapter"]] = clock.parse(until) if until else 0.0
        elif event.kind == "herd.claim-detected" and event.data["issue"] in self.tracks:
            track = self.tracks[event.data["issue"]]
            track.worker.claimed, track.worked_by = True, track.worker.adapter
        elif event.kind == "herd.pr-detected" and event.data["issue"] in self.tracks:
            self.tracks[event.data["issue"]].submitted = event.data["head"]
        elif event.kind == "herd.worker-exit" and event.data["issue"] in self.tracks:
            data = event.data
            track = self.tracks[data["issue"]]
            track.worker.ending, track.worker.exit_code = data["ending"], data["exitCode"]
            for name, amount in data["usage"].items():
                track.usage[name] = track.usage.get(name, 0) + amount

    def _launched(self, event: "kinds.HerdDispatch | kinds.HerdResume | kinds.HerdRework") -> None:
        kind = event.kind.removeprefix("herd.")
        data, number = event.data, event.data["issue"]
        adapter, at = data["adapter"], clock.parse(event.at)
        worker = WorkerRun(
            kind, adapter, data["process"], data["boot"], data["log"], at, data["claims"]
        )
        track = self.tracks.setdefault(number, Track(number, data["ref"], data["owner"], worker))
        track.worker, track.retries, track.given_up = worker, data["retries"], False
        track.answered.update(data["answers"])
        if kind == "dispatch":
            # Items are not always loaded in the order of their events.
            self.last_turns[adapter] = max(event.id, self.last_turns.get(adapter, 0))
