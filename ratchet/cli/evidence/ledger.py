"""`ratchet ledger …`"""

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.evidence import record_text
from ratchet.cli.evidence.evidence_args import WriteCommand, json_argument, reading, writing
from ratchet.evidence import qa

_UPDATE = """ratchet ledger update features '{"id": "login", "name": "Log in"}'"""


@click.group(cls=Group, example=_UPDATE)
def ledger() -> None:
    """Keep the QA ledger: a list of features, their tests, and their defects."""


@ledger.command(cls=WriteCommand, example="ratchet ledger create")
@json_option
def create() -> None:
    """Start the ledger. If there is one, it is left as it is."""
    with writing() as opened:
        qa.create(opened)
        contents = qa.contents(opened)
    output.show(f"ledger at rev {contents['rev']}", contents)


@ledger.command(example="ratchet ledger get")
@json_option
def get() -> None:
    """Show the features, the tests and the defects."""
    with reading() as opened:
        contents = qa.contents(opened)
    lines = []
    for name in ("features", "tests", "defects"):
        lines += [
            f"{name}: {len(contents[name])}",
            *(f"  {record_text.line(r)}" for r in contents[name]),
        ]
    output.show(lines, contents)


@ledger.command(cls=WriteCommand, example=_UPDATE)
@click.argument("collection", metavar="features|tests")
@click.argument("item", metavar="JSON")
@json_option
def update(collection: str, item: str) -> None:
    """Add a feature or a test, or change the one with that id.

    A feature has id, name, area, workflow, routes and status. A test has id, feature, name, kind,
    status and lastRun.
    """
    given = json_argument(item)
    with writing() as opened:
        record = qa.update(opened, collection, given)
    output.show(record_text.line(record), record)
