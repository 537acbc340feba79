"""`ratchet demo`."""

import os
import shutil
import textwrap
from contextlib import closing, suppress

import click

from ratchet.cli import output
from ratchet.cli.base import Command
from ratchet.process import terminable
from ratchet.runtime import extras
from ratchet.setup.demo import Exchange, Scene, play


@click.command(cls=Command, example="ratchet demo\nratchet demo --ui")
@click.option(
    "--ui",
    "in_browser",
    is_flag=True,
    help="Open the browser page instead, filled with sample work.",
)
@click.option("--no-open", is_flag=True, help="With --ui: print the address, but open no browser.")
def demo(in_browser: bool, no_open: bool) -> None:
    """Watch the guard and the board work in a throwaway repo.

    It needs no model and no account, and changes none of your repos or tasks.
    """
    if in_browser:
        _serve_day(open_browser=not no_open)
        return
    if no_open:
        raise click.UsageError("--no-open needs --ui.")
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


def _serve_day(*, open_browser: bool) -> None:
    from ratchet.cli.board import ui
    from ratchet.setup import demo_day

    # Installed in the real state folder, so that it outlasts the demo's.
    extras.require("ui", announce=output.warn)
    output.warn("Setting up a throwaway repo with a day's work in it. This takes a few seconds.")
    with suppress(KeyboardInterrupt), terminable(), demo_day.day_in_progress() as stage:
        os.environ.update(demo_day.state_variables(stage))
        ui.serve(stage.repo, 0, open_browser)
    output.warn("The repo is gone again. To see one of yours, run `ratchet ui` there.")


def _show(exchange: Exchange) -> None:
    click.secho(f"   {exchange.action}", fg="cyan")
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    bar = "   │ "
    colour = "red" if exchange.refused else None
    for line in exchange.answer.splitlines():
        wrapped = textwrap.fill(
            line, width, initial_indent=bar, subsequent_indent=f"{bar}    ", break_on_hyphens=False
        )
        click.secho(wrapped, fg=colour)
