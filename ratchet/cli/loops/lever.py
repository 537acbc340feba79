"""`ratchet lever`: one file climbs a score."""

import math
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click

from ratchet.board import caller
from ratchet.cli import output
from ratchet.cli.base import Group, flag, json_option
from ratchet.cli.loops import lever_init, lever_text, run_text
from ratchet.cli.loops.lever_options import name_option, set_up_options
from ratchet.cli.loops.loop_options import LoopCommand, run_options
from ratchet.cli.loops.run_progress import tell_of_spend, watching
from ratchet.errors import UsageError
from ratchet.files import inputs
from ratchet.loops.base import starting
from ratchet.loops.lever import (
    brief,
    create,
    exports,
    history,
    model_scores,
    pairs,
    place,
    running,
    snapshots,
)
from ratchet.loops.lever.climb import Climb
from ratchet.loops.runs import PAUSED
from ratchet.process import terminable
from ratchet.vcs.checkout import find as find_checkout

_REDRAW_SECONDS = 2
_FILE = click.Path(dir_okay=False, path_type=Path)


def _place(name: str) -> place.Place:
    found = find_checkout(".")
    if found is None:
        return place.find(name, caller.TERMINAL)
    acting = caller.of_command(found, "lever", None, flag("session"))
    return place.find(name, acting.session)


def set_up(name: str, flags: dict[str, Any], *, force: bool) -> None:
    lever_init.set_up(_place(name), flags, force=force)


def show_log(name: str, *, raw: bool = False) -> None:
    past = history.started(_place(name))
    output.show(lever_text.log(past, raw), exports.progress(past))


@click.group(cls=Group, example="ratchet lever init\nratchet lever start -n 10")
def lever() -> None:
    """Have an agent improve one file, and keep only the changes that better its score.

    That file is called the lever. A scorer is the command or model that gives it a score, and
    the watermark is the score to beat.
    """


@lever.command(
    example="ratchet lever init --goal 'Pass more cases' --lever prompt.md --scorer ./eval.sh"
)
@name_option
@set_up_options(hidden=False)
@click.option("--force", is_flag=True, help="Replace an existing set-up without asking.")
def init(name: str, force: bool, **flags: Any) -> None:
    """Choose the file, the goal and the scorer. With no flags, it asks for them."""
    set_up(name, flags, force=force)


@lever.command(cls=LoopCommand, example="ratchet lever start -n 10 --max-spend 2")
@name_option
@click.option(
    "-n",
    "--iterations",
    type=click.IntRange(1),
    default=20,
    metavar="N",
    help="How many changes to try. Default: 20.",
)
@click.option(
    "--min-delta",
    default=0.001,
    metavar="GAIN",
    help="Keep a change only if the score gains this much. Default: 0.001.",
)
@click.option(
    "--samples",
    type=click.IntRange(1),
    default=5,
    metavar="N",
    help="How many scores to average, if the scorer is noisy. Default: 5.",
)
@click.option(
    "--rebaseline",
    is_flag=True,
    help="Measure the score to beat again, as you must after changing the scorer.",
)
@click.option("--lower-is-better", is_flag=True, help="Keep what lowers the score, from now on.")
@run_options
def start(name: str, rebaseline: bool, lower_is_better: bool, **options: Any) -> None:
    """Start improving the file. Exits 0 when it ends or is paused, and 3 if it cannot start."""
    if not 0 <= options["min_delta"] < math.inf:
        raise UsageError("--min-delta is the least gain to keep. Make it a number, 0 or more.")
    where = _place(name)
    if lower_is_better:
        with starting():
            brief.make_lower_better(where)
    _climb(where, running.LeverOptions(**options), rebaseline)


def _warn_of_set_up(climb: Climb) -> None:
    unchecked = create.unchecked_warning(climb.place, climb.brief)
    for warning in filter(None, (*climb.brief.warnings, unchecked)):
        output.warn(f"ratchet: {warning}")
    tell_of_spend(climb.engine.worker, climb.engine.limits.max_spend)


def _climb(
    where: place.Place, options: running.LeverOptions | None, rebaseline: bool = False
) -> None:
    with ExitStack() as held:
        preparing = running.prepared(
            where, options, rebaseline=rebaseline, before_scoring=_warn_of_set_up
        )
        with output.busy("scoring the lever as it stands"):
            climb = held.enter_context(preparing)
        if not flag("json"):
            output.show(lever_text.settings(climb))
        left = climb.engine.limits.attempts - len(climb.run.attempts)
        with watching(
            left, lever_text.iteration, climb.engine.worker, climb.engine.limits
        ) as watch:
            running.drive(climb, watch)
    run = climb.run
    lines = list(lever_text.ending(climb))
    if run.stop_reason == PAUSED:
        lines.append(f"next: ratchet lever resume{where.flag}")
    output.show(lines, run_text.as_json(run) | run.result)


