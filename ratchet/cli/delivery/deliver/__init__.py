"""`ratchet deliver`: each verb is the attribute `VERB_command` of the module listed for it."""

from importlib import import_module

import click

from ratchet.cli.base import Group
from ratchet.cli.caller import current_caller
from ratchet.delivery import backends
from ratchet.delivery.backend import Backend

_VERBS = {
    "next": "items",
    "start": "items",
    "heartbeat": "items",
    "requeue": "items",
    "submit": "items",
    "unblock": "automation",
    "sweep": "automation",
    "verdict": "automation",
    "merge": "automation",
    "release": "release",
    "metrics": "reading",
    "memory": "reading",
    "init": "install",
    "update": "install",
    "uninstall": "install",
    "skills": "install",
}


def current_backend() -> Backend:
    return backends.for_caller(current_caller())


class _Verbs(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _VERBS:
            return None
        module = import_module(f"{__name__}.{_VERBS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(cls=_Verbs, example="ratchet deliver next")
def deliver() -> None:
    """Take planned items from the queue to merged.

    An item is a task on the board, or a GitHub issue, that `ratchet plan sync` made from a plan
    file. Gates are the commands in GATES.md, which every change must pass. Start with `init`.
    """
