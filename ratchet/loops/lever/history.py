"""What a lever's events add up to: its iterations, its snapshots and where it stands."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ratchet import home
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.loops import runs
from ratchet.loops.lever.place import Place
from ratchet.loops.runs import KEPT, NOT_STARTED, Record, Run

if TYPE_CHECKING:
    from ratchet.store.catalogue import loops as payloads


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
    def of(cls, stored: "payloads.Standing") -> "Standing":
        """Read it from an event, to which a later version may have added keys."""
        return cls(
            stored["content"],
            stored["watermark"],
            stored["noisy"],
            stored["scorer"],
            stored["project"],
            stored["readings"],
        )

    def as_stored(self) -> "payloads.Standing":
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
    """A point on the way: an iteration or, with no status, a baseline or a checkout."""

    number: int
    status: str | None
    score: float | None
    watermark: float


class History:
    """The runs on one file under one name, oldest first."""

    def __init__(self, lever: str, found: list[Run]) -> None:
        self.lever = lever
        self.runs = found
        self.last_run = found[-1] if found else None
        self.iterations = [attempt for run in found for attempt in run.attempts]
        self.last_number: int = self.iterations[-1]["number"] if self.iterations else 0
        self.snapshots: dict[int, Standing] = {}
        self.standing: Standing | None = None
        self.steps: list[HistoryPoint] = []
        self.learnings = ""
        self.saved: list[str] = []
        """The user's own versions, which are no snapshot."""
        self.unwritten: Record | None = None
        """A keep that a crash kept from the user's file."""
        for run in found:
            for event in _events(run):
                self._fold(event)

    def snapshot(self, number: int) -> Standing:
        if number not in self.snapshots:
            known = some([str(each) for each in self.snapshots], 30)
            raise RatchetError(f"There is no snapshot {number}. Choose one of: {known}.")
        return self.snapshots[number]

    def _fold(self, event: Record) -> None:
        kind = event.get("kind")
        if kind == "learnings":
            self.learnings = event["text"]
        elif kind == "settled":
            self.unwritten = None
        elif kind in ("baseline", "checkout"):
            self.standing, self.unwritten = Standing.of(event["standing"]), None
            self.snapshots.setdefault(0, self.standing)
            level = self.standing.watermark
            self.steps.append(HistoryPoint(event["after"], None, level, level))
            own = event.get("replaced") or self.standing.content
            if all(own != snapshot.content for snapshot in self.snapshots.values()):
                self.saved.append(own)
        elif self.standing:
            mark = {key: event[key] for key in ("watermark", "noisy") if key in event}
            self.standing = replace(self.standing, **mark)
            outcome = event["number"], event["status"], event["score_after"]
            self.steps.append(HistoryPoint(*outcome, self.standing.watermark))
            if event["status"] == KEPT:
                self.standing = replace(self.standing, content=event["content"])
                self.snapshots[event["number"]], self.unwritten = self.standing, event


def _events(run: Run) -> list[Record]:
    notes = [note for note in run.notes if "after" in note]
    # The sort is stable, so a note follows the iteration that it was made after.
    return sorted(run.attempts + notes, key=lambda e: e["after"] if "after" in e else e["number"])


def load(place: Place, lever: str | None = None) -> History:
    """Of the given file, or else of the one that was last run under this name."""
    named = runs.find(place.repo, place.session, loop="lever", name=place.name)
    here = [run for run in named if run.settings["root"] == str(place.root)]
    # One that failed before it recorded anything must not hide a paused one.
    here = [run for run in here if run.stop_reason != NOT_STARTED or _events(run)]
    lever = lever or (here[-1].settings["lever"] if here else "")
    return History(lever, [run for run in here if run.settings["lever"] == lever])


def started(place: Place) -> History:
    """The history of a lever that has been scored."""
    history = load(place)
    if not history.standing:
        place.require_set_up()
        raise RatchetError(f"{place.name} has no score yet. Run `ratchet lever start{place.flag}`.")
    return history


def delta(iteration: Record) -> float | None:
    after, before = iteration["score_after"], iteration["score_before"]
    return None if after is None else float(f"{after - before:.12g}")


def save(data: bytes) -> str:
    """Keep a version of a lever beside the event log, under the hash that events cite."""
    content = hashlib.sha256(data).hexdigest()
    home.write("levers", content, data=data)
    return content


def version(content: str) -> bytes:
    return Path(home.path("levers", content)).read_bytes()
