"""What the loops' commands share: their options, their exit code 3, and their progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from ratchet.cli import output
from ratchet.cli.amounts import Amount
from ratchet.cli.base import Command, F, flag, json_option
from ratchet.errors import CannotStart, UsageError
from ratchet.files.lock import Busy
from ratchet.files.text import printable
from ratchet.loops.base import Limits, Watch
from ratchet.loops.runs import ERROR, AttemptRecord
from ratchet.loops.settings import AGENTS
from ratchet.worker import Worker, cost_check

_STEPS = {
    "prepare": "making a worktree",
    "propose": "the agent is working",
    "wait": "waiting for the limit to lift",
}
_NOT_ENFORCED = "ratchet: --max-spend cannot be enforced, because {}."


max_spend_option = click.option(
    "--max-spend", type=Amount(), metavar="USD", help="Stop at this cost."
)


def run_options(function: F) -> F:
    """Adds the agent's three options, the four limits and --json."""
    seconds: dict[str, Any] = {"type": Amount(), "default": 600, "metavar": "SECONDS"}
    options = [
        click.option("--agent", type=click.Choice(AGENTS), help="Who proposes the changes."),
        click.option("--agent-command", metavar="CMD", help="A shell agent. It reads its prompt."),
        click.option("-m", "--model", metavar="MODEL", help="By default, the agent's own."),
        max_spend_option,
        click.option(
            "--max-stale",
            type=click.IntRange(0),
            default=5,
            metavar="N",
            help="Stop after N discards in a row (5); 0 never does.",
        ),
        click.option("--agent-timeout", **seconds, help="For each call of the agent (600)."),
        click.option("--judge-timeout", **seconds, help="For each test or scorer run (600)."),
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


@contextmanager
def watching(
    total: int,
    describe: Callable[[AttemptRecord], str | Iterable[str]],
    worker: Worker,
    limits: Limits,
) -> Iterator[Watch]:
    """The engine's `watch`. It prints what `describe` makes of each event, except under --json."""
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("starting", total=total)
    made: set[int] = set()
    # Some agents name their model only once they have run.
    must_tell_of_spend = _is_priced(worker) and limits.max_spend is not None

    def watch(number: int, step: str, event: AttemptRecord | None) -> None:
        nonlocal must_tell_of_spend
        if event is None:
            bar.update(task, description=_STEPS.get(step, f"judging: {step}"))
            if sys.stderr.isatty():
                bar.start()
            return
        if bar.live.is_started:
            bar.stop()  # The line would be drawn over.
        made.add(number)
        bar.update(task, completed=len(made))
        if not flag("json"):
            lines = describe(event)
            click.echo(printable(lines if isinstance(lines, str) else "\n".join(lines)))
        if must_tell_of_spend and event["cost"] is None and event["status"] != ERROR:
            must_tell_of_spend = False
            output.warn(_NOT_ENFORCED.format(_why_unpriced(event["agent"], event["model"])))

    try:
        yield watch
    finally:
        if bar.live.is_started:
            bar.stop()


def tell_of_spend(worker: Worker, max_spend: float | None) -> None:
    """Say if a run has no spend limit or no known cost. Call it before anything is spent."""
    model = cost_check.model_of(worker.name, worker.model)
    is_priced = _is_priced(worker)
    why = _why_unpriced(worker.name, model)
    if max_spend is None and is_priced:
        output.warn("ratchet: this run has no spend limit. Set --max-spend or [loop] max_spend.")
    elif max_spend is None:
        output.warn(f"ratchet: this run has no spend limit, and its cost is unknown: {why}.")
    elif not is_priced:
        output.warn(_NOT_ENFORCED.format(why))
    elif worker.name == "codex" and not model:
        output.warn(
            "ratchet: --max-spend holds only if the model that Codex chooses has a price. "
            "Name one with --model to have that checked now."
        )


def _is_priced(worker: Worker) -> bool:
    if worker.name == "shell":
        return False
    model = cost_check.model_of(worker.name, worker.model)
    return not cost_check.lacks_price(worker.name, model)


def _why_unpriced(agent: str, model: str | None) -> str:
    if agent == "shell":
        return "a shell agent reports no cost. Limit the number of calls instead"
    if model:
        return f"{model} has no prices. Add them under [usage.weights]"
    return "the model is unknown. Name it with --model, and price it under [usage.weights]"
