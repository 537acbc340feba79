"""`ratchet init`."""

import contextlib
from typing import Any

import click

from ratchet import home
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout
from ratchet.cli.lever_options import set_up_options
from ratchet.errors import RatchetError, UsageError
from ratchet.setup import claude
from ratchet.setup.opt_in import opt_in

force_option = click.option("--force", is_flag=True, help="Overwrite an existing ratchet.toml.")


@click.command(cls=Command, example="ratchet init")
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False)
)
@force_option
@click.option("--name", metavar="NAME", help="Set up this lever instead, as `lever init` does.")
@set_up_options(hidden=True)
def init(folder: str, force: bool, name: str | None, **lever_flags: Any) -> None:
    """Opt a repo in: write ratchet.toml at its root, which turns the hooks on.

    Also keeps ratchet's folders out of `git status`, and adds a short note to CLAUDE.md.
    """
    if name is not None:
        from ratchet.cli.lever import set_up

        with contextlib.chdir(folder):
            set_up(name, lever_flags, force=force)
        return
    if any(value not in (None, ()) for value in lever_flags.values()):
        raise UsageError("Those flags set up a lever. Add --name, or run `ratchet lever init`.")
    written = opt_in(current_checkout(folder), force=force)
    output.show(f"wrote {written.config}")
    if written.instructions:
        output.warn(f"added a note on subagents to {written.instructions}")
    # The repo has opted in by now, and `doctor` reports settings that cannot be read.
    with contextlib.suppress(RatchetError, OSError):
        if claude.sandbox_blocks_board(folder):
            output.warn(f"The agent cannot write the board yet. {home.sandbox_advice()}")
