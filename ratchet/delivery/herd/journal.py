"""Records the herd's events and builds its state from them, so that a restart loses nothing."""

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
_AGENT_STARTS = ("herd.dispatch", "herd.resume", "herd.rework", "herd.review")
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
        """Return whether its ending counts against neither its item nor its adapter."""
        return self.ending in _BLAMELESS


@dataclass(kw_only=True)
class ReviewerRun(WorkerRun):
    """One reviewer's time on a submitted commit."""

    reviewer: str
    head: str
    verdict: Literal["approve", "changes"] | None = None
    text: str = ""
    """Its findings or, if it gave no verdict, what went wrong."""

    @property
    def has_failed(self) -> bool:
        """Return whether the reviewer had its chance and gave no verdict."""
        return self.verdict is None and self.ending in ("clean", "crash", "overtime")


@dataclass
class TrackedItem:
    """An item that the herd has started a worker on."""

    number: int
    ref: str
    owner: str
    worker: WorkerRun
    """Its latest worker."""
    retries: int = 0
    worked_by: str | None = None
    """The adapter that last claimed it."""
    answered: set[str] = field(default_factory=set)
    """The rejections and conflicts that have had their rework."""
    submitted: str | None = None
    given_up: bool = False
    usage: dict[str, float] = field(default_factory=dict)
    reviews: list[ReviewerRun] = field(default_factory=list)
    """The reviews since its latest worker started."""

    @property
    def is_running(self) -> bool:
        return self.worker.ending is None

    @property
    def review(self) -> ReviewerRun | None:
        """Return the latest of its `reviews`."""
        return self.reviews[-1] if self.reviews else None

    def add_usage(self, usage: dict[str, float]) -> None:
        for name, amount in usage.items():
            self.usage[name] = self.usage.get(name, 0) + amount

    @property
    def spend(self) -> Spend:
        """Return what all its workers and reviewers have spent."""
        tokens = self.usage.get("tokensIn", 0) + self.usage.get("tokensOut", 0)
        return Spend(int(tokens), self.usage.get("costUsd"))


