"""What a report says, whatever its format."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ratchet import clock
from ratchet.files.text import count, one_line, some
from ratchet.loops.runs import DISCARDED, ERROR, KEPT, AttemptRecord, Run, commit_of
from ratchet.usage import spend

if TYPE_CHECKING:
    from ratchet.store.catalogue.loops import ScanSummary

CAVEAT = "The score is the Production Readiness Score of ratchet scan: a heuristic, out of 100."
_RESULTS = {KEPT: "landed", DISCARDED: "rolled back", ERROR: "error"}
_UNKNOWN = "not known"


class CategoryChange(NamedTuple):
    name: str
    before: int
    after: int
    most: int


class Click(NamedTuple):
    """`score` is where the run stood after it."""

    number: int
    status: str
    result: str
    score: int
    gain: int
    summary: str
    details: list[str]
    time: str
    cost: str


@dataclass(frozen=True)
class RunSummary:
    target: str
    before: int
    categories: list[CategoryChange]
    clicks: list[Click]
    headlines: dict[str, str]
    facts: dict[str, str]


def of(run: Run) -> RunSummary:
    """A run that was cut short, or is still going, is summed up as far as it got."""
    first = run.settings["scan"]
    last = run.result.get("scan") or (run.kept[-1]["scan"] if run.kept else first)
    clicks, score = [], first["score"]
    for attempt in run.rounds:
        clicks.append(_click(run, attempt, score))
        score = clicks[-1].score
    categories = [
        CategoryChange(old["name"], old["points"], new["points"], old["max"])
        for old, new in zip(first["categories"], last["categories"], strict=True)
    ]
    gain = change(last["score"] - first["score"])
    headlines = {
        "Score": f"{first['score']} to {last['score']} ({gain})",
        f"Clicks {_result(run, KEPT)}": f"{len(run.kept)} of {len(clicks)}",
        "Time": duration(_seconds(run)),
        "Cost": _cost([*run.attempts, *run.notes]),
    }
    return RunSummary(run.name, first["score"], categories, clicks, headlines, _facts(run, last))


def change(points: int) -> str:
    return f"{points:+}" if points else "±0"


def _click(run: Run, attempt: AttemptRecord, before: int) -> Click:
    agents = [each for each in run.attempts if each["number"] == attempt["number"]]
    is_kept = attempt["status"] == KEPT
    after = int(attempt["score_after"] or 0) if is_kept else before
    is_committed = run.settings["destination"] in ("branch", "checkout")
    details = {
        f"Why ({attempt['judge']})": one_line(attempt["reason"] or "", 300),
        "Commit": is_kept and is_committed and commit_of(attempt)[:7],
        "Fixed": attempt.get("fixed") and count(attempt["fixed"], "finding"),
        "Lines": _lines([attempt]),
        "No gain was shown": is_kept and one_line(attempt.get("no_gain", ""), 300),
        "Files": some([one_line(path, 120) for path in attempt["files"]], 3),
        "Swarm": len(agents) > 1 and _swarm(attempt, len(agents)),
        "Red team": one_line(attempt.get("red_team") or "", 200),
    }
    return Click(
        attempt["number"],
        attempt["status"],
        _result(run, attempt["status"]),
        after,
        after - before,
        attempt["summary"] or "(no summary)",
        [f"{label}: {said}" for label, said in details.items() if said],
        duration(sum(each["seconds"] for each in agents)),
        _cost(agents).replace(_UNKNOWN, "n/a"),
    )


def _lines(attempts: Sequence[AttemptRecord]) -> str:
    """Return the lines that these attempts added and removed; nothing if they were not counted."""
    counted = [each for each in attempts if "lines_added" in each]
    if not counted:
        return ""
    added = sum(each["lines_added"] for each in counted)
    removed = sum(each["lines_removed"] for each in counted)
    return f"{added:,} added, {removed:,} removed"


def _swarm(attempt: AttemptRecord, size: int) -> str:
    is_winner = attempt["status"] == KEPT and attempt.get("focus")
    return count(size, "agent") + (f", won by {attempt['focus']}" if is_winner else "")


def _result(run: Run, status: str) -> str:
    return "passed" if status == KEPT and run.settings["dry_run"] else _RESULTS[status]


def _facts(run: Run, last_scan: "ScanSummary") -> dict[str, str]:
    settings = run.settings
    model = next(filter(None, (each["model"] for each in run.attempts)), settings["model"])
    tokens = run.spend.tokens
    commands = [settings["test_command"], *(each.get("test_command") for each in run.kept)]
    facts = {
        "Run": f"{run.id}, started {run.started_at[:16].replace('T', ' ')} UTC",
        "Path": settings["path"],
        "Goal": settings.get("goal"),
        "Lines changed": _lines(run.kept),
        "Agent": f"{settings['agent']} ({model})" if model else settings["agent"],
        "Tests": next(filter(None, reversed(commands)), ""),
        "Modes": ", ".join(settings["modes"]),
        "Findings": f"{settings['scan']['finding_count']:,} before, "
        f"{last_scan['finding_count']:,} after",
        "Tokens": f"{tokens:,}" if tokens else "",
        "Dry run": "nothing was committed" if settings["dry_run"] else "",
        "Branch": settings["branch"] if run.kept else "",
        "Patch": os.path.basename(run.result.get("patch") or ""),
        "State": run.state,
    }
    return {name: one_line(value, 400) for name, value in facts.items() if value}


def _seconds(run: Run) -> float:
    until = run.ended_at or (run.attempts[-1]["at"] if run.attempts else run.started_at)
    return float(run.result.get("seconds") or clock.parse(until) - clock.parse(run.started_at))


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02d}m"
    return f"{minutes}m {rest:02d}s" if minutes else f"{rest}s"


def _cost(calls: Sequence[Mapping[str, object]]) -> str:
    """Return the calls' cost, with a `+` if it leaves out a call whose cost is unknown."""
    spent = spend.of_records(calls)
    if spent.cost is None:
        return _UNKNOWN
    if spent.has_unpriced:
        return f"${spent.cost:,.2f}+"
    return f"${spent.cost:,.2f}"
