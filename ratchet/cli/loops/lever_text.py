"""How a lever's runs read as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ratchet.cli import output
from ratchet.files.text import count, one_line
from ratchet.loops import markdown
from ratchet.loops.lever import keep_rule, seeds
from ratchet.loops.lever.climb import Climb
from ratchet.loops.lever.history import LeverHistory, delta
from ratchet.loops.runs import DISCARDED, ERROR, KEPT, AttemptRecord
from ratchet.store.catalogue.loops import Holdout


def score(value: float | None, sign: str = "") -> str:
    if value is None:
        return "-"
    if value == 0 or 0.01 <= abs(value) < 1e9:
        return f"{value:{sign}.4f}"
    return f"{value:{sign}.3g}"


def settings(climb: Climb) -> list[str]:
    """Return the table that opens a run: its settings, its rule for keeping and its baseline."""
    run = climb.run
    standing = climb.standing
    given = climb.run.settings
    iterations = str(given["iterations"])
    if run.attempts:
        iterations += f", {len(run.attempts)} made"
    baseline = score(standing.watermark)
    if run.notes and run.notes[-1]["kind"] == "baseline":
        baseline += f" ({run.notes[-1]['why']})"
    rule = f"a gain of {given['min_delta']:g}"
    if given["samples"] == 1:
        rule += " in a single score"
    elif standing.noisy:
        needed = keep_rule.t_threshold(given["samples"], given["iterations"])
        rule += f" and t > {needed:.2f}, as the scorer is noisy"
    else:
        rule += " that a rerun repeats"
    rows = [
        ["lever", f"{climb.brief.lever} ({run.name})"],
        ["goal", one_line(climb.brief.goal, 200)],
        ["agent", ", ".join(filter(None, (given["agent"], given["model"])))],
        ["iterations", iterations],
        ["samples", str(given["samples"])],
        ["keeps", rule + _direction(climb.past)],
    ]
    if given["max_spend"]:
        rows.append(["max spend", f"${given['max_spend']:g}"])
    rows.append(["baseline", baseline])
    return [*output.table(rows), ""]


def iteration(event: AttemptRecord) -> list[str]:
    scores = f"{score(event['score_after']):>9}  {score(delta(event), '+'):>9}"
    line = f"{event['number']:>3}  {event['status']:<9}  {scores}  {summary(event)}"
    if event["status"] != ERROR:
        return [line]
    said = event["detail"].splitlines()[-3:]
    return [line, *(f"     | {one_line(each, 200)}" for each in said if each not in line)]


def summary(event: AttemptRecord) -> str:
    why = ""
    if event.get("only_seed"):
        why = f"(warning: {seeds.WARNING})"
    elif event["reason"]:
        why = f"({event['reason']})"
    return one_line(f"{event['summary']} {why}".strip())


def totals(iterations: Sequence[AttemptRecord]) -> str:
    counted = Counter(each["status"] for each in iterations)
    parts = [f"{counted[KEPT]} kept", f"{counted[DISCARDED]} discarded"]
    if counted[ERROR]:
        parts.append(count(counted[ERROR], "error"))
    return f"{count(len(iterations), 'iteration')}: {', '.join(parts)}"


def watermark(past: LeverHistory) -> str:
    assert past.standing
    now = past.standing
    original = past.snapshots[0]
    line = f"watermark {score(now.watermark)}"
    if now.scorer == original.scorer:
        line += f" ({score(now.watermark - original.watermark, '+')} on the original)"
    return line + _direction(past)


def _direction(past: LeverHistory) -> str:
    if past.lower_is_better:
        return f"; {past.direction}"
    return ""


def ending(climb: Climb) -> Iterator[str]:
    """Yield the lines that close a run: why it stopped, its totals and its best score."""
    run = climb.run
    yield ""
    yield f"stopped: {run.stop_reason}"
    line = totals(run.attempts)
    if run.cost:
        line += f"; ${run.cost:.2f}"
    yield line
    yield watermark(climb.past)
    for kept in run.kept:
        if kept.get("only_seed"):
            yield f"warning: iteration {kept['number']} was kept, but {seeds.WARNING}"
    holdout = run.result["holdout"]
    if holdout:
        yield _holdout(holdout)


def _holdout(found: Holdout) -> str:
    if "error" in found:
        return f"holdout: no score, as {found['error']}"
    scores = f"original {score(found['original'])}, best {score(found['best'])}"
    if found["disagrees"]:
        return f"holdout disagrees: {scores}. The lever may only have learnt to please the scorer."
    return f"holdout: {scores}"


def log(past: LeverHistory, raw: bool) -> list[str]:
    rows = [
        [
            *(str(each["number"]), each["status"]),
            *(score(each["score_after"]), score(delta(each), "+")),
            *(f"{each['at'][:19]}Z", summary(each)),
        ]
        for each in past.iterations
    ]
    header = ["#", "status", "score", "delta", "timestamp", "summary"]
    table = markdown.table(header, rows) if raw else output.table([header, *rows])
    return [*table, "", totals(past.iterations), watermark(past)]
