"""`ratchet task import`"""

import click

from ratchet.board import task_file, tasks
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller
from ratchet.files import inputs, text


@click.command("import", cls=Command, example="ratchet task import plan.jsonl")
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@json_option
def import_tasks(file: str) -> None:
    """Add tasks from JSON Lines: all of them, or none.

    Each line is an object with a title, and optionally body, priority, tags, checklist (a list of
    texts) and status (backlog or ready). FILE may be - for standard input.
    """
    caller = current_caller()
    if file == "-":
        name, data = inputs.STANDARD_INPUT, inputs.stdin_bytes()
    else:
        name, data = file, inputs.read_bytes(file)
    drafts = task_file.drafts(inputs.as_text(data, name), name)
    if not text.is_utf8(data):
        encoding = text.encoding_of(data)
        if not encoding.startswith("utf"):
            output.warn(f"{name} was read as {encoding}. If a title looks wrong, save it as UTF-8.")
    created = tasks.create(caller, drafts)
    output.show(map(task_text.headline, created), [task.as_json() for task in created])
