"""`ratchet plan`: plan files in, work items out."""

from collections import Counter

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.caller import current_caller
from ratchet.delivery import backends
from ratchet.delivery.arguments import item_number
from ratchet.delivery.plans import ARCHIVE
from ratchet.delivery.plans.adopting import adopt
from ratchet.delivery.plans.archive import archive
from ratchet.delivery.plans.sync import sync
from ratchet.files.text import count


@click.group(cls=Group, example="ratchet plan sync --dry-run")
def plan() -> None:
    """Turn the files in plan/ into work items: tasks on the board, or GitHub issues."""


@plan.command("sync", example="ratchet plan sync --dry-run")
@click.option("--dry-run", is_flag=True, help="Check the plans and say what would change.")
@json_option
def sync_command(dry_run: bool) -> None:
    """Make or update one item for each file in plan/."""
    with output.busy("Syncing"):
        report = sync(backends.for_caller(current_caller()), dry_run=dry_run)
    for warning in report.warnings:
        output.warn(f"warning: {warning}")
    rows = [
        (outcome.action, outcome.item.ref, outcome.item.state or "no state", outcome.slug)
        for outcome in report.outcomes
        if outcome.action != "unchanged"
    ]
    totals = Counter(outcome.action for outcome in report.outcomes)
    facts = [
        count(len(report.outcomes), "plan"),
        *(f"{n} {action}" for action, n in totals.items()),
    ]
    if dry_run:
        facts.append("dry run, nothing written")
    lines = [*output.table(rows), " · ".join(facts)]
    if totals["skipped"]:
        lines.append("A skipped item differs from its plan, but only unstarted ones are edited.")
    plans = [outcome.as_json() for outcome in report.outcomes]
    output.show(lines, {"dryRun": dry_run, "plans": plans, "warnings": report.warnings})


@plan.command("adopt", example="ratchet plan adopt\nratchet plan adopt T-0003 T-0004")
@click.argument("task_ids", metavar="[ID]...", nargs=-1)
@json_option
def adopt_command(task_ids: tuple[str, ...]) -> None:
    """Write plan files for the board's tasks, so that a herd may take them.

    With no ID, it writes one for each task that is ready or in the backlog and has no plan.
    """
    numbers = sorted(set(map(item_number, task_ids)))
    caller = current_caller()
    result = adopt(backends.for_caller(caller), numbers)
    for task_id, reason in result.skipped.items():
        output.warn(f"skipped {task_id}: {reason}")
    lines = output.table(result.written.items())
    if result.written:
        lines += [
            f"Wrote {count(len(result.written), 'plan file')}. Read each, for it is all that an "
            "agent is told. Delete those that you do not want worked on.",
            f"Then commit them on {caller.config.repo.default_branch}, "
            "and run `ratchet plan sync`.",
        ]
    else:
        lines.append("No plan file was written.")
    output.show(lines, result._asdict())


@plan.command("archive", example="ratchet plan archive")
@json_option
def archive_command() -> None:
    """Move the plans of closed items to plan/done/."""
    slugs = archive(backends.for_caller(current_caller()))
    lines = [f"archived {slug}" for slug in slugs]
    if slugs:
        lines.append(f"{count(len(slugs), 'plan')} moved to {ARCHIVE}/. Commit the move.")
    else:
        lines.append("No plan's item is closed.")
    output.show(lines, {"archived": slugs})
