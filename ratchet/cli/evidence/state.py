"""`ratchet state …`"""

from collections.abc import Callable

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.evidence import record_text
from ratchet.cli.evidence.evidence_args import (
    WriteCommand,
    json_argument,
    kept_text,
    reading,
    writing,
)
from ratchet.errors import RatchetError
from ratchet.evidence import state as states
from ratchet.evidence.ledger import Record

_LISTS = (*states.COLLECTIONS, "artifacts", "defects", "runs")


@click.group(cls=Group, example="ratchet state set objective 'Parse a 1 GB log in under 10 s'")
def state() -> None:
    """Read and write what the work is for, and what is decided, assumed and open.

    JSON is a literal, @FILE, or - for standard input.
    """


@state.command(example="ratchet state get\nratchet state get assumptions")
@click.argument("key", required=False)
@json_option
def get(key: str | None) -> None:
    """Show everything recorded, or only the field or list KEY."""
    with reading() as ledger:
        fields = ledger.state()
        lists = {name: ledger.find(name) for name in _LISTS if key in (None, name)}
    if key is None:
        lines = record_text.details(fields)
        for name, records in lists.items():
            if records:
                lines.append(f"{name}:")
                lines += [f"  {record_text.line(record)}" for record in records]
        output.show(lines, fields | lists)
    elif key in lists:
        output.show([record_text.line(record) for record in lists[key]], lists[key])
    elif key in fields:
        output.show(record_text.value(fields[key]), fields[key])
    else:
        raise RatchetError(
            f"The state has no {key[:40]!r}. Use one of: {', '.join([*fields, *_LISTS])}."
        )


@state.command("set", cls=WriteCommand, example="ratchet state set phase build")
@click.argument("key")
@click.argument("value")
@json_option
def set_value(key: str, value: str) -> None:
    """Set title, objective, bottleneck, phase, nextAction, nextCommand or tags.

    Tags are a JSON list, or words between commas.
    """
    text = kept_text(value)
    given = _parse_tags(text) if key == "tags" else text
    with writing() as ledger:
        fields = states.set_value(ledger, key, given)
    output.show(f"{key}: {record_text.value(fields[key])}", fields)


def _parse_tags(text: str) -> object:
    if text.startswith(("[", "@")):
        return json_argument(text)
    return [word.strip() for word in text.split(",") if word.strip()]


@state.command(
    cls=WriteCommand,
    example="""ratchet state append assumptions '{"text": "Lines are sorted"}'""",
)
@click.argument("collection")
@click.argument("item", metavar="JSON")
@json_option
def append(collection: str, item: str) -> None:
    """Add to a COLLECTION: decisions, assumptions, openLoops, touchedFiles or history."""
    given = json_argument(item)
    with writing() as ledger:
        record = states.append(ledger, collection, given)
    output.show(record_text.line(record), record)


@state.command(
    cls=WriteCommand,
    example="ratchet state close assumptions asm-1 --outcome killed --evidence 'Line 9 is not'\n"
    "ratchet state close openLoops loop-1 --park --owner platform --revisit-trigger 'v2 ships'",
)
@click.argument("collection", type=click.Choice(["openLoops", "assumptions"]))
@click.argument("record_id", metavar="ID")
@click.option("--evidence", metavar="E", help="What settled it.")
@click.option(
    "--outcome",
    type=click.Choice(["tested", "killed"]),
    help="For an assumption: tested if it held, killed if it did not.",
)
@click.option("--park", is_flag=True, help="Set the question aside. It still counts as open.")
@click.option("--owner", metavar="O", help="With --park: who will come back to it.")
@click.option(
    "--revisit-trigger", metavar="T", help="With --park: the event that should bring it back."
)
@json_option
def close(collection: str, record_id: str, park: bool, **given: str | None) -> None:
    """Settle an assumption or an open question (an entry of openLoops)."""
    settle: Callable[..., Record]
    if collection == "assumptions":
        settle = states.close_assumption
        needed = ["outcome", "evidence"]
    elif park:
        settle = states.park_loop
        needed = ["owner", "revisit_trigger"]
    else:
        settle = states.close_loop
        needed = ["evidence"]
    values = {name: value for name, value in given.items() if value is not None}
    if values.keys() != set(needed) or (park and collection == "assumptions"):
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in needed)
        raise click.UsageError(
            f"For {record_id}, pass {flags}, and no other option.", click.get_current_context()
        )
    arguments = [kept_text(values[name]) for name in needed]
    with writing() as ledger:
        record = settle(ledger, record_id, *arguments)
    output.show(record_text.line(record), record)


@state.command(
    cls=WriteCommand, example="ratchet state reset --force --owner platform --reason 'New goal'"
)
@click.option("--force", is_flag=True, help="Confirm the reset. Without this, nothing happens.")
@click.option("--owner", metavar="O", required=True, help="Who decided this.")
@click.option("--reason", metavar="R", required=True, help="The reason, for the record.")
@json_option
def reset(force: bool, owner: str, reason: str) -> None:
    """Start again with empty records. The event log and the tasks are kept."""
    if not force:
        raise click.UsageError("A reset needs --force.", click.get_current_context())
    with writing() as ledger:
        fields = states.reset(ledger, owner, reason)
    output.show(f"generation {fields['gen']} begun", fields)
