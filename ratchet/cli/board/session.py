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
    """See which agent sessions are at work, and limit what they spend."""


@session.command("list", example="ratchet session list --live")
@click.option("--live", is_flag=True, help="List only the sessions that are active now.")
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
    """Show a session, by its name or id: by default, the one that works in this folder."""
    entry = _find(session_id)
    data = entry.as_json()
    shown = data | {"tasks": ", ".join(entry.tasks)}
    rows = [(name.replace("_", " "), one_line(str(fact))) for name, fact in shown.items() if fact]
    output.show(output.table(rows), data)


@session.command(example="ratchet session budget brisk-otter 20")
@click.argument("session_id", metavar="ID")
@click.argument("usd")
@json_option
def budget(session_id: str, usd: str) -> None:
    """Set the spending limit of one session, in place of usage.session_budget.

    ID is the session's name or id. USD is an amount in dollars, or `none` for no limit.
    """
    amount = budgets.parse_amount(usd)
    found = budgets.set_for_session(current_caller(), session_id, amount)
    line = f"{names.short_name(found)} has {budgets.describe(amount)}"
    output.show(line, {"session": found, "budget": amount or None})


def _find(session_id: str | None) -> roster.SessionEntry:
    if session_id is None:
        return roster.in_checkout(current_caller())
    return roster.named(session_id)


def _row(entry: roster.SessionEntry) -> list[str]:
    name = names.short_name(entry.session.id)
    state = "waiting" if entry.waiting_since else entry.state
    full_id = "" if name == entry.session.id else entry.session.id
    return [
        name,
        state,
        one_line(os.path.basename(entry.session.repo)),
        one_line(entry.session.branch or "-"),
        ",".join(entry.tasks) or "-",
        entry.last_signal,
        full_id,
    ]
