"""`ratchet log`."""

import os

import click

from ratchet import checkout
from ratchet.board.caller import TERMINAL
from ratchet.cli import output
from ratchet.cli.base import Command
from ratchet.errors import RatchetError, UsageError
from ratchet.loops import runs
from ratchet.loops.runs import Run
from ratchet.loops.torque import logbook, targets
from ratchet.text import one_line


@click.command(cls=Command, example="ratchet log\nratchet log -t src --raw")
@click.option("-t", "--target", metavar="TARGET", help="The latest torque run on this target.")
@click.option("--name", metavar="NAME", help="The iterations of this lever.")
@click.option("--raw", is_flag=True, help="Print a torque run's log as Markdown.")
def log(target: str | None, name: str | None, raw: bool) -> None:
    """Show what a loop tried, and what it kept. With no selector, the latest run of any loop."""
    if target is not None and name is not None:
        raise UsageError("--target names a torque run, and --name a lever. Pass only one.")
    run = _latest(target) if name is None else None
    if run is None or run.loop == "lever":
        from ratchet.cli.lever import show_log

        show_log(run.name if run else str(name))
    elif run.loop == "torque":
        output.show(logbook.as_markdown(run).rstrip() if raw else logbook.as_text(run))
    else:
        output.show(map(one_line, _any_loop(run)))


def _latest(target: str | None) -> Run:
    found = checkout.find(".")
    repo = found.main if found else os.path.realpath(".")
    if target is None:
        run = runs.latest(repo, TERMINAL)
    else:
        path = os.path.relpath(os.path.realpath(target), found.root if found else repo)
        matching = (
            each
            for each in reversed(runs.find(repo, TERMINAL, loop="torque"))
            if each.name == targets.name_of(target) or each.settings["path"] == path
        )
        run = next(matching, None)
    if run is None:
        where = "here" if target is None else f"on {target}"
        raise RatchetError(f"No loop has run {where}. Start one with `ratchet torque`.")
    return run


def _any_loop(run: Run) -> list[str]:
    lines = [f"run: {run.id}, {run.loop} on {run.name}", f"state: {run.stop_reason or 'not ended'}"]
    for each in run.attempts:
        why = f" ({each['judge']}: {each['reason']})" if each["reason"] else ""
        lines.append(f"attempt {each['number']}: {each['status']}{why} · {each['summary']}")
    return lines
