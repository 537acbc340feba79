"""`ratchet gc`"""

import os

import click
from rich.filesize import decimal

from ratchet import home, store, upkeep
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.upkeep import pruning

_WAIT_SECONDS = 60


@click.command(cls=Command, example="ratchet gc --dry-run")
@click.option("--dry-run", is_flag=True, help="Say what would be freed, and remove nothing.")
@json_option
def gc(dry_run: bool) -> None:
    """Delete old files from ratchet's own folder, and say how much space that freed.

    This also happens automatically about once a day. Tasks and their history are never deleted.
    """
    freed = {}
    if os.path.isdir(os.path.dirname(store.path())):
        with output.busy("Pruning"), upkeep.exclusively(wait=_WAIT_SECONDS):
            freed = pruning.prune(dry_run=dry_run)
    total = sum(freed.values())
    lines = output.table((folder, decimal(size)) for folder, size in freed.items())
    if not freed:
        lines.append(f"nothing to free in {home.path()}")
    elif dry_run:
        lines.append(f"would free {decimal(total)}")
    else:
        lines.append(f"freed {decimal(total)}")
    output.show(lines, {"path": home.path(), "dry_run": dry_run, "bytes": total, "folders": freed})
