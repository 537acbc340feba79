"""`ratchet log`."""

import os

import click

from ratchet.board import identity
from ratchet.board.caller import TERMINAL
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.loops import run_text
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line
from ratchet.loops import markdown, runs
from ratchet.loops.runs import Run
from ratchet.loops.torque import logbook, targets
from ratchet.vcs import checkout


@click.command(cls=Command, example="ratchet log\nratchet log -t src --raw")
@click.option("-t", "--target", metavar="TARGET", help="The latest torque run on this target.")
@click.option("--name", metavar="NAME", help="The iterations of this lever.")
@click.option("--raw", is_flag=True, help="Print it as Markdown.")
@json_option
def log(target: str | None, name: str | None, raw: bool) -> None:
    """Show what a loop tried, and what it kept. With no selector, the latest run of any loop."""
    if target is not None and name is not None:
        raise UsageError("--target names a torque run, and --name a lever. Pass only one.")
    run = _latest(target) if name is None else None
    if run and flag("json"):
        output.show([], run_text.as_json(run))
    elif run is None or run.loop == "lever":
        from ratchet.cli.loops.lever import show_log

        show_log(run.name if run else str(name), raw=raw)
    elif run.loop == "torque":
        output.show(logbook.as_markdown(run).rstrip() if raw else logbook.as_text(run))
    else:
        output.show(_evolve_log(run, raw))


def _latest(target: str | None) -> Run:
    found = checkout.find(".")
    if found:
        identity.recognise(found)
    repo = found.main if found else os.path.realpath(".")
    if target is None:
        run = runs.latest(repo, TERMINAL)
    else:
        path = os.path.relpath(os.path.realpath(target), found.root if found else repo)

        def is_on_it(run: Run) -> bool:
            return run.name == targets.name_of(target) or run.settings["path"] == path

        run = runs.latest(repo, TERMINAL, loop="torque", where=is_on_it)
    if run is None:
        where = "here" if target is None else f"on {target}"
        raise RatchetError(f"No loop has run {where}. Start one with `ratchet torque`.")
    return run


def _evolve_log(run: Run, raw: bool) -> list[str]:
    header = ["#", "status", "summary", "why"]
    rows = [
        [str(each["number"]), each["status"], each["summary"], each["reason"] or ""]
        for each in run.attempts
    ]
    heading = f"{run.id}: evolve {run.name} · {run.state}"
    if raw:
        return [markdown.escape(heading), "", *markdown.table(header, rows)]
    return [one_line(heading), *output.table([header, *rows])]
