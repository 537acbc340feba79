"""How a repo's herd is doing now: its agents, its spend and its waits.

It reads the log and the agents' own logs, and never asks GitHub, so a page can poll it.
"""

import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ratchet import clock
from ratchet.board import herd_lock
from ratchet.board.caller import TERMINAL, Caller
from ratchet.delivery.herd import settings
from ratchet.delivery.herd.agents.log_meter import LogMeter
from ratchet.delivery.herd.journal import HerdJournal, TrackedItem, WorkerRun
from ratchet.delivery.herd.limits import spend_count
from ratchet.errors import RatchetError
from ratchet.files.text import count, one_line
from ratchet.session_budgets import Budget, dollars
from ratchet.vcs import checkout
from ratchet.worker import leftovers

_PAST_SHOWN = 10
# A meter keeps its place in a log, and the web server reads from several threads.
_METERING = threading.Lock()


class HerdAgent(NamedTuple):
    """The latest worker or reviewer on an item."""

    track: TrackedItem
    name: str
    run: WorkerRun
    state: str
    """`running`, a reviewer's verdict, or how it ended."""
    live_cost: float | None
    """What it has spent so far, if it has not been settled and its cost is known."""

    @property
    def started_at(self) -> str:
        return clock.stamp(self.run.started_at)

    @property
    def item_cost(self) -> float | None:
        """Return what all the agents on its item have spent, if any of that is known."""
        if self.live_cost is None:
            return self.track.spend.cost
        return self.track.spend.dollars + self.live_cost


class HerdView(NamedTuple):
    """`agents` has every one that has not ended, and then the last few that have."""

    is_running: bool
    agents: list[HerdAgent]
    spend: Budget
    """With a limit, what counts toward it. Otherwise, what all the repo's herds have spent."""
    waits: dict[str, float]
    """For each adapter that is waiting out a rate limit, the time at which that lifts."""

    @property
    def headline(self) -> str:
        if not self.is_running:
            return "No herd is running."
        working = sum(agent.state == "running" for agent in self.agents)
        return f"The herd is running, with {count(working, 'agent')} at work."

    @property
    def spend_line(self) -> str:
        spent = dollars(self.spend.spent)
        line = f"{spent} spent in all, with no spend limit."
        if self.spend.limit:
            line = f"{spent} spent of its {dollars(self.spend.limit)} limit."
        if self.spend.has_unpriced:
            line += " Some agents' cost is not known."
        return line

    @property
    def wait_lines(self) -> list[str]:
        return [
            f"{one_line(adapter)} waits until {spend_count.local_time(until)}, for a rate limit."
            for adapter, until in self.waits.items()
        ]


def read(caller: Caller) -> HerdView:
    journal = HerdJournal(caller)
    tracks = sorted(journal.tracks.values(), key=lambda track: -_latest_run(track).started_at)
    shown = [track for track in tracks if not _latest_run(track).ending]
    shown += [track for track in tracks if _latest_run(track).ending][:_PAST_SHOWN]
    agents = [_agent(caller, track) for track in shown]
    waits = {name: until for name, until in journal.waits.items() if until > clock.now()}
    return HerdView(herd_lock.is_running(caller.checkout), agents, _spend(journal, agents), waits)


def running_in(repos: Iterable[str]) -> dict[str, HerdView]:
    """Return the herds that are running in these repos, by the path of each."""
    views = {}
    for repo in repos:
        found = checkout.find(repo)
        if found and herd_lock.is_running(found):
            views[repo] = read(Caller(found, TERMINAL))
    return views


def _latest_run(track: TrackedItem) -> WorkerRun:
    return track.review or track.worker


def _agent(caller: Caller, track: TrackedItem) -> HerdAgent:
    run = _latest_run(track)
    name = track.owner
    state: str = run.ending or "interrupted"
    if track.review:
        name = track.review.reviewer
        state = track.review.verdict or state
    live_cost = None
    if run.ending is None:
        with _METERING:
            meter = _meter(caller.repo, run.adapter, run.log, run.started_at)
            live_cost = meter.so_far().get("costUsd")
        if leftovers.is_alive(run):
            state = "running"
    return HerdAgent(track, name, run, state, live_cost)


@lru_cache(maxsize=64)
def _meter(repo: str, adapter: str, log: str, since: float) -> LogMeter:
    try:
        return LogMeter(log, settings.load(repo).adapters.get(adapter), since)
    except RatchetError:
        return LogMeter(log, None, since)  # A host's own figures need no settings.


def _spend(journal: HerdJournal, agents: list[HerdAgent]) -> Budget:
    live = sum(agent.live_cost or 0 for agent in agents)
    has_unpriced = any(agent.item_cost is None and agent.state != "running" for agent in agents)
    if journal.count is None:
        return Budget("herd", None, journal.cost + live, has_unpriced)
    limit = journal.count.data["limitUsd"]
    return Budget("herd", limit, journal.counted_cost() + live, has_unpriced)
