"""`ratchet task land`"""

import os
import shlex
from collections.abc import Sequence

import click

from ratchet import process
from ratchet.board import inputs
from ratchet.board.caller import Caller
from ratchet.board.landing import tasks as landing
from ratchet.board.landing.results import Landed
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option, text_argument
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller
from ratchet.errors import RatchetError
from ratchet.files.text import one_line


@click.command(cls=Command, example="ratchet task land T-0001\nratchet task land 1 2 --squash")
@click.argument("task_ids", metavar="ID...", nargs=-1, required=True)
@click.option("--squash", is_flag=True, help="Land each task as one commit, with no merge commit.")
@click.option("--keep", is_flag=True, help="Keep the task's worktree and branch.")
@click.option("--why", metavar="TEXT", help="What makes it done. Needed with no checklist.")
@json_option
def land(task_ids: tuple[str, ...], squash: bool, keep: bool, why: str | None) -> None:
    """Merge approved tasks' work, and mark them done.

    The base branch changes only if the repo's checks and the task's proof commands pass on
    the result.
    """
    # The guard leaves its pending call under the first id.
    click.get_current_context().params["task_id"] = task_ids[0]
    caller = current_caller()
    if why is not None:
        why = inputs.text(text_argument(why), "reason")
    landings = run(caller, task_ids, squash=squash, keep=keep, why=why)
    output.show([], [each.as_json() for each in landings])
    finish(caller, landings)


def run(
    caller: Caller,
    task_ids: Sequence[str],
    *,
    squash: bool = False,
    keep: bool = False,
    why: str | None = None,
) -> list[landing.TaskLanding]:
    """Land tasks, and print the progress and the result of each."""
    landings = []
    with process.terminable():
        for each in landing.land(
            caller, task_ids, squash=squash, keep=keep, why=why, progress=_report
        ):
            landings.append(each)
            if not flag("json"):
                output.show(_lines(each))
    return landings


def finish(caller: Caller, landings: list[landing.TaskLanding]) -> None:
    """Say if the present folder went with a worktree, and fail if a task did not land."""
    if not os.path.isdir(caller.checkout.root):
        output.warn(f"ratchet: this folder is gone now. Run `cd {shlex.quote(caller.repo)}`.")
    _raise_failures(landings)


def _report(line: str) -> None:
    if not flag("json"):
        output.warn(f"  {one_line(line, 200)}")


def _lines(each: landing.TaskLanding) -> list[str]:
    result = each.result
    if not isinstance(result, Landed):
        return []
    verb = "landed" if result.is_new else "is already"
    return [
        task_text.headline(each.task),
        f"{verb} on {result.base} at {result.commit[:12]}",
        *map(one_line, each.notes),
        *(f"unblocked {task_text.headline(task)}" for task in each.unblocked),
    ]


def _raise_failures(landings: list[landing.TaskLanding]) -> None:
    errors = {each.task.id: each.error for each in landings if each.error}
    if len(errors) == 1:
        raise next(iter(errors.values()))
    if errors:
        details = [f"{error}\n{error.detail}".strip() for error in errors.values()]
        raise RatchetError(
            f"{', '.join(errors)} did not land. The reasons are above.", detail="\n".join(details)
        )
