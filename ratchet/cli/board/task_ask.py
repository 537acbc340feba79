"""`ratchet task ask` and `ratchet task answer`"""

import click

from ratchet.board import questions
from ratchet.cli import output
from ratchet.cli.base import TextCommand, json_option, text_argument
from ratchet.cli.board import task_text
from ratchet.cli.caller import current_caller


@click.command(cls=TextCommand, example="ratchet task ask T-0001 'Keep the old flag, or drop it?'")
@click.argument("task_id", metavar="ID")
@click.argument("text")
@json_option
def ask(task_id: str, text: str) -> None:
    """Ask the owner a question, which blocks the task. It shows in `ratchet inbox`."""
    task = questions.ask(current_caller(), task_id, text_argument(text))
    lines = [task_text.headline(task), "The answer will come with a later prompt or tool call."]
    output.show(lines, task.as_json())


@click.command(cls=TextCommand, example="ratchet task answer T-0001 'Keep it for one release'")
@click.argument("task_id", metavar="ID")
@click.argument("text")
@json_option
def answer(task_id: str, text: str) -> None:
    """Answer a task's question, and unblock it. Agents may not."""
    task = questions.answer(current_caller(), task_id, text_argument(text))
    output.show(task_text.headline(task), task.as_json())