@lever.command(example="ratchet lever watch")
@name_option
@click.option("--once", is_flag=True, help="Draw it once, and exit.")
def watch(name: str, once: bool) -> None:
    """Draw a chart of the scores, every 2 seconds until Ctrl-C."""
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from ratchet.cli.loops import lever_staircase

    where = _place(name)
    console = Console()

    def picture() -> Text:
        past = history.load(where)
        if past.standing:
            return lever_staircase.draw(name, past, *console.size)
        where.require_set_up()
        return Text(f"{name} has no score yet. `ratchet lever start{where.flag}` gives it one.")

    if once or not console.is_terminal:
        console.print(picture())
        return
    live = Live(picture(), console=console, auto_refresh=False)
    with terminable(), suppress(KeyboardInterrupt), live:
        while True:
            time.sleep(_REDRAW_SECONDS)
            live.update(picture(), refresh=True)


@lever.command(example="ratchet lever log --name prompt")
@name_option
@json_option
def log(name: str) -> None:
    """List every change that was tried, with its score."""
    show_log(name)


@lever.command(example="ratchet lever diff 0 7")
@name_option
@click.argument("old", metavar="A", type=int)
@click.argument("new", metavar="B", type=int)
def diff(name: str, old: int, new: int) -> None:
    """Compare versions A and B of the file. 0 is the original; `lever log` has the others."""
    output.show(snapshots.diff(history.started(_place(name)), old, new))


@lever.command(example="ratchet lever show 7")
@name_option
@click.argument("number", metavar="N", type=int)
def show(name: str, number: int) -> None:
    """Print the file as it was kept in iteration N. 0 is the original."""
    output.show(snapshots.read(history.started(_place(name)), number).removesuffix("\n"))


@lever.command(example="ratchet lever checkout 0")
@name_option
@click.argument("number", metavar="N", type=int)
def checkout(name: str, number: int) -> None:
    """Go back to the file and score of iteration N. The present version is saved."""
    where = _place(name)
    saved = snapshots.check_out(where, number)
    past = history.started(where)
    lines = [f"restored {past.lever} from snapshot {number}", lever_text.watermark(past)]
    if saved:
        lines.append(f"the version before is in {where.shown(saved)}")
    output.show(lines)


@lever.command(example="ratchet lever pause")
@name_option
def pause(name: str) -> None:
    """Stop the run after its current iteration."""
    running.pause(_place(name))
    output.show(f"{name} will pause after the current iteration")


@lever.command(cls=LoopCommand, example="ratchet lever resume")
@name_option
@json_option
def resume(name: str) -> None:
    """Carry on a paused or crashed run. It keeps what is left of its count and its budget."""
    _climb(_place(name), None)


@lever.command(example="ratchet lever learnings")
@name_option
@json_option
def learnings(name: str) -> None:
    """Print the notes on what has worked in earlier runs."""
    where = _place(name)
    where.require_set_up()
    found = history.load(where).learnings.strip()
    output.show(
        found or "No learnings yet. They are written when a run ends.", {"learnings": found}
    )


@lever.command(hidden=True, example="ratchet lever classify ratchet/default/labeled.json rules.md")
@click.argument("labels", type=_FILE)
@click.argument("file", type=_FILE)
@click.option("--command", help="Classifies one pair. Without it, the agent does.")
def classify(labels: Path, file: Path, command: str | None) -> None:
    """Print a file's accuracy on labelled pairs. A labeled scorer.sh runs this."""
    with terminable():  # A timeout must reach the programs that this starts.
        click.echo(model_scores.accuracy(pairs.read(labels), _read(file), command))


@lever.command(hidden=True, example="ratchet lever rate ratchet/default/criteria.md pitch.md")
@click.argument("criteria", type=_FILE)
@click.argument("file", type=_FILE)
def rate(criteria: Path, file: Path) -> None:
    """Print a model's rating of a file, from 0 to 1. An llm-judge scorer.sh runs this."""
    with terminable():
        click.echo(model_scores.rating(_read(criteria), _read(file)))


def _read(path: Path) -> str:
    return inputs.read_text(path)
