"""What a report says, whatever its format."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ratchet import clock
from ratchet.files.text import count, one_line, some
from ratchet.loops.runs import DISCARDED, ERROR, KEPT, AttemptRecord, Run, commit_of
from ratchet.loops.torque import progress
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
    """One row of the report. `score` is the run's score after this click."""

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
class TorqueSummary:
    target: str
    before: int
    categories: list[CategoryChange]
    clicks: list[Click]
    headlines: dict[str, str]
    facts: dict[str, str]


def build(run: Run) -> TorqueSummary:
    """Sum up a run. One that was cut short, or is still going, is summed up as far as it got."""
    first = run.settings["scan"]
    last = run.result.get("scan") or progress.latest_scan(run)
    clicks = []
    score = first["score"]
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
    return TorqueSummary(run.name, first["score"], categories, clicks, headlines, _facts(run, last))


def change(points: int) -> str:
    return f"{points:+}" if points else "±0"


def _click(run: Run, attempt: AttemptRecord, before: int) -> Click:
    agents = [each for each in run.attempts if each["number"] == attempt["number"]]
    after = before
    if attempt["status"] == KEPT:
        after = int(attempt["score_after"] or 0)
    return Click(
        attempt["number"],
        attempt["status"],
        _result(run, attempt["status"]),
        after,
        after - before,
        attempt["summary"] or "(no summary)",
        _details(run, attempt, len(agents)),
        duration(sum(each["seconds"] for each in agents)),
        _cost(agents).replace(_UNKNOWN, "n/a"),
    )


def _details(run: Run, attempt: AttemptRecord, agents: int) -> list[str]:
    """Return the labelled facts that are shown under a click's summary."""
    is_kept = attempt["status"] == KEPT
    details = {f"Why ({attempt['judge']})": one_line(attempt["reason"] or "", 300)}
    if is_kept and progress.makes_commits(run):
        details["Commit"] = commit_of(attempt)[:7]
    if attempt.get("fixed"):
        details["Fixed"] = count(attempt["fixed"], "finding")
    details["Lines"] = _lines([attempt])
    if is_kept:
        details["No gain was shown"] = one_line(attempt.get("no_gain", ""), 300)
    details["Files"] = some([one_line(path, 120) for path in attempt["files"]], 3)
    if agents > 1:
        details["Swarm"] = _swarm(attempt, agents)
    details["Red team"] = one_line(attempt.get("red_team") or "", 200)
    return [f"{label}: {said}" for label, said in details.items() if said]


def _lines(attempts: Sequence[AttemptRecord]) -> str:
    """Return the lines that these attempts added and removed; nothing if they were not counted."""
    counted = [each for each in attempts if "lines_added" in each]
    if not counted:
        return ""
    added = sum(each["lines_added"] for each in counted)
    removed = sum(each["lines_removed"] for each in counted)
    return f"{added:,} added, {removed:,} removed"


def _swarm(attempt: AttemptRecord, size: int) -> str:
    agents = count(size, "agent")
    if attempt["status"] == KEPT and attempt.get("focus"):
        return f"{agents}, won by {attempt['focus']}"
    return agents


def _result(run: Run, status: str) -> str:
    if status == KEPT and run.settings["dry_run"]:
        return "passed"
    return _RESULTS[status]


def _facts(run: Run, last_scan: "ScanSummary") -> dict[str, str]:
    settings = run.settings
    model = next(filter(None, (each["model"] for each in run.attempts)), settings["model"])
    agent = settings["agent"]
    if model:
        agent += f" ({model})"
    commands = [settings["test_command"], *(each.get("test_command") for each in run.kept)]
    facts = {
        "Run": f"{run.id}, started {run.started_at[:16].replace('T', ' ')} UTC",
        "Path": settings["path"],
        "Goal": settings.get("goal"),
        "Lines changed": _lines(run.kept),
        "Agent": agent,
        "Tests": next(filter(None, reversed(commands)), ""),
        "Modes": ", ".join(settings["modes"]),
        "Findings": f"{settings['scan']['finding_count']:,} before, "
        f"{last_scan['finding_count']:,} after",
    }
    if run.spend.tokens:
        facts["Tokens"] = f"{run.spend.tokens:,}"
    if settings["dry_run"]:
        facts["Dry run"] = "nothing was committed"
    if run.kept:
        facts["Branch"] = settings["branch"]
    facts["Patch"] = os.path.basename(run.result.get("patch") or "")
    facts["State"] = run.state
    return {name: one_line(value, 400) for name, value in facts.items() if value}


def _seconds(run: Run) -> float:
    if run.result.get("seconds"):
        return float(run.result["seconds"])
    if run.ended_at:
        until = run.ended_at
    elif run.attempts:
        until = run.attempts[-1]["at"]
    else:
        return 0.0
    return clock.parse(until) - clock.parse(run.started_at)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02d}m"
    if minutes:
        return f"{minutes}m {rest:02d}s"
    return f"{rest}s"


def _cost(calls: Sequence[Mapping[str, object]]) -> str:
    """Return the calls' cost, with a `+` if it leaves out a call whose cost is unknown."""
    spent = spend.of_records(calls)
    if spent.cost is None:
        return _UNKNOWN
    if spent.has_unpriced:
        return f"${spent.cost:,.2f}+"
    return f"${spent.cost:,.2f}"
