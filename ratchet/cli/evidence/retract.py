"""`ratchet retract`"""

import click

from ratchet.cli import output
from ratchet.cli.base import json_option
from ratchet.cli.evidence import record_text
from ratchet.cli.evidence.evidence_args import WriteCommand, writing
from ratchet.evidence import artifacts


@click.command(
    cls=WriteCommand, example="ratchet retract art-1 --reason 'Too slow' --superseded-by art-2"
)
@click.argument("artifact_id", metavar="ID")
@click.option(
    "--reason",
    metavar="R",
    required=True,
    help="Why. For a throwaway experiment (kind probe), start with disposed: or promoted:.",
)
@click.option("--superseded-by", metavar="ID", help="The artifact that replaces it.")
@json_option
def retract(artifact_id: str, reason: str, superseded_by: str | None) -> None:
    """Withdraw something that `ratchet artifact add` recorded. It stays readable."""
    with writing() as ledger:
        record = artifacts.retract(ledger, artifact_id, reason, superseded_by)
    output.show(record_text.line(record), record)
