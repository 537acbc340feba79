"""`ratchet completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from ratchet.cli.base import Command

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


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
