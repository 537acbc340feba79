"""`ratchet checkpoint …`"""

import time

import click

from ratchet.board import names
from ratchet.cli import output
from ratchet.cli.base import Group, TextCommand, current_repo, json_option
from ratchet.cli.guard.checkpoint_args import (
    checkout_option,
    current_tree,
    describe,
    path_option,
    shown,
    tree_paths,
)
from ratchet.files.text import count, one_line, some
from ratchet.undo import diffs, history, model, saving, settling, trees


@click.group(cls=Group, example="ratchet checkpoint list")
def checkpoint() -> None:
    """List, show and save checkpoints: the copies of your files that `ratchet undo` restores."""


@checkpoint.command("list", example="ratchet checkpoint list --path .env")
@path_option
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=30,
    help="Show this many, or all if 0. Default: 30.",
)
@checkout_option
@json_option
def list_checkpoints(paths: tuple[str, ...], limit: int, folder: str | None) -> None:
    """List checkpoints, newest first, each with the files that differ from the one before."""
    tree = current_tree(folder)
    every = history.entries(tree, tree_paths(tree, folder, paths))
    entries = every[: limit or None]
    lines = output.table(map(_row, entries))
    if not entries and paths:
        lines.append("no checkpoint has changed that path")
    elif not entries:
        lines.append("no checkpoints")
    if len(every) > len(entries):
        lines.append(f"{len(every) - len(entries):,} older: pass --limit 0 to see all")
    listed = [entry.as_json() for entry in entries]
    output.show(lines, {"root": tree.root, "total": len(every), "checkpoints": listed})


@checkpoint.command(example="ratchet checkpoint show 12")
@click.argument("checkpoint_id", metavar="ID", type=int)
@checkout_option
@json_option
def show(checkpoint_id: int, folder: str | None) -> None:
    """Show what changed in checkpoint ID. A file of secrets shows only its name."""
    diff = diffs.of_step(current_tree(folder), checkpoint_id)
    lines = output.table([_row(diff.entry)[:-1]])
    for file in diff.files:
        heading = f"{file.change} {shown(file.path)}"
        if file.note:
            heading += f" ({file.note})"
        lines += ["", heading]
        if file.patch:
            lines.append(file.patch)
    if not diff.files:
        lines.append("no file changed")
    output.show(lines, diff.as_json())


@checkpoint.command(cls=TextCommand, example="ratchet checkpoint save 'before the big rename'")
@click.argument("label", default="")
@json_option
def save(label: str) -> None:
    """Save a checkpoint now, with LABEL as its name. This works even where undo.enabled is off."""
    tree = trees.find(".") or trees.at(current_repo().root)
    with output.busy("Saving"):
        settling.settle(tree.root)
        saved = saving.save(tree.root, model.Reason(model.MANUAL, summary=label))
    entry = history.entry_of(saved)
    line = f"saved checkpoint {saved.id}; to return to it: ratchet undo --to {saved.id}"
    output.show(line, entry.as_json())


def _row(entry: history.HistoryEntry) -> list[str]:
    files = some([shown(file.path) for file in entry.files[:4]], 3)
    if len(entry.files) > 3:
        files += f" ({count(len(entry.files), 'file')})"
    when = time.strftime("%b %d %H:%M:%S", time.localtime(entry.time))
    return [
        str(entry.id),
        when,
        one_line(names.short_name(entry.session), 20) or "-",
        describe(entry),
        files,
    ]
