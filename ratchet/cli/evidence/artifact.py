"""`ratchet artifact …`"""

import os

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.evidence import record_text
from ratchet.cli.evidence.evidence_args import WriteCommand, json_argument, writing
from ratchet.evidence import artifacts

_ADD = """ratchet artifact add '{"kind": "code", "path": "parser.py", "holes": ["no gzip"]}'"""


@click.group(cls=Group, example=_ADD)
def artifact() -> None:
    """Record an artifact (a file or anything else that the work makes), and close it when proven.

    `ratchet state get artifacts` lists them.
    """


@artifact.command(cls=WriteCommand, example=_ADD)
@click.argument("item", metavar="JSON")
@json_option
def add(item: str) -> None:
    """Add an artifact, or revise the one with that id.

    JSON is an object, @FILE, or - for standard input. Its keys are id, kind, title, path, status,
    holes (the parts known to be missing) and revises (the id of an earlier artifact).
    """
    given = json_argument(item)
    with writing() as ledger:
        record = artifacts.add(ledger, given, start=os.getcwd())
    output.show(record_text.line(record), record)


@artifact.command(cls=WriteCommand, example="ratchet artifact close art-1")
@click.argument("artifact_id", metavar="ID")
@click.option(
    "--waive-holes", is_flag=True, help="Close it although parts are known to be missing."
)
@click.option(
    "--owner",
    metavar="O",
    default="",
    help="Who accepts that parts are missing, or that it has no file.",
)
@click.option("--reason", metavar="R", default="", help="Why that is acceptable.")
@json_option
def close(artifact_id: str, waive_holes: bool, owner: str, reason: str) -> None:
    """Mark an artifact as finished.

    It needs a KEEP verdict on its present content (see `ratchet evolve log append`), and no open
    defect.
    """
    with writing() as ledger:
        record = artifacts.close(
            ledger, artifact_id, waive_holes=waive_holes, owner=owner, reason=reason
        )
    output.show(record_text.line(record), record)
