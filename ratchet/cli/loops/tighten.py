"""`ratchet tighten`."""

import click

from ratchet.board import caller
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout, flag, json_option, recognised
from ratchet.errors import UsageError
from ratchet.loops.torque import logbook, progress
from ratchet.loops.torque.tighten import finalise, open_pull_request


@click.command(cls=Command, example="ratchet tighten --pr --draft")
@click.option("--pr", is_flag=True, help="Push the run's branch, and open a pull request.")
@click.option("--draft", is_flag=True, help="Open it as a draft.")
@json_option
def tighten(pr: bool, draft: bool) -> None:
    """Finish the latest torque run, and commit its log. Exits 1 if no click landed."""
    if draft and not pr:
        raise UsageError("--draft is a kind of pull request. Pass --pr with it.")
    checkout = recognised(current_checkout())
    run = finalise(checkout, caller.of_command(checkout, "tighten", None, flag("session")).session)
    stand, log, address = progress.of(run), logbook.path_of(run.name), None
    lines = [f"tightened {run.name}: {progress.totals(stand)}", f"log: {log} on {stand['branch']}"]
    if pr:
        with output.busy("Opening the pull request"):
            address = open_pull_request(checkout, run, draft=draft)
        lines.append(f"pull request: {address}")
    output.show(lines, stand | {"log": log, "pull_request": address})
