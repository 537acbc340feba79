"""`ratchet log`."""

import os

import click

from ratchet.board.caller import TERMINAL, recognise_repo
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.loops import run_text
from ratchet.cli.loops.run_choice import run_argument
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line
from ratchet.loops import markdown, runs
from ratchet.loops.runs import Run
from ratchet.loops.torque import logbook, targets
from ratchet.vcs import checkout


@click.command(cls=Command, example="ratchet log\nratchet log R-0002\nratchet log -t src --raw")
@run_argument
@click.option(
    "-t",
    "--target",
    metavar="TARGET",
    help="Show the latest torque run on this path or named target.",
)
@click.option("--name", metavar="NAME", help="Show every change that this lever has tried.")
@click.option("--raw", is_flag=True, help="Print it as Markdown.")
@json_option
def log(run_id: str | None, target: str | None, name: str | None, raw: bool) -> None:
    """Show what a run of torque, lever or evolve tried, and what it kept.

    RUN is a run's id, such as R-0002. By default it shows the latest run.
    """
    if target is not None and name is not None:
        raise UsageError("--target names a torque run, and --name a lever. Pass only one.")
    if run_id is not None and (target, name) != (None, None):
        raise UsageError("A run's id needs no --target or --name. Pass only one.")
    run = None
    if name is None:
        run = _chosen(run_id, target)
    if run and flag("json"):
        output.show([], run_text.as_json(run))
    elif run is None or (run.loop == "lever" and run_id is None):
        from ratchet.cli.loops.lever import show_log

        lever = run.name if run else str(name)
        show_log(lever, raw=raw)
    elif run.loop == "torque" and raw:
        output.show(logbook.as_markdown(run).rstrip())
    elif run.loop == "torque":
        output.show(logbook.as_text(run))
    else:
        output.show(_attempts_table(run, raw))


def _chosen(run_id: str | None, target: str | None) -> Run:
    found = checkout.find(".")
    repo = root = os.path.realpath(".")
    if found:
        recognise_repo(found)
        repo = found.main
        root = found.root
    if run_id is not None:
        return runs.named(repo, TERMINAL, run_id)

    def is_wanted(run: Run) -> bool:
        if target is None:
            return True
        if run.loop != "torque":
            return False
        path = os.path.relpath(os.path.realpath(target), root)
        return run.name == targets.name_of(target) or run.settings["path"] == path

    run = runs.latest(repo, TERMINAL, where=is_wanted)
    if run is None:
        where = "here" if target is None else f"on {target}"
        raise RatchetError(f"No loop has run {where}. Start one with `ratchet torque`.")
    if run.kept:
        return run
    earlier = runs.latest_that_kept(repo, TERMINAL, where=is_wanted)
    if earlier:
        output.warn(f"ratchet: {run.id} kept nothing. See also `ratchet log {earlier.id}`.")
    return run


def _attempts_table(run: Run, raw: bool) -> list[str]:
    header = ["#", "status", "summary", "why"]
    rows = [
        [str(each["number"]), each["status"], each["summary"], each["reason"] or ""]
        for each in run.attempts
    ]
    heading = f"{run.id}: {run.loop} {run.name} · {run.state}"
    if raw:
        return [markdown.escape(heading), "", *markdown.table(header, rows)]
    return [one_line(heading), *output.table([header, *rows])]
