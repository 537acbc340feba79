"""What the loops' commands share: their options, and exit code 3 when they cannot start."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ratchet.cli.amounts import Amount
from ratchet.cli.base import Command, F, json_option
from ratchet.errors import CannotStart, UsageError
from ratchet.files.lock import Busy
from ratchet.loops.settings import AGENTS

max_spend_option = click.option(
    "--max-spend",
    type=Amount(),
    metavar="USD",
    help="Stop once the run has cost this many dollars.",
)


def run_options(function: F) -> F:
    """Add the agent's three options, the four limits and --json."""
    seconds: dict[str, Any] = {"type": Amount(), "default": 600, "metavar": "SECONDS"}
    options = [
        click.option(
            "--agent", type=click.Choice(AGENTS), help="The agent that proposes the changes."
        ),
        click.option(
            "--agent-command",
            metavar="CMD",
            help="Use this command as the agent. It gets its prompt on standard input.",
        ),
        click.option(
            "-m",
            "--model",
            metavar="MODEL",
            help="The model for the agent to use. By default, its own.",
        ),
        max_spend_option,
        click.option(
            "--max-stale",
            type=click.IntRange(0),
            default=5,
            metavar="N",
            help="Stop after N changes in a row are discarded; 0 never stops. Default: 5.",
        ),
        click.option(
            "--agent-timeout",
            **seconds,
            help="The time limit for each call of the agent. Default: 600.",
        ),
        click.option(
            "--judge-timeout",
            **seconds,
            help="The time limit for each test or scorer run. Default: 600.",
        ),
        json_option,
    ]
    for option in reversed(options):
        function = option(function)
    return function


class LoopCommand(Command):
    """Bad usage and a held lock exit 3, like any failure to start: 2 says how a run went."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exiting_3():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exiting_3():
            return super().invoke(ctx)


class _BadUsage(click.UsageError):
    exit_code = CannotStart.exit_code


@contextmanager
def _exiting_3() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        raise _BadUsage(error.format_message(), error.ctx) from None
    except (UsageError, Busy) as error:
        raise CannotStart(str(error), detail=error.detail) from None
