"""`ratchet score …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.evidence.evidence_args import WriteCommand, json_argument, reading, writing
from ratchet.evidence import scores, state
from ratchet.evidence.receipt_markdown import closure_summary, layer_summary
from ratchet.files.text import one_line

_COLUMNS = ("priority", "leverage", "certainty", "speed", "risk", "name")


@click.group(cls=Group, example="ratchet score confidence")
def score() -> None:
    """Size the work, rank what blocks it, and see how far it can be trusted.

    JSON is a literal, @FILE, or - for standard input.
    """


@score.command(
    cls=WriteCommand, example="""ratchet score aperture '{"ambiguity": 2, "taste": 0}'"""
)
@click.argument("factors", metavar="JSON")
@json_option
def aperture(factors: str) -> None:
    """Score how uncertain the work is, which decides how many steps it needs.

    Rate ambiguity, terrain (how unfamiliar the code is), taste, blastRadius and reversibility
    from 0 (known, small, easy to undo) to 2. One that is left out counts 1. If the unknowns must
    be mapped before building, that is recorded as an open question.
    """
    result = scores.aperture(json_argument(factors))
    fog = None
    with writing() as ledger:
        if result["mapRequired"]:
            fog = state.open_fog(ledger)
    sequence = ", ".join(result["sequence"])
    if not result["mayBuild"]:
        sequence += "; no building"
    map_need = "required" if result["mapRequired"] else "not needed"
    lines = [
        f"Aperture: {result['level']} {result['name']} ({result['score']} of 10)",
        f"Sequence: {sequence}",
        f"Pre-build map: {map_need}",
    ]
    if fog:
        lines.append(f"Opened {fog['id']}: {fog['text']}")
    lines.append(f"Cannot see: {result['cannotSee']}")
    output.show(lines, result | {"fogLoop": fog and fog["id"]})


@score.command(
    example="""ratchet score friction """
    """'[{"name": "No fixture", "leverage": 8, "certainty": 9, "speed": 7, "risk": 5}]'"""
)
@click.argument("obstacles", metavar="JSON")
@json_option
def friction(obstacles: str) -> None:
    """Rank obstacles by the product of leverage, certainty, speed and risk.

    Each is from 1 to 10. A speed of 10 is quick to remove; a risk of 10 is dangerous to ignore.
    """
    result = scores.friction(json_argument(obstacles))
    rows = [[one_line(str(row[key]), 100) for key in _COLUMNS] for row in result["ranking"]]
    lines = [*output.table([_COLUMNS, *rows]), f"Winner: {rows[0][-1]}"]
    if result["runnerUp"]:
        lines.append(f"Runner-up: {rows[1][-1]} (margin {result['margin']})")
    output.show([*lines, f"Cannot see: {result['cannotSee']}"], result)


@score.command(example="ratchet score confidence")
@json_option
def confidence() -> None:
    """Score how well the recorded work is proven, and say where it loses points."""
    with reading() as ledger:
        result = scores.confidence(ledger)
    lines = []
    for name, layer in result["layers"].items():
        lines.append(f"{name}: {layer_summary(layer)}")
        if layer:
            lines += [f"  -{cost['points']}  {cost['reason']}" for cost in layer["costs"]]
            lines.append(f"  Cannot see: {layer['cannotSee']}")
    lines.append(f"workflow: {closure_summary(result['closure'])}")
    malformed = result["verdicts"]["malformed"]
    if malformed:
        lines.append(f"malformed verdicts, left out: {malformed}")
    output.show(lines, result)
