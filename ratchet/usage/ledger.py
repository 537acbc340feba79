"""Books each response's tokens to a task, a session, a role and a model."""

import functools
import gc
import math
import os
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ratchet import clock, store
from ratchet.shell import paths
from ratchet.store import usage as queries
from ratchet.store.events import Event
from ratchet.usage import rollup, sources
from ratchet.usage.responses import Thread
from ratchet.usage.rollup import Progress, ScanMemory
from ratchet.usage.sources import Selection
from ratchet.usage.tally import Damage, Tally
from ratchet.usage.timeline import Timeline
from ratchet.usage.tokens import Tokens
from ratchet.usage.unattended import SESSIONS, Jobs
from ratchet.vcs.checkout import Checkout

UNASSIGNED = "unassigned"
ORCHESTRATOR = "orchestrator"
_UNKNOWN_ROLE = "subagent"
# In every time zone, a day starts on a quarter of an hour.
_QUARTER_HOUR = 900

# Whether to count a response, given its task, its session and its folder.
_Filter = Callable[[str | None, str, str], bool]


class Account(NamedTuple):
    task: str
    session: str
    role: str
    model: str
    round: int
    is_orientation: bool
    day: str = ""
    """The local date, as 2026-01-31."""
    job: str = SESSIONS
    """What started the session: see `unattended.Jobs`."""


class Board(NamedTuple):
    timeline: Timeline
    headlines: dict[str, tuple[str, str]]
    touched: set[str]


class UsageLedger(NamedTuple):
    accounts: dict[Account, Tokens]
    board: Board
    damage: Damage
    jobs: Jobs


def of_window(
    repo: Checkout | None,
    since: float,
    progress: Progress,
    *,
    find_touched: bool = True,
    memory: ScanMemory | None = None,
) -> UsageLedger:
    """Return all that was spent since then in a repo, or in every repo.

    Finding the tasks that were touched at no cost walks the whole log, so it can be left out.
    """
    events = _events(queries.HOLDING + queries.SPENDING)
    board = _read_board(events, since if find_touched else math.inf)
    timeline = board.timeline
    if repo is None:
        jobs = Jobs(events, timeline.started, since)
        return _ledger(board, jobs, Selection(None, (), since), progress, memory)

    roots = [repo.main, *repo.linked_roots()]
    visitors = timeline.visitors[repo.main]
    tasks = {task for task, home in timeline.repo_of.items() if home == repo.main}

    # The host's name for a project's folder fits other repos too, such as `app-2` beside `app`.
    @functools.cache
    def is_inside(cwd: str) -> bool:
        real = os.path.realpath(cwd.replace("\0", ""))
        return not cwd or any(paths.within(real, root) for root in roots)

    def belongs(task: str | None, session: str, cwd: str) -> bool:
        if task:
            return task in tasks
        return session in visitors or is_inside(cwd)

    jobs = Jobs((event for event in events if event.repo == repo.main), timeline.started, since)
    selection = Selection(roots, timeline.host_sessions(visitors), since)
    board = board._replace(touched=board.touched & tasks)
    return _ledger(board, jobs, selection, progress, memory, belongs)


def of_holders(task: str, since: float, progress: Progress) -> UsageLedger:
    """Return all that the sessions which held a task have spent. No other transcript is read."""
    return of_all_holders([task], since, progress)


def of_all_holders(
    tasks: Iterable[str], since: float, progress: Progress, memory: ScanMemory | None = None
) -> UsageLedger:
    """Return all that was spent by the sessions that have held any of these tasks."""
    board = _read_board(_events(queries.HOLDING), math.inf)
    holders = {session for task in tasks for session in board.timeline.holders[task]}
    return _of_sessions(board, holders, since, progress, memory)


def of_session(session: str) -> UsageLedger:
    """Return all that is in one session's transcripts."""
    return _of_sessions(_read_board(_events(queries.HOLDING), math.inf), {session}, 0, iter)


def local_day(at: float) -> str:
    """Return the local date of a moment, as 2026-01-31."""
    return time.strftime("%Y-%m-%d", time.localtime(at))


def _of_sessions(
    board: Board,
    sessions: set[str],
    since: float,
    progress: Progress,
    memory: ScanMemory | None = None,
) -> UsageLedger:
    selection = Selection([], board.timeline.host_sessions(sessions), since)
    return _ledger(board, Jobs([], set(), since), selection, progress, memory)


def _events(kinds: tuple[str, ...]) -> list[Event]:
    if not store.exists():  # Opening it would create it.
        return []
    return list(queries.events_of(kinds))


