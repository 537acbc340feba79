"""The summary with which a run ends: what landed, what waits and why, and what it cost.

It is worked out from the log, so a herd that was restarted reports the whole run.
"""

from collections.abc import Collection, Iterator, Mapping

from ratchet import clock, store
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.journal import HerdJournal, TrackedItem
from ratchet.delivery.herd.limits import spend_count
from ratchet.delivery.herd.work import judging
from ratchet.delivery.model import AT_WORK, Item
from ratchet.errors import RatchetError
from ratchet.files.text import count, one_line, some
from ratchet.store import herd
from ratchet.store.events import Event
from ratchet.vcs import git

_PAUSE_SECONDS = 3600
_OTHERS_SHOWN = 10


def begin(journal: HerdJournal, *, fresh: bool, carries_spend: bool) -> None:
    """Carry the last run on, or start a new one. Call it before a new count of spend starts."""
    journal.start_run(is_restart=not fresh and _is_carried_on(journal, carries_spend))


def _is_carried_on(journal: HerdJournal, carries_spend: bool) -> bool:
    """Return whether the last herd was killed, was only paused, or left its spend to be counted."""
    if journal.run_started is None:
        return False
    ended = journal.run_ended
    if ended is None or carries_spend:
        return True
    is_recent = clock.now() - clock.parse(ended.at) < _PAUSE_SECONDS
    return is_recent and not ended.data["isFinished"]


class HerdSummary:
    """Sums up a run. `reasons` says why items wait, where only the running herd knows."""

    def __init__(
        self,
        backend: Backend,
        journal: HerdJournal,
        scope: Collection[int],
        reasons: Mapping[int, str],
    ) -> None:
        self._backend = backend
        self._journal = journal
        self._scope = scope
        self._reasons = reasons
        self._heading = "Summary"
        self._events: list[Event] = []
        if journal.run_started:
            since = spend_count.local_time(clock.parse(journal.run_started.at))
            self._heading = f"Summary of the work since {since}"
            self._events = journal.after(journal.run_started.id)
        self._touched: set[int] = set()
        self._landed: set[int] = set()
        for event in self._events:
            if event.kind in ("herd.dispatch", "herd.resume", "herd.rework", "herd.review"):
                self._touched.add(event.data["issue"])
            elif event.kind == "herd.landed":
                self._landed.add(event.data["issue"])
        journal.load(self._touched | self._landed)

    @property
    def is_empty(self) -> bool:
        return not (self._touched or self._landed or self._reasons)

    def lines(self) -> list[str]:
        """Return the summary's lines. If the queue cannot be read, say what the journal knows."""
        lines = [self._heading]
        try:
            still_open = {item.number: item for item in self._backend.items()}
            landed = self._landed_items(still_open)
            for item in landed:
                still_open.pop(item.number, None)  # A list can lag behind a merge.
            lines += _section("Landed", [_named(item) for item in landed])
            lines += self._waiting(still_open)
        except RatchetError as error:
            refs = [self._journal.tracks[number].ref for number in sorted(self._landed)]
            lines[1:] = _section("Landed", refs)
            lines.append(f"What waits is unknown. {error}")
        for adapter, until in self._journal.waits.items():
            if until > clock.now():
                when = spend_count.local_time(until)
                lines.append(f"No run uses {adapter} before {when}, because of a rate limit.")
        return [*lines, _cost(self._events)]

    def _landed_items(self, still_open: Collection[int]) -> list[Item]:
        """Return the run's items that are merged, whether by the herd or by someone else."""
        found = []
        for number in sorted(self._landed | self._touched.difference(still_open)):
            item = self._backend.item(number)
            if number in self._landed or self._is_merged(item):
                found.append(item)
        return found

    def _is_merged(self, item: Item) -> bool:
        change = self._backend.latest_change(item.number)
        if change is None:
            return False
        if change.status == "merged":
            return True
        # `task land` closes a task with no record on its change.
        main = self._backend.caller.config.repo.default_branch
        return git.is_merged(self._backend.caller.repo, change.head, main)

    def _waiting(self, still_open: Mapping[int, Item]) -> list[str]:
        """List each of the herd's own items, and the first few that it did not get to."""
        escalated = self._escalated()
        own = []
        others = []
        for number, item in still_open.items():
            if self._scope and number not in self._scope:
                continue
            if number in self._journal.tracks:
                own.append(item)
            elif item.state in ("ready", "blocked") or number in self._scope:
                others.append(item)
        rows = []
        for item in own + others[:_OTHERS_SHOWN]:
            why = escalated.get(item.number) or self._why_waiting(item, still_open)
            rows.append(f"{_named(item)}: {why}")
        if len(others) > _OTHERS_SHOWN:
            rows.append(f"{len(others) - _OTHERS_SHOWN} more were not started.")
        return _section("Waiting", rows)

    def _escalated(self) -> dict[int | None, str]:
        caller = self._backend.caller
        is_local = self._backend.name == "local"
        with store.reading() as db:
            standing = herd.standing_escalations(db, caller.repo, of_tasks=is_local)
        return {e.data["issue"]: f"{e.data['what']} {e.data['action']}" for e in standing}

    def _why_waiting(self, item: Item, still_open: Mapping[int, Item]) -> str:
        if item.number in self._reasons:
            return self._reasons[item.number]
        blockers = [still_open[number].ref for number in item.blocked_by if number in still_open]
        if item.state == "blocked" and blockers:
            return f"It comes after {some(blockers)}."
        track = self._journal.tracks.get(item.number)
        if track and item.state == "in-review":
            return _why_in_review(track)
        if track and item.state == "changes-requested" and track.worker.ending == "clean":
            return "It was sent back. The next run reworks it."
        if track and item.state in (*AT_WORK, "ready"):
            return _why_unfinished(track)
        if item.state == "ready":
            return "It has not been started."
        return f"It is {item.state or 'in no one state'}."


