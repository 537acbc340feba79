"""The flags that set a lever up. `ratchet init` has them too, and must not load the loops."""

from collections.abc import Callable
from functools import partial

import click

from ratchet.cli.base import F

SCORER_TYPES = {
    "objective": "a command or a script prints the score",
    "labeled": "accuracy on pairs that you mark",
    "live": "a command reads a metric, after a wait if need be",
    "llm-judge": "a model rates the file; the least reliable",
}

name_option = click.option(
    "--name", default="default", metavar="NAME", help="Which lever, if you have set up several."
)


def set_up_options(*, hidden: bool) -> Callable[[F], F]:
    """Return a decorator that gives a command the options for setting a lever up."""
    option = partial(click.option, hidden=hidden)
    types = click.Choice(list(SCORER_TYPES))
    options = [
        option(
            "--scorer-type",
            type=types,
            help="Score by a command (the default), marked pairs, a live metric or a model.",
        ),
        option("--goal", help="What to improve, in a sentence."),
        option("--lever", metavar="FILE", help="The one file that may change."),
        option(
            "--scorer",
            help="A command or a script that prints the score; for llm-judge, the criteria.",
        ),
        option("--constraint", multiple=True, help="A rule for the agent. Repeatable."),
        option("--context", multiple=True, help="A file or a note for the prompt. Repeatable."),
        option(
            "--pairs",
            metavar="FILE",
            help="For labeled: a CSV or JSON file of pairs, marked as matching or not.",
        ),
        option(
            "--wait",
            type=click.IntRange(0),
            metavar="SECONDS",
            help="For live: wait this long before reading the metric.",
        ),
        option("--lower-is-better", is_flag=True, default=None, help="Keep what lowers the score."),
        option(
            "--checks/--no-checks",
            default=None,
            help="Whether a change must also pass the repo's own checks.",
        ),
    ]

    def add(function: F) -> F:
        for each in reversed(options):
            function = each(function)
        return function

    return add
