"""The verbs that keep the queue moving. Each may be run at any time, and again."""

import math
from collections.abc import Callable
from functools import partial

import click

from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.delivery.deliver import current_backend
from ratchet.delivery import merge, sweep, upkeep
from ratchet.delivery.backend import Backend
from ratchet.delivery.outcome import SKIPPED, ItemResult
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import count, one_line
from ratchet.store import tasks


def _report(run: Callable[[Backend], list[ItemResult]], idle: str) -> None:
    backend = current_backend()
    outcomes = run(backend)
    ref = tasks.label if backend.name == "local" else "#{}".format
    rows = [(ref(each.issue), each.result, one_line(each.reason)) for each in outcomes]
    output.show(output.table(rows) or idle, {"items": [each._asdict() for each in outcomes]})
    failed = [each for each in outcomes if each.result in (SKIPPED, "failed")]
    if failed:
        raise RatchetError(
            f"{count(len(failed), 'item')} could not be handled. The reasons are above."
        )


def _hours(ctx: click.Context, param: click.Parameter, hours: float | None) -> float | None:
    if hours is not None and not (math.isfinite(hours) and hours >= 0):
        raise UsageError(f"{param.opts[0]} is out of range. Give hours, 0 or more.")
    return hours


@click.command("unblock", cls=Command, example="ratchet deliver unblock")
@json_option
def unblock_command() -> None:
    """Make ready the items whose blockers are all closed."""
    _report(upkeep.unblock, "Nothing to unblock.")


@click.command("sweep", cls=Command, example="ratchet deliver sweep --stale-hours 4")
@click.option(
    "--stale-hours",
    default=sweep.STALE_HOURS,
    show_default=True,
    callback=_hours,
    help="How long a claim lasts with no commit or heartbeat.",
)
@click.option(
    "--rework-grace-hours",
    type=float,
    callback=_hours,
    help="How long a change closed with feedback waits for rework. Default: --stale-hours.",
)
@json_option
def sweep_command(stale_hours: float, rework_grace_hours: float | None) -> None:
    """Requeue the items that nobody is working on."""
    run = partial(sweep.sweep, stale_hours=stale_hours, grace_hours=rework_grace_hours)
    _report(run, "Nothing is stale.")


@click.command("verdict", cls=Command, example="ratchet deliver verdict")
@json_option
def verdict_command() -> None:
    """Send rejected changes back for rework, and label conflicts."""
    _report(upkeep.verdict, "No new verdicts.")


@click.command("merge", cls=Command, example="ratchet deliver merge --dry-run")
@click.option("--dry-run", is_flag=True, help="Say what would merge, and why the rest waits.")
@json_option
def merge_command(dry_run: bool) -> None:
    """Merge each change that is approved and passes its checks."""
    _report(partial(merge.merge, dry_run=dry_run), "No change is open.")