def _why_unfinished(track: TrackedItem) -> str:
    what = f"Its worker {judging.ending_of(track)}."
    if track.worker.ending == "rate-limit":
        return f"{what} The first run after that has lifted takes it up."
    return f"{what} The next run takes it up."


def _why_in_review(track: TrackedItem) -> str:
    review = track.review
    if review and review.verdict == "approve":
        return "The herd's reviewer found no fault. The next run with --review tries to land it."
    return "It needs a review and a merge."


def _named(item: Item) -> str:
    return f"{item.ref} {one_line(item.title, 60)}"


def _section(heading: str, rows: list[str]) -> list[str]:
    if not rows:
        return [f"{heading}: nothing."]
    return [f"{heading}:", *(f"  {row}" for row in rows)]


def _cost(events: list[Event]) -> str:
    """Say what the agents cost. One whose cost is unknown was not free, so that is said too."""
    workers = list(_costs(events, "herd.worker-exit"))
    reviewers = list(_costs(events, "herd.review-exit"))
    if not (workers or reviewers):
        return "No agent was started, so it cost nothing."
    unknown = (workers + reviewers).count(None)
    agents = count(len(workers), "worker")
    if reviewers:
        agents += f" and {count(len(reviewers), 'reviewer')}"
    if unknown == len(workers + reviewers):
        return f"The cost of its {agents} is unknown."
    line = f"Its {agents} cost ${_known(workers + reviewers):.2f}"
    if reviewers:
        line += f", of which ${_known(reviewers):.2f} went on reviews"
    if unknown:
        return f"{line}. That leaves out {count(unknown, 'agent')} whose cost is unknown."
    return f"{line}."


def _costs(events: list[Event], kind: str) -> Iterator[float | None]:
    for event in events:
        # The first test tells the type checker that the event has a `usage`.
        if event.kind in ("herd.worker-exit", "herd.review-exit") and event.kind == kind:
            yield event.data["usage"].get("costUsd")


def _known(costs: list[float | None]) -> float:
    return sum(cost for cost in costs if cost)
