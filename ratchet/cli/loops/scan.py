"""`ratchet scan`"""

from collections import Counter

import click

from ratchet import scan as scanner
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.files.text import count, one_line

_SHOWN = 20
_SHOWN_PER_CHECK = 3


@click.command(cls=Command, example="ratchet scan\nratchet scan packages/api --json")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path())
@json_option
def scan(folder: str) -> None:
    """Score the tracked code in DIR out of 100, and list what to fix first.

    The score is a heuristic. It uses no model and no network. --full lists every finding.
    """
    with output.busy("Scanning"):
        report = scanner.run(folder)
    output.show([*_scores(report), *_findings(report.findings)], report.as_json())
    if not report.files:
        output.warn(
            "ratchet: Nothing was scored: git tracks no Python, JS/TS, Go, Rust, Java, Kotlin, C# "
            "or PHP here. `git add` the code, or check .ratchetignore."
        )


def _scores(report: scanner.Report) -> list[str]:
    rows = []
    for category in report.categories:
        rows.append((category.name, f"{category.points:2}/{category.max}", ""))
        rows += [
            (f"  {check.name}", f"{check.points:2}/{check.max}", one_line(check.detail))
            for check in category.checks
        ]
    size = f"{count(report.files, 'file')}, {count(report.lines, 'line')}"
    return [f"Production Readiness Score: {report.score}/100 ({size})", "", *output.table(rows)]


def _findings(findings: list[scanner.ScanFinding]) -> list[str]:
    if not findings:
        return []
    shown = findings
    if not flag("full"):
        shown = _varied(findings)
    lines = ["", "Findings, by points recoverable"]
    lines += [
        one_line(f"  {each.points:4.2f}  {each.path}:{each.line}  {each.check}: {each.message}")
        for each in shown
    ]
    hidden = len(findings) - len(shown)
    if hidden:
        lines.append(f"  and {hidden:,} more: pass --full or --json")
    return lines


def _varied(findings: list[scanner.ScanFinding]) -> list[scanner.ScanFinding]:
    """Return the first few findings, without letting one check fill the screen."""
    if len(findings) <= _SHOWN:
        return findings
    seen: Counter[str] = Counter()
    shown = []
    for finding in findings:
        seen[finding.check] += 1
        if seen[finding.check] <= _SHOWN_PER_CHECK:
            shown.append(finding)
    return shown[:_SHOWN]
