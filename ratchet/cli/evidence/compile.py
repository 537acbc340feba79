"""`ratchet compile …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.evidence.evidence_args import WriteCommand, writer
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import receipt, state
from ratchet.files.text import one_line
from ratchet.vcs import content


@click.group("compile", cls=Group, example="ratchet compile done")
def compile() -> None:
    """Mark the recorded objective, decisions and proof as up to date."""


@compile.command(cls=WriteCommand, example="ratchet compile done")
@json_option
def done() -> None:
    """Mark the records as up to date with the code, and print the next step. It closes nothing."""
    caller = writer()
    now = content.tree_hash(caller.checkout)
    with ledgers.writing(caller) as ledger:
        fields = state.checkpoint(ledger, now)
        step = receipt.next_step(ledger)
    lines = [f"compiled at rev {fields['rev']}", one_line(f"next: {step}")]
    output.show(lines, fields | {"next": step})
