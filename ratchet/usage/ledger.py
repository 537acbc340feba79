"""The join: every response's tokens, booked to a task, a session, a role and a model."""

import functools
import gc
import math
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ratchet import clock, store
from ratchet.hosts import transcripts
from ratchet.shell import paths
from ratchet.store import usage as queries
from ratchet.usage import workers
from ratchet.usage.tally import Damage, Made, Tally
from ratchet.usage.timeline import Timeline
from ratchet.usage.tokens import Tokens
from ratchet.vcs.checkout import Checkout

UNASSIGNED = "unassigned"
ORCHESTRATOR = "orchestrator"
_UNKNOWN_ROLE = "subagent"
# In every time zone, a day starts on a quarter of an hour.
_QUARTER_HOUR = 900

Progress = Callable[[Sequence[str]], Iterable[str]]


class Account(NamedTuple):
    task: str
    session: str
    role: str
    model: str
    round: int
    is_orientation: bool
    day: str = ""
    """The local date, as 2026-01-31."""


class Board(NamedTuple):
    timeline: Timeline
    headlines: dict[str, tuple[str, str]]
    touched: set[str]


class UsageLedger(NamedTuple):
    accounts: dict[Account, Tokens]
    board: Board
    damage: Damage


def of_window(
    repo: Checkout | None, since: float, progress: Progress, *, find_touched: bool = True
) -> UsageLedger:
    """Return all that was spent since then in a repo, or in every repo.

    Finding the tasks that were touched at no cost walks the whole log, so it can be left out.
    """
    board = _read_board(since if find_touched else math.inf)
    timeline = board.timeline
    if repo is None:
        tally = _tally(transcripts.files(None, since), timeline, progress)
        return UsageLedger(_book(tally, timeline, since, lambda *_: True), board, tally.damage)

    roots, visitors = [repo.main, *repo.linked_roots()], timeline.visitors[repo.main]
    tasks = {task for task, home in timeline.repo_of.items() if home == repo.main}

    # The host's name for a project's folder fits other repos too, such as `app-2` beside `app`.
    @functools.cache
    def is_inside(cwd: str) -> bool:
        real = os.path.realpath(cwd.replace("\0", ""))
        return not cwd or any(paths.within(real, root) for root in roots)

    def belongs(task: str | None, session: str, cwd: str) -> bool:
        return task in tasks if task else session in visitors or is_inside(cwd)

    files = transcripts.files(roots, since, timeline.host_sessions(visitors))
    tally = _tally(files, timeline, progress)
    board = board._replace(touched=board.touched & tasks)
    return UsageLedger(_book(tally, timeline, since, belongs), board, tally.damage)


def of_holders(task: str, since: float, progress: Progress) -> UsageLedger:
    """All that was spent by the sessions that have held a task. No other transcript is opened."""
    return of_all_holders([task], since, progress)


def of_all_holders(tasks: Iterable[str], since: float, progress: Progress) -> UsageLedger:
    """Return all that was spent by the sessions that have held any of these tasks."""
    board = _read_board(math.inf)
    timeline = board.timeline
    holders = {session for task in tasks for session in timeline.holders[task]}
    files = transcripts.files([], since, timeline.host_sessions(holders))
    tally = _tally(files, timeline, progress)
    return UsageLedger(_book(tally, timeline, since, lambda *_: True), board, tally.damage)


def of_session(session: str) -> UsageLedger:
    """Return all that is in one session's transcripts."""
    board = _read_board(math.inf)
    timeline = board.timeline
    tally = _tally(transcripts.files([], 0, timeline.host_sessions({session})), timeline, iter)
    return UsageLedger(_book(tally, timeline, 0, lambda *_: True), board, tally.damage)


def local_day(at: float) -> str:
    """Return the local date of a moment, as 2026-01-31."""
    return time.strftime("%Y-%m-%d", time.localtime(at))


def _read_board(touched_since: float) -> Board:
    if not store.exists():  # Opening it would create it.
        return Board(Timeline([]), {}, set())
    with store.reading() as db:
        timeline = Timeline(queries.holding_events(db))
        touched = set()
        if touched_since <= clock.now():
            touched = queries.subjects_since(db, clock.stamp(max(touched_since, 0)))
        return Board(timeline, queries.headlines(db), touched & timeline.repo_of.keys())


def _tally(files: Sequence[str], timeline: Timeline, progress: Progress) -> Tally:
    tally = Tally(timeline.registered_at)
    gc.disable()  # All that is made here lives on, so collecting would only cost time.
    try:
        with workers.scanning(files) as scans:
            for path in progress(files):
                tally.add(path, next(scans))
    finally:
        gc.enable()
    return tally


def _book(
    tally: Tally, timeline: Timeline, since: float, belongs: Callable[[str | None, str, str], bool]
) -> dict[Account, Tokens]:
    work_started = _work_starts(tally.responses, timeline)
    # Plain tuples: an Account is slow to build once for every response.
    sums: dict[tuple[str, str, str, str, int, bool, str], Tokens] = defaultdict(Tokens)
    day_of = functools.cache(lambda quarter: local_day(quarter * _QUARTER_HOUR))
    for thread, response in tally.responses:
        at = response.at
        if at < since:
            continue
        session = timeline.session(thread.session, at)
        dispatch = timeline.dispatch(session, thread.agent, at) if thread.agent else None
        if not thread.agent:
            task, role = timeline.task(session, at), ORCHESTRATOR
        elif dispatch:
            task, role = dispatch.task, dispatch.role or thread.role or _UNKNOWN_ROLE
        else:
            task, role = timeline.task(session, thread.begun), thread.role or _UNKNOWN_ROLE
        if not belongs(task, session, thread.cwd):
            continue
        turn = timeline.round(task, at) if task else 0
        is_orientation = not thread.agent and (
            timeline.forked_at.get(thread.session, -math.inf) <= at < work_started[session]
        )
        task = task or UNASSIGNED
        day = day_of(at // _QUARTER_HOUR)
        sums[task, session, role, response.model, turn, is_orientation, day].add(response.tokens)
        for model, tokens in response.advice:
            sums[task, session, role, model, turn, is_orientation, day].add(tokens)
    return {Account(*key): tokens for key, tokens in sums.items() if tokens.total}


def _work_starts(responses: Iterable[Made], timeline: Timeline) -> dict[str, float]:
    """When each session first claimed, dispatched or edited."""
    starts = defaultdict(lambda: math.inf, timeline.work_started)
    for thread, response in responses:
        if response.is_work and not thread.agent:
            session = timeline.session(thread.session, response.at)
            starts[session] = min(starts[session], response.at)
    return starts
