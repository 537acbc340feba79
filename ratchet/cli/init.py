"""`ratchet init`."""

import click

from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout
from ratchet.setup.opt_in import opt_in

force_option = click.option("--force", is_flag=True, help="Overwrite an existing ratchet.toml.")


@click.command(cls=Command, example="ratchet init")
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False)
)
@force_option
def init(folder: str, force: bool) -> None:
    """Opt a repo in: write ratchet.toml at its root, which turns the hooks on.

    Also keeps ratchet's folders out of `git status`, and adds a short note to CLAUDE.md.
    """
    written = opt_in(current_checkout(folder), force=force)
    output.show(f"wrote {written.config}")
    if written.instructions:
        output.warn(f"added a note on subagents to {written.instructions}")
