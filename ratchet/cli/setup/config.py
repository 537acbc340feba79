"""`ratchet config …`."""

import click

from ratchet.cli.base import Command, Group
from ratchet.cli.setup import init


@click.group(cls=Group, example="ratchet config init")
def config() -> None:
    """Write a repo's ratchet.toml."""


@config.command("init", cls=Command, example="ratchet config init --force")
@init.force_option
@init.profile_option
@click.pass_context
def init_here(ctx: click.Context, force: bool, profile: str | None) -> None:
    """Turn ratchet on in this repo, as `ratchet init` does."""
    ctx.invoke(init.init, force=force, profile=profile)
