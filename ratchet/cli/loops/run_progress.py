"""What a loop says while it runs: its progress, and warnings that its cost has no limit."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from ratchet.cli import output
from ratchet.cli.base import flag
from ratchet.files.text import printable
from ratchet.loops.base import Limits, Watch
from ratchet.loops.runs import ERROR, AttemptRecord
from ratchet.worker import Worker, cost_check

_STEPS = {
    "prepare": "making a worktree",
    "propose": "the agent is working",
    "wait": "waiting for the limit to lift",
}
_NOT_ENFORCED = "ratchet: --max-spend cannot be enforced, because {}."


@contextmanager
def watching(
    total: int,
    describe: Callable[[AttemptRecord], str | Iterable[str]],
    worker: Worker,
    limits: Limits,
) -> Iterator[Watch]:
    """Yield a callback that shows progress and, except under --json, describes each event."""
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
            if not isinstance(lines, str):
                lines = "\n".join(lines)
            click.echo(printable(lines))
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
