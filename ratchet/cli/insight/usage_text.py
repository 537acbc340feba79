"""The usage reports as lines."""

from ratchet import clock
from ratchet.cli import output
from ratchet.files.text import count, one_line
from ratchet.hosts import transcripts
from ratchet.usage.reports import Report
from ratchet.usage.tally import Damage
from ratchet.usage.tokens import KINDS, short
from ratchet.usage.unattended import SESSIONS

_TITLE_WIDTH = 50
_AMOUNTS = (*KINDS, "tokens")


def window(report: Report, by: str | None, since: float) -> list[str]:
    """Return the lines of a usage report for a period, grouped by `by` or else by task."""
    overall = _overall(report["overall"])
    if overall and not report["rows"]:
        return overall
    if not report["rows"]:
        day = clock.stamp(min(max(since, 0), clock.now())).partition("T")[0]
        return [
            one_line(
                f"No usage since {day} in {transcripts.projects_folder()}. "
                "Look further with --since 30d or --all-repos."
            )
        ]
    columns: tuple[str, ...] = ("task", "status", "review_rounds", "tokens", "title")
    if by:
        columns = (by, *_AMOUNTS)
    lines = _table(report, columns)
    if by == "role":
        rounds = report["rounds_per_task"]
        orientation = report["orientation_per_session"]
        average = "-"
        if rounds is not None:
            average = f"{rounds:.1f}"
        lines.append(f"rounds per task: {average}")
        lines.append(f"orientation per session: {short(orientation or 0)}")
    return lines + overall + _estimate_note(report)


def one_task(report: Report) -> list[str]:
    head = one_line(f"{report['task']}  {report['status']}  {report['title']}", 100)
    if not report["rows"]:
        return [head, "No tokens were spent while a Claude Code or Codex session held it."]
    table = _table(report, ("role", "model", *_AMOUNTS))
    return [head, *table, *_facts(report), *_estimate_note(report)]


def summary(report: Report) -> str:
    """Return one task's report on one line."""
    spenders = [f"{row['role']} {row['model']} {short(row['tokens'])}" for row in report["rows"]]
    head = f"{short(report['tokens'])} tokens"
    if not spenders:
        return head
    return one_line("; ".join([f"{head} ({', '.join(spenders)})", *_facts(report)]))


def damage(found: Damage) -> list[str]:
    lines = []
    if found.unreadable:
        files = count(len(found.unreadable), "transcript")
        lines.append(f"{files} could not be read, such as {found.unreadable[0]}")
    if found.skipped or found.partial:
        hosts = ", ".join(sorted(found.versions))
        lines.append(f"skipped {found.skipped:,} · partial {found.partial:,} · {hosts}")
    return [one_line(line, 300) for line in lines]


def _overall(overall: Report) -> list[str]:
    """Return the one total, unless the sessions are all there is."""
    parts = [part for part in overall["sources"] if part["tokens"] or part["estimated_cost"]]
    if all(part["source"] == SESSIONS for part in parts):
        return []
    split = " · ".join(f"{part['source']} {_estimate(part)}" for part in parts)
    return [f"in all: {_estimate(overall)} ({split})"]


def _estimate(part: Report) -> str:
    amount = f"{short(part['tokens'])} tokens"
    if part["estimated_cost"] is None:
        return amount
    amount += f", ≈{_dollars(part['estimated_cost'])}"
    if part["has_unpriced"]:
        amount += "+"
    return amount


def _estimate_note(report: Report) -> list[str]:
    if all(row["estimated_cost"] is None for row in report["rows"]):
        return []
    return ["≈ marks an estimate from list prices. Put your own prices under [usage.weights]."]


def _facts(report: Report) -> list[str]:
    rounds = [f"{_round_name(row)} {short(row['tokens'])}" for row in report["rounds"]]
    facts = [
        f"orientation: {short(report['orientation'])}",
        f"review rounds: {' · '.join([str(report['review_rounds']), *rounds])}",
        f"orchestrator share: {report['orchestrator_share']:.0%}",
        f"cache efficiency: {report['cache_efficiency'] or 0:.0%}",
    ]
    if _is_priced(report):
        facts.append(f"cost: {_cost(report)}")
    return facts


def _round_name(row: Report) -> str:
    if row["ended_at"]:
        return f"round {row['round']}"
    if row["round"] > 1:
        return "since then"
    return "so far"


def _table(report: Report, columns: tuple[str, ...]) -> list[str]:
    total = report["totals"] | {columns[0]: "total"}
    total |= {key: report[key] for key in ("tokens", "cost", "estimated_cost")}
    if any(map(_is_priced, report["rows"])):
        columns += ("cost",)
    header = [column.removeprefix("review_").replace("_", " ") for column in columns]
    body = ([_cell(row, column) for column in columns] for row in [*report["rows"], total])
    return output.table([header, *body])


def _cell(row: Report, column: str) -> str:
    value = row.get(column)
    if column == "cost":
        return _cost(row)
    if value is None or (column == "review_rounds" and not row["status"]):
        return ""
    if column in _AMOUNTS:
        return short(value)
    if column == "title":
        return one_line(str(value), _TITLE_WIDTH)
    return one_line(str(value), 100)


def _is_priced(row: Report) -> bool:
    return row["cost"] is not None or row["estimated_cost"] is not None


def _cost(row: Report) -> str:
    if row["cost"] is not None:
        return _dollars(row["cost"])
    if row["estimated_cost"] is not None:
        return f"≈{_dollars(row['estimated_cost'])}"
    return "-"


def _dollars(amount: float) -> str:
    if 0 < amount < 0.005:
        return "<$0.01"
    return f"${amount:,.2f}"
