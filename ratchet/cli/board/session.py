"""`ratchet session …`"""

import os

import click

from ratchet.board import budgets, names, roster
from ratchet.cli import output
from ratchet.cli.base import Group, flag, json_option
from ratchet.cli.caller import current_caller
from ratchet.files.text import one_line


@click.group(cls=Group, example="ratchet session list --live")
def session() -> None:
    """See who is working here."""


@session.command("list", example="ratchet session list --live")
@click.option("--live", is_flag=True, help="Only the live sessions.")
@json_option
def list_sessions(live: bool) -> None:
    """List every repo's sessions: name, state, repo, branch, tasks, last signal, id."""
    entries = roster.listing(only_live=live)
    output.show(output.table(map(_row, entries)), [entry.as_json() for entry in entries])
    if not entries and not flag("json"):
        output.warn("No sessions to list.")


@session.command(example="ratchet session show")
@click.argument("session_id", metavar="[ID]", required=False)
@json_option
def show(session_id: str | None) -> None:
    """Show a session, by its name or id: by default, the one that covers this folder."""
    entry = roster.in_checkout(current_caller()) if session_id is None else roster.named(session_id)
    data = entry.as_json()
    shown = data | {"tasks": ", ".join(entry.tasks)}
    rows = [(name.replace("_", " "), one_line(str(fact))) for name, fact in shown.items() if fact]
    output.show(output.table(rows), data)


@session.command(example="ratchet session budget brisk-otter 20")
@click.argument("session_id", metavar="ID")
@click.argument("usd")
@json_option
def budget(session_id: str, usd: str) -> None:
    """Give one session a budget in place of usage.session_budget. USD may be none."""
    amount = budgets.parse_amount(usd)
    found = budgets.set_for_session(current_caller(), session_id, amount)
    line = f"{names.short_name(found)} has {budgets.describe(amount)}"
    output.show(line, {"session": found, "budget": amount or None})


def _row(entry: roster.SessionEntry) -> list[str]:
    return [
        names.short_name(entry.session.id),
        "waiting" if entry.waiting_since else entry.state,
        one_line(os.path.basename(entry.session.repo)),
        one_line(entry.session.branch or "-"),
        ",".join(entry.tasks) or "-",
        entry.last_signal,
        entry.session.id if names.short_name(entry.session.id) != entry.session.id else "",
    ]
