"""`ratchet task import`"""

import sys
from pathlib import Path

import click

from ratchet.board import task_file, tasks
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller
from ratchet.files import text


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
        drafts = task_file.drafts(text.decode(sys.stdin.buffer.read()), "Standard input")
    else:
        drafts = task_file.drafts(text.decode(Path(file).read_bytes()), file)
    created = tasks.create(caller, drafts)
    output.show(map(task_text.headline, created), [task.as_json() for task in created])