class HerdJournal:
    """Records the herd's events, and holds the state that follows from them.

    It reads the whole history, unless it is opened `on_demand`. Then it starts with what a herd
    needs before its first poll, and `load` reads other items.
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
        self.tracks: dict[int, TrackedItem] = {}
        self.escalations: dict[tuple[int | None, str], kinds.HerdEscalation] = {}
        self.last_turns: dict[str, int] = {}
        """For each adapter, the place in the log where it was last given an item."""
        self.waits: dict[str, float] = {}
        """For each adapter that met a rate limit, the time at which it may be used again."""
        self.count: kinds.HerdCountStarted | None = None
        """The start of the count of spend, while one is open."""
        self.run_started: kinds.HerdRunStarted | None = None
        self.run_ended: kinds.HerdRunEnded | None = None
        """The end of the latest run, unless it has been carried on since."""
        self._is_start_owed = False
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
            cast("WorkerExited", event.data).get("usage") for event in self.after(self.count.id)
        )
        carried = self.count.data.get("carriedUsd", 0.0)
        return carried + sum(usage.get("costUsd", 0.0) for usage in usages if usage)

    def count_used_at(self) -> float:
        """Return when the open count began or last paid for an agent's start, or else 0."""
        if self.count is None:
            return 0.0
        starts = [event for event in self.after(self.count.id) if event.kind in _AGENT_STARTS]
        return max(clock.parse(event.at) for event in [self.count, *starts])

    def take_retries(self) -> list[int]:
        """Return the items that another process has asked to retry since the last call."""
        found = []
        for event in self.after(self._retries_read):
            self._retries_read = event.id
            if event.kind == "herd.retry":
                self.load([event.data["issue"]])
                self._fold(event)
                found.append(event.data["issue"])
        return found

    def after(self, position: int) -> list[Event]:
        """Return the herd's events past a place in the log."""
        if not store.exists():
            return []
        with store.reading() as db:
            return events.about(db, self._caller.repo, herd.SUBJECT, after=position)

    def prepare(self) -> None:
        """Create the database now, or the first worker could claim before it was on record."""
        with store.writing():
            pass

    def start_run(self, *, is_restart: bool) -> None:
        """Start a run, or carry the last one on.

        A new run is recorded only with its first event. Every herd reads these records as it
        starts, so the idle runs of a scheduled job must not pile up.
        """
        if is_restart:
            self.add("run-started", None, isRestart=True)
        else:
            self.run_started = None
            self._is_start_owed = True

    def end_run(self, *, is_finished: bool) -> None:
        if self.run_started:
            self.add("run-ended", None, isFinished=is_finished)

    @kinds.herd_writer
    def add(self, kind: str, issue: int | None, /, **data: object) -> None:
        """Append a `herd.<kind>` event, apply it to the journal's state, and report it."""
        caller = self._caller
        if self._is_start_owed:
            self._is_start_owed = False
            self.add("run-started", None, isRestart=False)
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
            track.given_up = False
            track.retries = 0
            track.worker.ending = "interrupted"
            track.reviews = [review for review in track.reviews if not review.has_failed]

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
        elif event.kind == "herd.run-started":
            self.run_ended = None
            if not event.data["isRestart"]:
                self.run_started = event
        elif event.kind == "herd.run-ended":
            self.run_ended = event
        elif event.kind == "herd.count-started":
            self.count = event
        elif event.kind == "herd.count-ended":
            self.count = None
        elif event.kind == "herd.adapter-wait":
            until = event.data["until"]
            self.waits[event.data["adapter"]] = clock.parse(until) if until else 0.0
        elif event.kind == "herd.claim-detected" and event.data["issue"] in self.tracks:
            track = self.tracks[event.data["issue"]]
            track.worker.claimed = True
            track.worked_by = track.worker.adapter
        elif event.kind == "herd.pr-detected" and event.data["issue"] in self.tracks:
            self.tracks[event.data["issue"]].submitted = event.data["head"]
        elif event.kind == "herd.worker-exit" and event.data["issue"] in self.tracks:
            data = event.data
            track = self.tracks[data["issue"]]
            track.worker.ending = data["ending"]
            track.worker.exit_code = data["exitCode"]
            track.add_usage(data["usage"])
        elif event.kind == "herd.review" and event.data["issue"] in self.tracks:
            self._review_started(event)
        elif event.kind == "herd.review-exit" and event.data["issue"] in self.tracks:
            self._review_ended(event)

    def _review_started(self, event: "kinds.HerdReview") -> None:
        data = event.data
        review = ReviewerRun(
            kind="review",
            adapter=data["adapter"],
            process=data["process"],
            boot=data["boot"],
            log=data["log"],
            started_at=clock.parse(event.at),
            claims_before=0,
            reviewer=data["reviewer"],
            head=data["head"],
        )
        self.forgive(data["issue"])
        self.tracks[data["issue"]].reviews.append(review)

    def _review_ended(self, event: "kinds.HerdReviewExit") -> None:
        data = event.data
        track = self.tracks[data["issue"]]
        track.add_usage(data["usage"])
        review = track.review
        if review:
            review.ending = data["ending"]
            review.exit_code = data["exitCode"]
            review.verdict = data["verdict"]
            review.text = data["text"]

    def _launched(self, event: "kinds.HerdDispatch | kinds.HerdResume | kinds.HerdRework") -> None:
        kind = event.kind.removeprefix("herd.")
        data = event.data
        number = data["issue"]
        adapter = data["adapter"]
        at = clock.parse(event.at)
        worker = WorkerRun(
            kind, adapter, data["process"], data["boot"], data["log"], at, data["claims"]
        )
        track = self.tracks.setdefault(
            number, TrackedItem(number, data["ref"], data["owner"], worker)
        )
        track.worker = worker
        track.retries = data["retries"]
        track.given_up = False
        track.answered.update(data["answers"])
        track.reviews.clear()
        if kind == "dispatch":
            # Items are not always loaded in the order of their events.
            self.last_turns[adapter] = max(event.id, self.last_turns.get(adapter, 0))
