"""`ratchet gates`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout, flag, json_option
from ratchet.cli.caller import current_caller
from ratchet.delivery.gates import GateResult, check
from ratchet.errors import RatchetError
from ratchet.files.text import one_line


@click.command(cls=Command, example="ratchet gates --base main")
@click.option(
    "--base",
    metavar="REF",
    help="Read GATES.md from this branch, and also check the size of the change from it.",
)
@json_option
def gates(base: str | None) -> None:
    """Run the commands in GATES.md from top to bottom, and stop at the first that fails."""
    report = check(current_caller(), current_checkout().root, base, _show)
    size = report.size
    lines = []
    if size:
        status = "failed" if size.is_over else "passed"
        lines.append(_line(status, "size", size.summary))
    output.show(lines, report.as_json())
    for note in report.notes:
        output.warn(one_line(note))
    if report.failure:
        raise RatchetError(report.failure, detail=report.detail)


def _show(outcome: GateResult) -> None:
    """Print one gate's result as soon as it ends, because gates are slow."""
    if not flag("json"):
        said = one_line(outcome.gate.command, 200)
        if outcome.ran:
            said += f" ({outcome.ran.seconds:.1f} s)"
        output.show(_line(outcome.status, outcome.gate.name, said))


def _line(status: str, name: str, said: str) -> str:
    return f"{status:<9}  {one_line(name, 60)}: {said}"
