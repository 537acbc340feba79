"""What a lever's events add up to: its iterations, its snapshots and where it stands."""

from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.loops import runs
from ratchet.loops.lever.place import Place
from ratchet.loops.runs import KEPT, NOT_STARTED, AttemptRecord, Run
from ratchet.store import attachments

if TYPE_CHECKING:
    from ratchet.store import kinds
    from ratchet.store.catalogue import loops as payloads

    _LeverNote = (
        kinds.LoopBaselineNote
        | kinds.LoopCheckoutNote
        | kinds.LoopSettledNote
        | kinds.LoopLearningsNote
    )


@dataclass(frozen=True)
class Standing:
    """A version of the lever, its score, and what the score depends on."""

    content: str
    watermark: float
    noisy: bool
    scorer: str
    """The hash of the scorer and its data."""
    project: str
    """The hash of the project's other files."""
    readings: int
    """How many samples the baseline had."""

    @classmethod
    def from_stored(cls, stored: "payloads.LeverStanding") -> "Standing":
        """Read it from an event, to which a later version may have added keys."""
        return cls(
            stored["content"],
            stored["watermark"],
            stored["noisy"],
            stored["scorer"],
            stored["project"],
            stored["readings"],
        )

    def as_stored(self) -> "payloads.LeverStanding":
        return {
            "content": self.content,
            "watermark": self.watermark,
            "noisy": self.noisy,
            "scorer": self.scorer,
            "project": self.project,
            "readings": self.readings,
        }


@dataclass(frozen=True)
class HistoryPoint:
    """A point on the lever's chart: an iteration or, with no status, a baseline or a checkout."""

    number: int
    status: str | None
    score: float | None
    watermark: float


class LeverHistory:
    """The runs on one file under one name, oldest first."""

    def __init__(self, lever: str, found: list[Run]) -> None:
        self.lever = lever
        self.runs = found
        self.last_run = found[-1] if found else None
        self.lower_is_better = bool(found and found[-1].settings.get("lower_is_better"))
        self.iterations = [attempt for run in found for attempt in run.attempts]
        self.last_number: int = 0
        if self.iterations:
            self.last_number = self.iterations[-1]["number"]
        self.snapshots: dict[int, Standing] = {}
        self.standing: Standing | None = None
        self.steps: list[HistoryPoint] = []
        self.learnings = ""
        self.saved: list[str] = []
        """The versions that the user wrote by hand, and that no snapshot holds."""
        self.unwritten: AttemptRecord | None = None
        """A kept attempt that has not been written to the user's file, as after a crash."""
        for run in found:
            self._fold_run(run)

    @property
    def direction(self) -> str:
        return "lower is better" if self.lower_is_better else "higher is better"

    def snapshot(self, number: int) -> Standing:
        if number not in self.snapshots:
            known = some([str(each) for each in self.snapshots], 30)
            raise RatchetError(f"There is no snapshot {number}. Choose one of: {known}.")
        return self.snapshots[number]

    def _fold_run(self, run: Run) -> None:
        """Fold a run in order: a note follows the iteration that it was made after."""
        attempts = deque(sorted(run.attempts, key=lambda attempt: attempt["number"]))
        for note in _lever_notes(run):
            while attempts and attempts[0]["number"] <= note["after"]:
                self._fold_attempt(attempts.popleft())
            self._fold_note(note)
        for attempt in attempts:
            self._fold_attempt(attempt)

    def _fold_note(self, note: "_LeverNote") -> None:
        if note["kind"] == "learnings":
            self.learnings = note["text"]
            return
        self.unwritten = None
        if note["kind"] == "settled":
            return
        self.standing = Standing.from_stored(note["standing"])
        self.snapshots.setdefault(0, self.standing)
        level = self.standing.watermark
        self.steps.append(HistoryPoint(note["after"], None, level, level))
        own = self.standing.content
        if note["kind"] == "checkout" and note["replaced"]:
            own = note["replaced"]
        if all(own != snapshot.content for snapshot in self.snapshots.values()):
            self.saved.append(own)

    def _fold_attempt(self, attempt: AttemptRecord) -> None:
        if self.standing is None:
            return
        watermark = attempt.get("watermark", self.standing.watermark)
        noisy = attempt.get("noisy", self.standing.noisy)
        self.standing = replace(self.standing, watermark=watermark, noisy=noisy)
        number = attempt["number"]
        status = attempt["status"]
        self.steps.append(HistoryPoint(number, status, attempt["score_after"], watermark))
        if status == KEPT:
            self.standing = replace(self.standing, content=attempt["content"])
            self.snapshots[number] = self.standing
            self.unwritten = attempt


def _lever_notes(run: Run) -> "list[_LeverNote]":
    """Return the notes that bear on where the lever stands, by the iteration that they follow."""
    notes: list[_LeverNote] = []
    for note in run.notes:
        if note["kind"] in ("baseline", "checkout", "settled", "learnings"):
            notes.append(note)
    return sorted(notes, key=lambda note: note["after"])


def _has_history(run: Run) -> bool:
    return bool(run.attempts or _lever_notes(run))


def load(place: Place, lever: str | None = None) -> LeverHistory:
    """Return the history of the given file, or else of the last one run under this name."""
    named = runs.find(place.repo, place.session, loop="lever", name=place.name)
    here = [run for run in named if run.settings["root"] == str(place.root)]
    # One that failed before it recorded anything must not hide a paused one.
    here = [run for run in here if run.stop_reason != NOT_STARTED or _has_history(run)]
    if not lever:
        lever = here[-1].settings["lever"] if here else ""
    return LeverHistory(lever, [run for run in here if run.settings["lever"] == lever])


def started(place: Place) -> LeverHistory:
    """Return the history of a lever, or refuse if it has never been scored."""
    history = load(place)
    if not history.standing:
        place.require_set_up()
        raise RatchetError(f"{place.name} has no score yet. Run `ratchet lever start{place.flag}`.")
    return history


def delta(iteration: AttemptRecord) -> float | None:
    after = iteration["score_after"]
    before = iteration["score_before"]
    if after is None or before is None:
        return None
    return float(f"{after - before:.12g}")


def save(data: bytes) -> str:
    """Keep a version of a lever in the event log, and return the hash that events cite."""
    return attachments.save(data)


def version(content: str) -> bytes:
    return attachments.load(content)
