"""Who runs a board command, and where."""

import os

import click

from ratchet import hosts
from ratchet.board import caller
from ratchet.cli import output
from ratchet.cli.base import current_repo, flag


def current_caller() -> caller.Caller:
    """Return who runs this command. Call it only once, because it uses up the pending call."""
    context = click.get_current_context()
    command = context.command_path.partition(" ")[2]
    found = caller.of_command(
        current_repo(), command, context.params.get("task_id"), flag("session")
    )
    # The owner's terminal and `!` commands pass no hook, and so leave no pending call. Neither
    # does a launcher's agent in a host that has no hooks.
    is_launched = os.environ.get("RATCHET_LAUNCHED_BY") == "platform"
    may_be_owner = all(host.owner_uses_shell for host in hosts.of_shell())
    found.is_owner = found.pending is None and may_be_owner and not is_launched
    return found


def warn_of_lost_board() -> None:
    """Point to the board of a vanished repo, if this repo has no tasks and may be that one."""
    from ratchet.board import repos

    hint = repos.lost_board_hint(current_repo())
    if hint:
        output.warn(hint)
