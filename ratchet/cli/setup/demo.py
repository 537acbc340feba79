"""`ratchet demo`."""

import shutil
import textwrap
from contextlib import closing

import click

from ratchet.cli.base import Command
from ratchet.setup.demo import Exchange, Scene, play


@click.command(cls=Command, example="ratchet demo")
def demo() -> None:
    """Watch the guard and the board work in a throwaway repo.

    It needs no model and no account, and changes none of your repos or tasks.
    """
    click.echo("A scripted agent meets ratchet's real hooks and commands, in a throwaway repo.")
    scenes = 0
    with closing(play()) as story:
        for step in story:
            if isinstance(step, Scene):
                scenes += 1
                click.secho(f"\n{scenes}. {step.title}", bold=True)
            else:
                _show(step)
    click.echo(
        "\nThe repo is gone again. To use ratchet in one of yours, run `ratchet init` there."
    )


def _show(exchange: Exchange) -> None:
    click.secho(f"   {exchange.action}", fg="cyan")
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    bar = "   │ "
    for line in exchange.answer.splitlines():
        wrapped = textwrap.fill(
            line, width, initial_indent=bar, subsequent_indent=f"{bar}    ", break_on_hyphens=False
        )
        click.secho(wrapped, fg="red" if exchange.refused else None)
