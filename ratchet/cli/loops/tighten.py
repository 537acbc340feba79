"""`ratchet tighten`."""

import click

from ratchet.board import caller
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout, flag, json_option, recognised
from ratchet.cli.loops.run_choice import run_argument, torque_run
from ratchet.errors import RatchetError, UsageError
from ratchet.loops.torque import as_task, logbook, progress
from ratchet.loops.torque.tighten import finalise, open_pull_request


@click.command(cls=Command, example="ratchet tighten --pr --draft\nratchet tighten R-0002 --task")
@run_argument
@click.option("--task", "to_board", is_flag=True, help="Put the run's branch in review as a task.")
@click.option("--pr", is_flag=True, help="Push the run's branch, and open a pull request.")
@click.option("--draft", is_flag=True, help="With --pr: open the pull request as a draft.")
@json_option
def tighten(run_id: str | None, to_board: bool, pr: bool, draft: bool) -> None:
    """Finish a torque run, and commit its log. Exits 1 if the run kept no change.

    RUN is a run's id, such as R-0002. By default it is the latest run that kept a change.
    """
    if draft and not pr:
        raise UsageError("--draft is a kind of pull request. Pass --pr with it.")
    if to_board and pr:
        raise UsageError("--task and --pr are two ways to have a run reviewed. Pass only one.")
    checkout = recognised(current_checkout())
    who = caller.of_command(checkout, "tighten", None, flag("session"))
    run = torque_run(checkout.main, who.session, run_id, dry_too=False)
    if run is None:
        raise RatchetError("There is no run to tighten. Start one with `ratchet torque`.")
    task = as_task.task_of(who, run)
    if task is None:  # Otherwise the branch is the task's, and goes when that lands.
        finalise(checkout, run)
    stand = progress.overview(run)
    log = logbook.path_of(run.name)
    address = None
    lines = [f"tightened {run.name}: {progress.totals(stand)}", f"log: {log} on {stand['branch']}"]
    if pr:
        with output.busy("Opening the pull request"):
            address = open_pull_request(checkout, run, draft=draft)
        lines.append(f"pull request: {address}")
    if to_board:
        with output.busy("Testing the branch in the task's worktree"):
            task = as_task.submit(who, run)
    if task:
        lines.append(f"task: {task.id} ({task.status})")
    if task and task.status == "review":
        lines.append(
            f"Next: read `ratchet task diff {task.id}`, have it approved, "
            f"and run `ratchet task land {task.id}`."
        )
    output.show(lines, stand | {"log": log, "pull_request": address, "task": task and task.id})