def _read_board(events: list[Event], touched_since: float) -> Board:
    timeline = Timeline(events)
    if not store.exists():
        return Board(timeline, {}, set())
    with store.reading() as db:
        touched = set()
        if touched_since <= clock.now():
            touched = queries.subjects_since(db, clock.stamp(max(touched_since, 0)))
        return Board(timeline, queries.headlines(db), touched & timeline.repo_of.keys())


@contextmanager
def _no_collection() -> Iterator[None]:
    """Pause the collector. Responses are many and form no cycles, so it would only cost time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_no_collection()
def _ledger(
    board: Board,
    jobs: Jobs,
    selection: Selection,
    progress: Progress,
    memory: ScanMemory | None,
    belongs: _Filter = lambda *_: True,
) -> UsageLedger:
    tally = Tally(board.timeline.registered_at)
    for name, path, scan in rollup.scans(selection, progress, memory):
        tally.add(path, scan, sources.host_of(name))
    accounts = _Bookkeeper(tally, board.timeline, jobs, belongs).book(selection.since)
    return UsageLedger(accounts, board, tally.damage, jobs)


class _Bookkeeper:
    def __init__(self, tally: Tally, timeline: Timeline, jobs: Jobs, belongs: _Filter) -> None:
        self._tally = tally
        self._timeline = timeline
        self._jobs = jobs
        self._belongs = belongs
        self._work_started = self._work_starts()
        self._changes = sorted({*timeline.moments, math.inf})
        self._midnight_after = functools.cache(_midnight_after)

    def book(self, since: float) -> dict[Account, Tokens]:
        """Sum the responses by account. Most have the same account as the one before."""
        sums: dict[Account, Tokens] = defaultdict(Tokens)
        last_thread = None
        last_model = ""
        start = 0.0
        end = 0.0
        account = None
        target = Tokens()
        for thread, response in self._tally.responses:
            at = response.at
            model = response.model
            if at < since:
                continue
            if thread is not last_thread or model != last_model or not start <= at < end:
                last_thread = thread
                last_model = model
                start = at
                end = self._next_change(thread, at)
                account = self._account(thread, model, at)
                target = sums[account] if account else Tokens()
            if account is None:
                continue
            target.add(response.tokens)
            for advisor, tokens in response.advice:
                sums[account._replace(model=advisor)].add(tokens)
            if response.is_partial:
                self._tally.note_partial(thread)
        return {account: tokens for account, tokens in sums.items() if tokens.total}

    def _next_change(self, thread: Thread, at: float) -> float:
        """Return the first moment, from this one on, at which the thread's account can change."""
        midnight = self._midnight_after(at // _QUARTER_HOUR * _QUARTER_HOUR)
        change = min(midnight, self._changes[bisect_left(self._changes, at)])
        work_started = self._work_started[self._timeline.session(thread.session, at)]
        if at < work_started:
            return min(change, work_started)
        return change

    def _account(self, thread: Thread, model: str, at: float) -> Account | None:
        timeline = self._timeline
        session = timeline.session(thread.session, at)
        dispatch = None
        if thread.agent:
            dispatch = timeline.dispatch(session, thread.agent, at)
        if not thread.agent:
            task = timeline.task(session, at)
            role = ORCHESTRATOR
        elif dispatch:
            task = dispatch.task
            role = dispatch.role or thread.role or _UNKNOWN_ROLE
        else:
            task = timeline.task(session, thread.begun)
            role = thread.role or _UNKNOWN_ROLE
        if not self._belongs(task, session, thread.cwd):
            return None
        turn = timeline.round(task, at) if task else 0
        forked_at = timeline.forked_at.get(thread.session, -math.inf)
        is_orientation = not thread.agent and forked_at <= at < self._work_started[session]
        job = self._jobs.job_of(session, self._tally.main_threads.get(thread.session))
        day = local_day(at)
        return Account(task or UNASSIGNED, session, role, model, turn, is_orientation, day, job)

    def _work_starts(self) -> dict[str, float]:
        """Return when each session first claimed, dispatched or edited."""
        starts = defaultdict(lambda: math.inf, self._timeline.work_started)
        for thread, response in self._tally.responses:
            if response.is_work and not thread.agent:
                session = self._timeline.session(thread.session, response.at)
                starts[session] = min(starts[session], response.at)
        return starts


def _midnight_after(at: float) -> float:
    year, month, day, *_ = time.localtime(at)
    return time.mktime((year, month, day + 1, 0, 0, 0, 0, 0, -1))
