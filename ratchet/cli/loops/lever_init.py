"""`ratchet lever init`: from flags, or from questions."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ratchet.cli import output
from ratchet.cli.loops.lever_options import SCORER_TYPES
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line
from ratchet.loops.lever import create, pairs
from ratchet.loops.lever.brief import Brief
from ratchet.loops.lever.create import LABELED, LIVE, LLM_JUDGE, OBJECTIVE, Scoring
from ratchet.loops.lever.pairs import Pair
from ratchet.loops.lever.place import BRIEF, SCORER, Place

_SOURCES = {
    OBJECTIVE: "Command or script that prints the score",
    LABELED: "Command that classifies a pair (blank: the agent does)",
    LIVE: "Command that prints the metric",
    LLM_JUDGE: "Criteria, or a file of them",
}
# These answer no question, so the questions are still asked.
_SWITCHES = ("lower_is_better", "checks")


def set_up(place: Place, flags: dict[str, Any], *, force: bool) -> None:
    """Write a lever's brief and scorer from the flags, or ask questions if none were given."""
    answers = [value for name, value in flags.items() if name not in _SWITCHES]
    given = None
    if any(value not in (None, ()) for value in answers):
        given = _from_flags(place, flags)
    if not force and any((place.folder / name).exists() for name in (BRIEF, SCORER)):
        _confirm_replacing(place)
    wanted, scoring = given or _from_questions(place)
    wanted = replace(wanted, lower_is_better=bool(flags["lower_is_better"]))
    missing = create.missing_checks(place, wanted, output.warn)
    takes_checks = flags["checks"]
    if missing and not given and takes_checks is None:
        takes_checks = _confirm_checks(missing)
    if takes_checks:
        wanted = create.checked(place, replace(wanted, constraints=[*wanted.constraints, *missing]))
    written = create.write(place, wanted, scoring)
    self_scoring = create.self_scoring_warning(place, wanted.lever, scoring)
    for warning in (*wanted.warnings, scoring.warning, self_scoring):
        if warning:
            output.warn(f"ratchet: {warning}")
    lines = [f"wrote {place.shown(path)}" for path in written]
    if missing and takes_checks is None:
        lines += _proposal(place, missing)
    output.show([*lines, f"next: ratchet lever start{place.flag}"])


def _confirm_checks(missing: list[str]) -> bool | None:
    """Ask whether to add the checks. Returns None if the input has ended."""
    output.show(["This repo has checks:", *(f"  {one_line(line)}" for line in missing)])
    try:
        return click.confirm("Must a change pass them to be kept?", default=True)
    except click.Abort:
        click.echo()
        return None


def _proposal(place: Place, missing: list[str]) -> list[str]:
    brief = place.shown(place.folder / BRIEF)
    return [
        "A change that breaks this repo's checks can still be kept. To prevent that, run this",
        f"again with --checks --force, or add these lines under # Constraints in {brief}:",
        *(f"- {one_line(line)}" for line in missing),
    ]


def _confirm_replacing(place: Place) -> None:
    folder = place.shown(place.folder)
    try:
        if click.confirm(f"{folder} is already set up. Replace it?"):
            return
    except click.Abort:
        click.echo()
    raise RatchetError(f"{folder} is left as it is. Pass --force to replace it, or another --name.")


def _from_flags(place: Place, flags: dict[str, Any]) -> tuple[Brief, Scoring]:
    default_kind = LABELED if flags["pairs"] else OBJECTIVE
    kind = flags["scorer_type"] or default_kind
    source = "pairs" if kind == LABELED else "scorer"
    missing = [f"--{name}" for name in ("goal", "lever", source) if not (flags[name] or "").strip()]
    if missing:
        raise UsageError(
            f"Pass {' and '.join(missing)} too, or pass no flags to be asked for each."
        )
    for name, owner in (("pairs", LABELED), ("wait", LIVE)):
        if flags[name] and kind != owner:
            raise UsageError(f"--{name} is for --scorer-type {owner}. Pass that, or leave it out.")
    wanted = Brief(flags["goal"], flags["lever"], flags["constraint"], flags["context"])
    marked = []
    if flags["pairs"]:
        marked = pairs.read(Path(flags["pairs"]).expanduser())
    scoring = Scoring(kind, flags["scorer"] or "", marked, flags["wait"] or 0)
    return create.checked(place, wanted), scoring


def _from_questions(place: Place) -> tuple[Brief, Scoring]:
    output.show(output.table(SCORER_TYPES.items()))
    choice = click.Choice(list(SCORER_TYPES))
    kind = click.prompt("Scorer type", OBJECTIVE, type=choice, show_choices=False)
    wanted = Brief(click.prompt("Goal, in a sentence"), "", [], [])
    while not wanted.lever:
        wanted = _with_answer(
            place, wanted, lever=click.prompt("Lever, the one file that may change")
        )
    for line in _answers("Constraint"):
        wanted = _with_answer(place, wanted, constraints=[*wanted.constraints, line])
    for line in _answers("Context file"):
        wanted = _with_answer(place, wanted, context=[*wanted.context, line])
    default = "" if kind == LABELED else None
    source = click.prompt(_SOURCES[kind], default, show_default=False)
    wait = 0
    if kind == LIVE:
        wait = click.prompt("Seconds to wait first", 0, type=click.IntRange(0))
    marked = []
    if kind == LABELED:
        marked = list(_marked())
    return wanted, Scoring(kind, source, marked, wait)


def _with_answer(place: Place, wanted: Brief, **answer: Any) -> Brief:
    """Add an answer to the brief. If it is refused, warn and keep the earlier answers."""
    try:
        return create.checked(place, replace(wanted, **answer))
    except RatchetError as error:
        output.warn(str(error))
        return wanted


def _answers(question: str) -> Iterator[str]:
    while True:
        answer = click.prompt(f"{question} (blank to go on)", "", show_default=False).strip()
        if not answer:
            return
        yield answer


def _marked() -> Iterator[Pair]:
    found: list[Pair] = []
    while not found:
        try:
            found = pairs.read(Path(click.prompt("Pairs, as a CSV or JSON file")).expanduser())
        except (RatchetError, OSError) as error:
            output.warn(str(error))
    answer = ""
    for number, pair in enumerate(found, 1):
        if not pair.label and answer != "q":
            click.echo(f"\n{number} of {len(found)}\n  {one_line(pair.a)}\n  {one_line(pair.b)}")
        label = pair.label
        while not label and answer != "q":
            answer = click.prompt("[m]atch, [n]o match, [s]kip, or [q] to skip the rest").strip()
            label = pairs.label_of(answer)
        yield pair._replace(label=label)
