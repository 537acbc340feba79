"""`ratchet task edit`"""

import click

from ratchet.board import edits
from ratchet.board.checklist_edit import ChecklistEdit
from ratchet.cli import output
from ratchet.cli.base import Command, json_option, require_one_stdin, text_argument
from ratchet.cli.caller import current_caller
from ratchet.files.text import one_line


@click.command(
    cls=Command,
    example="ratchet task edit T-0001 -p 1 --tag parser -c 'docs updated'\n"
    "ratchet task edit T-0001 --remove-item 2 --why 'Moved to T-0002'",
)
@click.argument("task_id", metavar="ID")
@click.option("--title", metavar="TEXT", help="A new title.")
@click.option("--body", metavar="TEXT", help="A new body; '' clears it.")
@click.option("-p", "--priority", metavar="N", type=int, help="1 is the highest, 4 the lowest.")
@click.option("--tag", "tags", metavar="T", multiple=True, help="Add a tag.")
@click.option("--remove-tag", "remove_tags", metavar="T", multiple=True, help="Remove a tag.")
@click.option("--after", metavar="ID", multiple=True, help="Wait for this task too.")
@click.option("--remove-after", metavar="ID", multiple=True, help="Stop waiting for this task.")
@click.option("-c", "--check", "items", metavar="ITEM", multiple=True, help="Add a checklist item.")
@click.option("--reword", metavar="N=TEXT", multiple=True, help="Reword checklist item N.")
@click.option(
    "--remove-item", metavar="N", type=int, multiple=True, help="Remove checklist item N."
)
@click.option(
    "--proof",
    metavar="N=COMMAND",
    multiple=True,
    help="Set the command that must succeed before item N can be checked.",
)
@click.option(
    "--remove-proof",
    metavar="N",
    type=int,
    multiple=True,
    help="Let item N be checked without running a command.",
)
@click.option(
    "--worktree",
    metavar="PATH",
    type=click.Path(readable=False),
    help="Record that the task's work is in this git worktree.",
)
@click.option("--budget", metavar="USD", help="A new limit on its cost; none removes it.")
@click.option("--why", metavar="TEXT", help="The reason, for the history.")
@json_option
def edit(
    task_id: str,
    title: str | None,
    body: str | None,
    priority: int | None,
    tags: tuple[str, ...],
    remove_tags: tuple[str, ...],
    after: tuple[str, ...],
    remove_after: tuple[str, ...],
    items: tuple[str, ...],
    reword: tuple[str, ...],
    remove_item: tuple[int, ...],
    proof: tuple[str, ...],
    remove_proof: tuple[int, ...],
    worktree: str | None,
    budget: str | None,
    why: str | None,
) -> None:
    """Change a task's details. If one change is refused, none is made.

    N is an item's number before the edit; new items count on from the last. Once a task has been
    claimed, removing or rewording an item, or changing its proof, needs --why. Only the owner may
    raise or remove a budget.
    """
    context = click.get_current_context()
    if all(v in (None, ()) for k, v in context.params.items() if k not in ("task_id", "why")):
        raise click.UsageError("Say what to change, with an option such as --title.", context)
    caller = current_caller()
    rewordings = [each.partition("=") for each in reword]
    require_one_stdin(title, body, why, *items, *(text for _, _, text in rewordings))
    if title:
        title = text_argument(title)
    if body:
        body = text_argument(body)
    if why:
        why = text_argument(why)
    checklist = ChecklistEdit(
        add=[text_argument(item) for item in items],
        remove=remove_item,
        reword=[n + equals + text_argument(text) for n, equals, text in rewordings],
        proofs=proof,
        remove_proofs=remove_proof,
    )
    asked = edits.TaskEdit(
        title=title,
        body=body,
        priority=priority,
        tags=tags,
        remove_tags=remove_tags,
        after=after,
        remove_after=remove_after,
        checklist=checklist,
        worktree=worktree,
        budget=budget,
        why=why,
    )
    task, changes = edits.apply(caller, task_id, asked)
    if not changes:
        output.show(f"{task.id} unchanged", task.as_json())
        return
    output.show(
        [f"{task.id} edited", *(f"  {one_line(change)}" for change in changes)], task.as_json()
    )
