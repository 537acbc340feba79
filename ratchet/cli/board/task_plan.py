"""`ratchet task plan`"""

import click

from ratchet.board import approved_plans
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.caller import current_caller


@click.command(cls=Command, example="ratchet task plan T-0001")
@click.argument("task_id", metavar="ID")
@json_option
def plan(task_id: str) -> None:
    """Attach the plan just approved in plan mode to a task."""
    task = approved_plans.attach(current_caller(), task_id)
    output.show(f"{task.id} plan recorded", task.as_json())
