"""`ratchet completion`, and the task ids that a shell is offered."""

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ZshComplete,
)

from ratchet import store
from ratchet.board.reminders import excerpt
from ratchet.cli.base import Command, current_repo, recognised
from ratchet.errors import RatchetError
from ratchet.store import tasks

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}
_OFFERED = 100


@click.command(cls=Command, example="ratchet completion bash")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete commands, flags and task ids.

    \b
    ~/.bashrc                   eval "$(ratchet completion bash)"
    ~/.zshrc, after compinit    eval "$(ratchet completion zsh)"
    ~/.config/fish/config.fish  ratchet completion fish | source
    """
    root = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](root, {}, "ratchet", "_RATCHET_COMPLETE").source())


def task_ids(typed: str, *, archived: bool) -> list[CompletionItem]:
    """Return the task ids that start as typed. It creates no database and shows no error."""
    digits = typed.upper().removeprefix("T").removeprefix("-")
    try:
        if not store.exists():
            return []
        repo = recognised(current_repo()).main
        with store.reading(upgrade=False) as db:
            found = tasks.titles_by_prefix(db, repo, digits, archived=archived, limit=_OFFERED)
    except (RatchetError, OSError):
        return []
    return [CompletionItem(task_id, help=excerpt(title, 60)) for task_id, title in found]
