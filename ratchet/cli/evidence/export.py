"""`ratchet export …`"""

import click

from ratchet import fast_startup
from ratchet.cli.base import Group, flag, json_option
from ratchet.cli.caller import current_caller
from ratchet.evidence import exports


@click.group(cls=Group, example="ratchet export markdown")
def export() -> None:
    """Print `ratchet receipt` and every record behind it in full, to hand the work over."""


@export.command(example="ratchet export markdown > handoff.md")
@json_option
def markdown() -> None:
    """Print every record as Markdown."""
    handoff = exports.everything(current_caller())
    # Not `output.show`: in an agent's session that would put only a preview in the file.
    if flag("json"):
        click.echo(fast_startup.dumps(handoff))
    else:
        click.echo(exports.markdown(handoff))


@export.command(example="ratchet export json > handoff.json")
@json_option
def json() -> None:
    """Print every record as JSON."""
    click.echo(fast_startup.dumps(exports.everything(current_caller())))
