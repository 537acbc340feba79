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
    """Record what was made, and close it once it is proven. `state get artifacts` lists them."""


@artifact.command(cls=WriteCommand, example=_ADD)
@click.argument("item", metavar="JSON")
@json_option
def add(item: str) -> None:
    """Add an artifact, or revise the one with that id.

    Its keys are id, kind, title, path, status, holes and revises.
    """
    given = json_argument(item)
    with writing() as ledger:
        record = artifacts.add(ledger, given, start=os.getcwd())
    output.show(record_text.line(record), record)


@artifact.command(cls=WriteCommand, example="ratchet artifact close art-1")
@click.argument("artifact_id", metavar="ID")
@click.option("--waive-holes", is_flag=True, help="Close it with its holes.")
@click.option("--owner", metavar="O", default="", help="Who accepts holes, or a lack of a file.")
@click.option("--reason", metavar="R", default="", help="Why.")
@json_option
def close(artifact_id: str, waive_holes: bool, owner: str, reason: str) -> None:
    """Close an artifact that has a KEEP for its present content and no open defect."""
    with writing() as ledger:
        record = artifacts.close(
            ledger, artifact_id, waive_holes=waive_holes, owner=owner, reason=reason
        )
    output.show(record_text.line(record), record)
