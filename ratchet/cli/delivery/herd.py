"""`ratchet herd`."""

import time
from typing import Any

import click

from ratchet import clock
from ratchet.cli import output
from ratchet.cli.amounts import Amount
from ratchet.cli.base import Group, json_option
from ratchet.cli.caller import current_caller
from ratchet.delivery import backends
from ratchet.delivery.arguments import item_number
from ratchet.delivery.herd import settings, supervisor
from ratchet.delivery.herd.limits import end_time, spend_count
from ratchet.delivery.herd.reports import escalations, overview
from ratchet.files.text import count, one_line

_RECENT_ESCALATIONS = 5


@click.group(cls=Group, example="ratchet herd run --max 2")
def herd() -> None:
    """Run a herd: unattended agents, one for each item that `ratchet plan sync` made."""


@herd.command(example="ratchet herd init")
@click.option("--unattended", is_flag=True, help="Let agents run anything, with no sandbox.")
def init(unattended: bool) -> None:
    """Write .ratchet/herd.json, which says how to start Claude Code and Codex.

    A file that exists is never changed. Use --unattended only on a machine that is thrown away.
    """
    from ratchet.delivery.herd import default_settings  # It loads every host's set-up code.

    path, is_new = default_settings.write(current_caller(), unattended=unattended)
    if is_new:
        output.show(f"Wrote {path}. Try it with `ratchet herd run --dry-run`.")
    else:
        output.show(f"{path} exists, and was left as it is. Delete it to start again.")


@herd.command(
    example="ratchet herd run --review --max-spend 20 --until 7am\nratchet herd run --issues 12,13"
)
@click.option("--once", is_flag=True, help="Start one round of workers, and wait for them.")
@click.option("--dry-run", is_flag=True, help="Say what would be started, and change nothing.")
@click.option(
    "--review",
    is_flag=True,
    help="Also have an agent review the work, and merge what needs no person.",
)
@click.option(
    "--max",
    "most",
    type=click.IntRange(1),
    metavar="K",
    help="Run at most this many workers at a time.",
)
@click.option("--issue", multiple=True, metavar="N", help="Work only on this item. Repeatable.")
@click.option("--issues", multiple=True, metavar="A,B", help="Work only on these items.")
@click.option("--max-spend", type=Amount(), metavar="USD", help="Stop all workers at this cost.")
@click.option("--until", metavar="TIME", help="When to stop: 07:00, 7am, 8h or an ISO time.")
@click.option("--fresh", is_flag=True, help="Forget earlier runs' spend and rate limits.")
def run(
    *,
    once: bool,
    dry_run: bool,
    review: bool,
    most: int | None,
    issue: tuple[str, ...],
    issues: tuple[str, ...],
    max_spend: float | None,
    until: str | None,
    fresh: bool,
) -> None:
    """Start a worker for each ready item, and look after them until Ctrl-C.

    With items named, it ends when they are merged or need a person. It reviews and merges only
    with --review. Exits 1 for a bad herd.json or no working adapter, and 3 if no named item is
    eligible.
    """
    named = frozenset(item_number(word) for typed in issue + issues for word in typed.split(","))
    end = None
    if until is not None:
        end = end_time.parse(until, clock.now())
    caller = current_caller()
    loaded = settings.load(caller.repo)
    for warning in settings.warnings(loaded, max_spend):
        output.warn(f"ratchet: {one_line(warning)}")
    orders = settings.Orders(
        once, dry_run, most, named, max_spend=max_spend, until=end, fresh=fresh, review=review
    )
    supervisor.run(backends.for_caller(caller), loaded, orders, _say, output.show)


def _say(line: str) -> None:
    output.show(f"{time.strftime('%H:%M:%S')} {one_line(line)}")


@herd.command(example="ratchet herd status")
@json_option
def status() -> None:
    """Show the herd's open items, their workers, and what needs a person."""
    found = overview.read(current_caller())
    warning = found.pop("warning")
    if warning:
        output.warn(f"ratchet: The items' states are unknown. {one_line(warning)}")
    lines = ["No herd is running."]
    if found["running"]:
        lines = ["The herd is running."]
    if found["items"]:
        heads = ["item", "state", "worker", "adapter", "retries", "cost", "log"]
        lines += output.table([heads, *map(_cells, found["items"])])
    if found["costUsd"]:
        lines.append(f"All its workers so far have cost ${found['costUsd']:.2f}.")
    if found["countedUsd"]:
        lines.append(f"${found['countedUsd']:.2f} of that counts toward the spend limit.")
    for wait in found["waits"]:
        until = spend_count.local_time(clock.parse(wait["until"]))
        lines.append(f"{one_line(wait['adapter'])} waits until {until}, for a rate limit.")
    troubles = found["escalations"]
    if troubles:
        lines.append(f"{count(len(troubles), 'escalation')}, in {escalations.FILE}:")
        recent = troubles[-_RECENT_ESCALATIONS:]
        lines += [f"  {each['ref']}: {one_line(each['what'], 200)}" for each in recent]
    output.show(lines, found)


def _cells(row: dict[str, Any]) -> list[str]:
    dollars = row["usage"].get("costUsd")
    cost = "-" if dollars is None else f"${dollars:.2f}"
    worker = row["worker"]
    if row["givenUp"]:
        worker += ", given up"
    return [
        row["ref"],
        row["state"] or "?",
        worker,
        one_line(row["adapter"]),
        str(row["retries"]),
        cost,
        one_line(row["log"]),
    ]
