"""`ratchet defect …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.evidence import record_text
from ratchet.cli.evidence.evidence_args import (
    WriteCommand,
    json_argument,
    kept_text,
    reading,
    writer,
    writing,
)
from ratchet.evidence import defects
from ratchet.files.text import one_line

_ADD = """ratchet defect add '{"summary": "Drops the last line", "severity": "high"}'"""
_defect_id = click.argument("defect_id", metavar="ID")
_reason = click.option("--reason", metavar="R", required=True, help="The reason, for the record.")


@click.group(cls=Group, example=_ADD)
def defect() -> None:
    """Record defects, and resolve them when a command shows the fix."""


@defect.command(cls=WriteCommand, example=_ADD)
@click.argument("item", metavar="JSON")
@json_option
def add(item: str) -> None:
    """File a defect.

    JSON is an object, @FILE, or - for standard input. Its keys are summary, severity, artifact,
    feature, status, and repro: a command that passes once the defect is gone.
    """
    given = json_argument(item)
    with writing() as ledger:
        record = defects.add(ledger, given)
    _show(record)


@defect.command("list", example="ratchet defect list")
@json_option
def list_defects() -> None:
    """List the defects, oldest first."""
    with reading() as ledger:
        records = ledger.find("defects")
    output.show([record_text.line(record) for record in records] or "No defects.", records)


@defect.command(example="ratchet defect get def-1")
@_defect_id
@json_option
def get(defect_id: str) -> None:
    """Show a defect with its history."""
    with reading() as ledger:
        record = ledger.require("defects", defect_id)
    log = [
        one_line(f"  {entry['at']}  {entry['status']}  {entry['note']}") for entry in record["log"]
    ]
    output.show([record["id"], *record_text.details(record), "log:", *log], record)


@defect.command(
    cls=WriteCommand,
    example="ratchet defect resolve def-1 --evidence 'Flushes at EOF' --run 'make test'",
)
@_defect_id
@click.option("--evidence", metavar="E", required=True, help="What was done to fix it.")
@click.option(
    "--run",
    "command",
    metavar="CMD",
    help="Run this to check the fix, in place of the defect's repro command.",
)
@json_option
def resolve(defect_id: str, evidence: str, command: str | None) -> None:
    """Mark a defect as fixed. Its repro command must pass; with none, the fix is only claimed."""
    evidence = kept_text(evidence)
    _show(defects.resolve(writer(), defect_id, evidence, command))


@defect.command(cls=WriteCommand, example="ratchet defect reopen def-1 --reason 'Back with CRLF'")
@_defect_id
@_reason
@json_option
def reopen(defect_id: str, reason: str) -> None:
    """Open a defect again."""
    with writing() as ledger:
        record = defects.reopen(ledger, defect_id, reason)
    _show(record)


@defect.command(
    cls=WriteCommand, example="ratchet defect waive def-1 --owner platform --reason 'Rare'"
)
@_defect_id
@click.option("--owner", metavar="O", required=True, help="Who accepts it.")
@_reason
@json_option
def waive(defect_id: str, owner: str, reason: str) -> None:
    """Accept a defect as it is, in someone's name."""
    with writing() as ledger:
        record = defects.waive(ledger, defect_id, owner, reason)
    _show(record)


@defect.command(cls=WriteCommand, example="ratchet defect supersede def-1 --by art-2")
@_defect_id
@click.option(
    "--by",
    metavar="ARTIFACT",
    required=True,
    help="The id of the artifact that replaces the flawed one.",
)
@click.option("--reason", metavar="R", default="", help="The reason, for the record.")
@json_option
def supersede(defect_id: str, by: str, reason: str) -> None:
    """End a defect because another artifact has replaced the flawed one."""
    with writing() as ledger:
        record = defects.supersede(ledger, defect_id, by, reason)
    _show(record)


def _show(record: record_text.Record) -> None:
    output.show(record_text.line(record), record)
