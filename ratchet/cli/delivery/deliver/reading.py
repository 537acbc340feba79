"""`ratchet deliver metrics` and `memory`, which change nothing."""

import click

from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.delivery.deliver import current_backend
from ratchet.delivery import memory, metrics
from ratchet.files.text import count, one_line

_UNITS = ((86400, "days"), (3600, "hours"), (60, "minutes"))


@click.command("metrics", cls=Command, example="ratchet deliver metrics --limit 50")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=200,
    show_default=True,
    help="How many of the newest items to look into.",
)
@json_option
def metrics_command(limit: int) -> None:
    """Show how fast items get done, and how often they come back."""
    with output.busy("Reading the items"):
        found = metrics.measure(current_backend(), limit)
    lines = ["No data: there are no items yet. Write a plan, and run `ratchet plan sync`."]
    if found.total:
        lines = output.table(_figures(found))
    output.show(lines, found.as_json())


@click.command("memory", cls=Command, example="ratchet deliver memory")
@json_option
def memory_command() -> None:
    """List duplicates, long entries and dead references in memory/MEMORY.md."""
    total, findings = memory.audit(current_backend())
    lines = [
        f"{memory.FILE}:{line}: {kind}: {one_line(said, 200)}" for line, kind, said in findings
    ]
    verdict = "nothing to tidy"
    if findings:
        verdict = count(len(findings), "finding")
    output.show(
        [*lines, f"{count(total, 'fact')}, {verdict}"],
        {"entries": total, "findings": [finding._asdict() for finding in findings]},
    )


def _figures(found: metrics.Metrics) -> list[tuple[str, str]]:
    states = ", ".join(f"{number:,} {state}" for state, number in found.open.items() if number)
    lead = rework = "no data: nothing is completed"
    if found.rework_share is not None:
        lead = "no data: nothing completed was ever ready"
        rework = f"{found.rework_share:.0%} ({found.reworked:,} of {found.completed:,} completed)"
    if found.median_seconds is not None:
        lead = f"{_span(found.median_seconds)}, median of {len(found.lead_times):,}"
    sweeps = "no data: nothing was claimed"
    if found.sweeps is not None:
        sweeps = f"{found.sweeps:,}"
    return [
        ("Open", states or "none"),
        ("Looked at", f"the newest {found.sampled:,} of {count(found.total, 'item')}"),
        ("Ready to done", lead),
        ("Reworked", rework),
        ("Swept claims", sweeps),
    ]


def _span(seconds: float) -> str:
    size, unit = next((each for each in _UNITS if seconds >= 2 * each[0]), (1, "seconds"))
    return f"{seconds / size:.1f} {unit}"
