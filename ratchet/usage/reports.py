"""The ledger, summed in the ways that people ask for. A report is plain data, ready for JSON."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ratchet import clock
from ratchet.usage import costs, spend
from ratchet.usage.ledger import ORCHESTRATOR, UNASSIGNED, Account, UsageLedger
from ratchet.usage.rates import Rates
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import KINDS, Tokens

GROUPINGS = ("task", "role", "model", "session", "day")

Report = dict[str, Any]
_Accounts = Mapping[Account, Tokens]


def grouped_by(field: str, ledger: UsageLedger, rates: Rates) -> Report:
    """Return a report with a row for each task, role, model, session or day."""
    if field == "task":
        rows = _task_rows(ledger, rates)
    elif field == "day":
        rows = sorted(_rows(ledger.accounts, rates, field), key=lambda row: row["day"])
    else:
        rows = _rows(ledger.accounts, rates, field)
    report = _report(rows, ledger.accounts, ledger, rates)
    report["overall"] = _overall(ledger, rates)
    if field == "role":
        return report | _averages(ledger)
    return report


def one_task(task: str, ledger: UsageLedger, rates: Rates) -> Report:
    """Return the report on one task: its spend by role and model, and by round of review."""
    timeline = ledger.board.timeline
    own = {account: tokens for account, tokens in ledger.accounts.items() if account.task == task}
    spent = _sum(own)
    led = _sum({account: own[account] for account in own if account.role == ORCHESTRATOR})
    # What a session spends before it starts work goes to the first task that it claims.
    opened_with = {session for session, first in timeline.first_task.items() if first == task}
    orientation = sum(
        tokens.total
        for account, tokens in ledger.accounts.items()
        if account.is_orientation and account.session in opened_with
    )
    return {
        **_headline(task, ledger),
        **_report(_rows(own, rates, "role", "model"), own, ledger, rates),
        "orientation": orientation,
        "rounds": _rounds(own, timeline.reviews[task], rates),
        "orchestrator_share": _ratio(led.total, spent.total),
        "cache_efficiency": _ratio(spent.cache_read, spent.sent),
    }


def _report(rows: list[Report], accounts: _Accounts, ledger: UsageLedger, rates: Rates) -> Report:
    whole = _figures(accounts, rates)
    return {
        "rows": rows,
        "roles": [
            {key: row[key] for key in ("role", "model", *KINDS)}
            for row in _rows(accounts, rates, "role", "model")
        ],
        "totals": {kind: whole[kind] for kind in KINDS},
        "tokens": whole["tokens"],
        "cost": whole["cost"],
        "estimated_cost": whole["estimated_cost"],
        "skipped": ledger.damage.skipped,
        "partial": ledger.damage.partial,
        "unreadable": ledger.damage.unreadable,
    }


def _overall(ledger: UsageLedger, rates: Rates) -> Report:
    """Return one total over the sessions, the loops and the herd, and each one's part."""
    parts = costs.by_source(ledger, rates)
    sources = [{"source": source} | _estimate(spent) for source, spent in parts.items()]
    whole = spend.total(spent for spent in parts.values() if spent.tokens or spent.cost)
    return _estimate(whole) | {"sources": sources}


def _estimate(spent: Spend) -> Report:
    cost = _rounded(spent.cost)
    return {"tokens": spent.tokens, "estimated_cost": cost, "has_unpriced": spent.has_unpriced}


def _rows(accounts: _Accounts, rates: Rates, *fields: str) -> list[Report]:
    """Return a row for each combination of these fields, the largest first."""
    rows = [
        dict(zip(fields, names, strict=True)) | _figures(group, rates)
        for names, group in sorted(_groups(accounts, *fields).items())
    ]
    return sorted(rows, key=lambda row: -row["tokens"])


def _task_rows(ledger: UsageLedger, rates: Rates) -> list[Report]:
    groups = _groups(ledger.accounts, "task")
    tasks = ledger.board.touched.union(task for (task,) in groups)
    rows = [
        _headline(task, ledger) | _figures(groups.get((task,), {}), rates) for task in sorted(tasks)
    ]
    return sorted(rows, key=lambda row: (row["task"] == UNASSIGNED, -row["tokens"]))


def _headline(task: str, ledger: UsageLedger) -> Report:
    status, title = ledger.board.headlines.get(task, (None, None))
    rounds = len(ledger.board.timeline.reviews[task])
    return {"task": task, "status": status, "title": title, "review_rounds": rounds}


def _rounds(accounts: _Accounts, reviews: list[float], rates: Rates) -> list[Report]:
    """Return a row for each review round that has ended, and for any spend after the last."""
    groups = _groups(accounts, "round")
    ends: list[str | None] = [clock.stamp(at) for at in reviews]
    if (len(ends) + 1,) in groups:
        ends.append(None)
    return [
        {"round": number, "ended_at": end} | _figures(groups.get((number,), {}), rates)
        for number, end in enumerate(ends, 1)
    ]


def _averages(ledger: UsageLedger) -> Report:
    accounts = ledger.accounts
    tasks = {account.task for account in accounts} - {UNASSIGNED}
    rounds = sum(len(ledger.board.timeline.reviews[task]) for task in tasks)
    sessions = {account.session for account in accounts if account.role == ORCHESTRATOR}
    orientation = sum(accounts[account].total for account in accounts if account.is_orientation)
    return {
        "rounds_per_task": _ratio(rounds, len(tasks)),
        "orientation_per_session": _ratio(orientation, len(sessions)),
    }


def _groups(accounts: _Accounts, *fields: str) -> Mapping[tuple[Any, ...], _Accounts]:
    groups: dict[tuple[Any, ...], dict[Account, Tokens]] = defaultdict(dict)
    for account, tokens in accounts.items():
        groups[tuple(getattr(account, field) for field in fields)][account] = tokens
    return groups


def _figures(accounts: _Accounts, rates: Rates) -> Report:
    """Return the tokens, and the cost by weights or else its estimate.

    A cost that left a model out would mislead, so it is None.
    """
    used = _sum(accounts)
    cost = _rounded(costs.of_accounts(accounts, rates).whole_cost)
    figures: Report = {**used.as_json(), "tokens": used.total}
    if all(map(rates.has_weights, {account.model for account in accounts})):
        return figures | {"cost": cost, "estimated_cost": None}
    return figures | {"cost": None, "estimated_cost": cost}


def _rounded(cost: float | None) -> float | None:
    if cost is None:
        return None
    return round(cost, 9)


def _sum(accounts: _Accounts) -> Tokens:
    return Tokens.sum(accounts.values())


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
