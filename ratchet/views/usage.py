"""What a repo's agents cost, by day, task, role and model, and how its loops' scores moved."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from time import mktime
from typing import NamedTuple

from ratchet import clock
from ratchet.board.caller import Caller
from ratchet.loops import runs
from ratchet.usage import costs, ledger, spend
from ratchet.usage.ledger import Account
from ratchet.usage.rates import Rates
from ratchet.usage.rollup import ScanMemory
from ratchet.usage.spend import Spend
from ratchet.usage.tally import Damage
from ratchet.usage.tokens import Tokens
from ratchet.usage.unattended import SESSIONS
from ratchet.worker import prices

RUNS_SHOWN = 6

# A page is drawn again after every event, and must not read a whole transcript each time.
_MEMORY = ScanMemory()


class UsageAmount(NamedTuple):
    spend: Spend
    is_estimate: bool = False
    """Some of the cost is by list prices, because `usage.weights` lacks the model."""


class UsageRow(NamedTuple):
    name: str
    amount: UsageAmount
    title: str = ""


class UsageView(NamedTuple):
    """`days` has every day of the window, in order. The other rows come largest first."""

    total: UsageAmount
    cached_share: float
    days: list[UsageRow]
    tasks: list[UsageRow]
    roles: list[UsageRow]
    models: list[UsageRow]
    sources: list[UsageRow]
    """The one total, and then its parts. It is empty if no loop or herd spent anything."""
    damage: Damage

    @property
    def is_priced(self) -> bool:
        """Return whether every token has a price, so that rows can be compared by cost."""
        return self.total.spend.whole_cost is not None

    def size(self, row: UsageRow) -> float:
        """Return what rows are compared by: dollars, or else tokens."""
        if self.is_priced:
            return row.amount.spend.dollars
        return row.amount.spend.tokens


class ScorePoint(NamedTuple):
    """One round of a loop. `standing` is the run's score after it, whatever the attempt scored."""

    number: int
    status: str
    score: float | None
    standing: float
    summary: str


class RunScores(NamedTuple):
    run: runs.Run
    start: float | None
    """None if the run has no scores."""
    points: list[ScorePoint]


def read(caller: Caller, day_count: int) -> UsageView:
    """Return the usage of today and the days before it."""
    today = date.fromisoformat(ledger.local_day(clock.now()))
    days = [today - timedelta(ago) for ago in reversed(range(day_count))]
    start = mktime(days[0].timetuple())
    booked = ledger.of_window(caller.checkout, start, iter, find_touched=False, memory=_MEMORY)
    rates = _rates(caller)

    def rows(key: Callable[[Account], str]) -> list[UsageRow]:
        amounts = _amounts(booked.accounts, key, rates)
        return [UsageRow(name, amount) for name, amount in amounts.items()]

    models = rows(lambda account: account.model)
    by_day = _amounts(booked.accounts, lambda account: account.day, rates)
    headlines = booked.board.headlines
    by_task = rows(lambda account: account.task)
    used = Tokens.sum(booked.accounts.values())
    view = UsageView(
        total=_total([row.amount for row in models]),
        cached_share=used.cache_read / max(used.sent, 1),
        days=[UsageRow(str(day), by_day.get(str(day), UsageAmount(Spend(0, 0.0)))) for day in days],
        tasks=[row._replace(title=headlines.get(row.name, ("", ""))[1]) for row in by_task],
        roles=rows(lambda account: account.role),
        models=models,
        sources=_sources(booked, rates),
        damage=booked.damage,
    )
    for ranked in (view.tasks, view.roles, view.models):
        ranked.sort(key=view.size, reverse=True)
    return view


def of_tasks(caller: Caller, task_ids: Sequence[str]) -> dict[str, UsageAmount]:
    """Return what each of these tasks has cost in all. One that has cost nothing is left out."""
    booked = ledger.of_all_holders(task_ids, 0, iter, _MEMORY)
    own = {account: used for account, used in booked.accounts.items() if account.task in task_ids}
    return _amounts(own, lambda account: account.task, _rates(caller))


def loop_runs(caller: Caller) -> list[RunScores]:
    """Return the latest runs that did start, the newest first."""
    every = runs.find(caller.repo, caller.session)
    started = [run for run in reversed(every) if run.stop_reason != runs.NOT_STARTED]
    return [_scores(run) for run in started[:RUNS_SHOWN]]


def _scores(run: runs.Run) -> RunScores:
    before = (attempt["score_before"] for attempt in run.rounds)
    start = next((score for score in before if score is not None), None)
    if start is None:
        return RunScores(run, None, [])
    points = []
    standing = start
    for attempt in run.rounds:
        score = attempt["score_after"]
        if attempt["status"] == runs.KEPT and score is not None:
            standing = score
        point = ScorePoint(
            attempt["number"], attempt["status"], score, standing, attempt["summary"]
        )
        points.append(point)
    return RunScores(run, start, points)


def _amounts(
    accounts: Mapping[Account, Tokens], key: Callable[[Account], str], rates: Rates
) -> dict[str, UsageAmount]:
    groups: dict[str, dict[str, Tokens]] = defaultdict(lambda: defaultdict(Tokens))
    for account, used in accounts.items():
        groups[key(account)][account.model].add(used)
    return {
        name: _total([_price(model, used, rates) for model, used in by_model.items()])
        for name, by_model in groups.items()
    }


def _rates(caller: Caller) -> Rates:
    return Rates(caller.config.usage.weights, partial(prices.of_total, weights={}))


def _price(model: str, used: Tokens, rates: Rates) -> UsageAmount:
    spent = rates(model, used)
    return UsageAmount(spent, is_estimate=spent.cost is not None and not rates.has_weights(model))


def _sources(booked: ledger.UsageLedger, rates: Rates) -> list[UsageRow]:
    parts = costs.by_source(booked, rates)
    used = {source: spent for source, spent in parts.items() if spent.tokens or spent.cost}
    if used.keys() <= {SESSIONS}:
        return []
    used = {"in all": spend.total(used.values())} | used
    return [
        UsageRow(source, UsageAmount(spent, is_estimate=True)) for source, spent in used.items()
    ]


def _total(parts: list[UsageAmount]) -> UsageAmount:
    is_estimate = any(part.is_estimate for part in parts)
    return UsageAmount(spend.total(part.spend for part in parts), is_estimate)
