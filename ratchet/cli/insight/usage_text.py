"""The usage reports as lines."""

from ratchet import clock
from ratchet.cli import output
from ratchet.files.text import count, one_line
from ratchet.hosts import transcripts
from ratchet.usage.reports import Report
from ratchet.usage.tally import Damage
from ratchet.usage.tokens import KINDS, short

_TITLE_WIDTH = 50
_AMOUNTS = (*KINDS, "tokens")


def window(report: Report, by: str | None, since: float) -> list[str]:
    if not report["rows"]:
        day = clock.stamp(min(max(since, 0), clock.now())).partition("T")[0]
        return [
            one_line(
                f"No usage since {day} in {transcripts.projects_folder()}. "
                "Look further with --since 30d or --all-repos."
            )
        ]
    columns = (by, *_AMOUNTS) if by else ("task", "status", "review_rounds", "tokens", "title")
    lines = _table(report, columns)
    if by == "role":
        rounds, orientation = report["rounds_per_task"], report["orientation_per_session"]
        lines.append(f"rounds per task: {'-' if rounds is None else f'{rounds:.1f}'}")
        lines.append(f"orientation per session: {short(orientation or 0)}")
    return lines


def one_task(report: Report) -> list[str]:
    head = one_line(f"{report['task']}  {report['status']}  {report['title']}", 100)
    if not report["rows"]:
        return [head, "No tokens were spent while a Claude Code session held it."]
    return [head, *_table(report, ("role", "model", *_AMOUNTS)), *_facts(report)]


def summary(report: Report) -> str:
    """One task's report on one line."""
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
        versions = ", ".join(sorted(found.versions)) or "of unknown version"
        lines.append(
            f"skipped {found.skipped:,} · partial {found.partial:,} · Claude Code {versions}"
        )
    return [one_line(line, 300) for line in lines]


def _facts(report: Report) -> list[str]:
    rounds = [f"{_round_name(row)} {short(row['tokens'])}" for row in report["rounds"]]
    facts = [
        f"orientation: {short(report['orientation'])}",
        f"review rounds: {' · '.join([str(report['review_rounds']), *rounds])}",
        f"orchestrator share: {report['orchestrator_share']:.0%}",
        f"cache efficiency: {report['cache_efficiency'] or 0:.0%}",
    ]
    return facts if report["cost"] is None else [*facts, f"cost: {_cell(report, 'cost')}"]


def _round_name(row: Report) -> str:
    if row["ended_at"]:
        return f"round {row['round']}"
    return "since then" if row["round"] > 1 else "so far"


def _table(report: Report, columns: tuple[str, ...]) -> list[str]:
    total = report["totals"] | {columns[0]: "total"}
    total |= {"tokens": report["tokens"], "cost": report["cost"]}
    if any(row["cost"] is not None for row in report["rows"]):
        columns += ("cost",)
    header = [column.removeprefix("review_").replace("_", " ") for column in columns]
    body = ([_cell(row, column) for column in columns] for row in [*report["rows"], total])
    return output.table([header, *body])


def _cell(row: Report, column: str) -> str:
    value = row.get(column)
    if column == "cost":
        if value is None:
            return "-"
        return "<$0.01" if 0 < value < 0.005 else f"${value:,.2f}"
    if value is None or (column == "review_rounds" and not row["status"]):
        return ""
    if column in _AMOUNTS:
        return short(value)
    return one_line(str(value), _TITLE_WIDTH if column == "title" else 100)
