"""`ratchet task review`"""

import click

from ratchet.board import flags, reviews
from ratchet.board.caller import Caller
from ratchet.cli import output
from ratchet.cli.base import TextCommand, flag, json_option, text_argument
from ratchet.cli.board import task_land
from ratchet.cli.caller import current_caller
from ratchet.errors import RatchetError
from ratchet.store.tasks import Task


@click.command(
    cls=TextCommand,
    example="ratchet task review T-0001 approve 'Read the diff; ran the gate'\n"
    "ratchet task review T-0001 approve --as-owner --land",
)
@click.argument("task_id", metavar="ID")
@click.argument("verdict", type=click.Choice(["approve", "changes"], case_sensitive=False))
@click.argument("text", required=False)
@click.option(
    "--as-owner", is_flag=True, help="Review as the owner, the person in charge. Agents may not."
)
@click.option(
    "--accept",
    metavar="FLAG",
    multiple=True,
    help="Accept a warning that `task show` lists as a flag. Repeatable.",
)
@click.option(
    "--tree",
    metavar="HASH",
    help="Refuse if the work has changed since `task diff` printed this tree hash.",
)
@click.option(
    "--land",
    is_flag=True,
    help="Then merge the work, as `task land` does. Needs approve and --as-owner.",
)
@json_option
def review(
    task_id: str,
    verdict: str,
    text: str | None,
    as_owner: bool,
    accept: tuple[str, ...],
    tree: str | None,
    land: bool,
) -> None:
    """Approve a task's work as it is now, or ask for changes.

    TEXT says what you checked or what must change. Only the owner's approval needs none.
    """
    is_owners_approval = as_owner and verdict == "approve"
    if land and not is_owners_approval:
        raise click.UsageError("--land needs approve and --as-owner.", click.get_current_context())
    if text is None and not is_owners_approval:
        raise click.UsageError(
            "Missing argument 'TEXT'. Only an approval with --as-owner needs none.",
            click.get_current_context(),
        )
    caller = current_caller()
    text = text_argument(text or "")
    reviewed, void = reviews.review(
        caller, task_id, verdict, text, as_owner=as_owner, accept=accept, expected_tree=tree
    )
    lines, data = _result(caller, reviewed, verdict, void)
    if not (land and flag("json")):
        output.show(lines, data)
    if reviewed.worktree is None and caller.checkout.is_linked:
        output.warn(
            f"ratchet: {reviewed.id} is not bound to this worktree, so that verdict is of the main "
            f"checkout. Run `ratchet task edit {reviewed.id} --worktree PATH`, then review again."
        )
    if land:
        _land(caller, reviewed, text, data)


def _result(
    caller: Caller, task: Task, verdict: str, void: str | None
) -> tuple[list[str], dict[str, object]]:
    raised = flags.of_task(caller, task)
    data = task.as_json() | {"review": {"verdict": verdict, "counts": not void, "why": void}}
    data["flags"] = [each.as_json() for each in raised]
    lines = [f"{task.id} review recorded: {verdict}"]
    if void:
        lines[0] += f". It does not count: {void}."
    if verdict == "changes" and task.status == "ready":
        lines.append(f"Nobody holds {task.id}, so it waits in the queue with your text.")
    still_open = [each for each in raised if each.is_open]
    if still_open and verdict == "approve":
        lines.append(flags.how_to_accept(task.id, still_open, to_owner=caller.is_at_terminal))
        lines += [f"  {each.line}" for each in still_open]
    return lines, data


def _land(caller: Caller, task: Task, text: str, data: dict[str, object]) -> None:
    # A task with no checklist needs a reason to be done, and the owner's approval is one.
    why = None
    if not task.checklist:
        why = text.strip() or "The owner approved it."
    try:
        landings = task_land.run(caller, [task.id], why=why)
    except RatchetError:
        output.show([], data)
        raise
    (landed,) = landings
    output.show([], data | landed.task.as_json() | {"landing": landed.as_json()})
    task_land.finish(caller, landings)
