"""`ratchet checkpoint`, and what it shares with `ratchet undo`."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress

import click

from ratchet.board import names
from ratchet.cli import output
from ratchet.cli.base import Group, TextCommand, current_repo, json_option
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import count, one_line, printable, some
from ratchet.undo import diffs, history, model, saving, settling, trees
from ratchet.vcs import checkout

path_option = click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="Only this file or folder. Repeatable."
)
checkout_option = click.option(
    "--checkout", "folder", metavar="FOLDER", help="Act on this checkout, even if it was deleted."
)


@click.group(cls=Group, example="ratchet checkpoint list")
def checkpoint() -> None:
    """List, show and save the checkpoints that `ratchet undo` returns to."""


@checkpoint.command("list", example="ratchet checkpoint list --path .env")
@path_option
@click.option(
    "--limit", type=click.IntRange(min=0), default=30, help="Show this many (30). 0 shows all."
)
@checkout_option
@json_option
def list_checkpoints(paths: tuple[str, ...], limit: int, folder: str | None) -> None:
    """List checkpoints, newest first, each with the files that differ from the one before."""
    tree = current_tree(folder)
    every = history.entries(tree, tree_paths(tree, folder, paths))
    entries = every[: limit or None]
    lines = output.table(map(_row, entries))
    if not entries:
        lines.append("no checkpoint has changed that path" if paths else "no checkpoints")
    if len(every) > len(entries):
        lines.append(f"{len(every) - len(entries):,} older: pass --limit 0 to see all")
    listed = [entry.as_json() for entry in entries]
    output.show(lines, {"root": tree.root, "total": len(every), "checkpoints": listed})


@checkpoint.command(example="ratchet checkpoint show 12")
@click.argument("checkpoint_id", metavar="ID", type=int)
@checkout_option
@json_option
def show(checkpoint_id: int, folder: str | None) -> None:
    """Show what one step changed. A file of secrets shows only its name."""
    diff = diffs.of_step(current_tree(folder), checkpoint_id)
    lines = output.table([_row(diff.entry)[:-1]])
    for file in diff.files:
        note = f" ({file.note})" if file.note else ""
        lines += ["", f"{file.change} {shown(file.path)}{note}"]
        if file.patch:
            lines.append(file.patch)
    if not diff.files:
        lines.append("no file changed")
    output.show(lines, diff.as_json())


@checkpoint.command(cls=TextCommand, example="ratchet checkpoint save 'before the big rename'")
@click.argument("label", default="")
@json_option
def save(label: str) -> None:
    """Save a checkpoint now. This works even where undo.enabled is off."""
    tree = trees.find(".") or trees.at(current_repo().root)
    with output.busy("Saving"):
        settling.settle(tree.root)
        saved = saving.save(tree.root, model.Reason(model.MANUAL, summary=label))
    entry = history.entry_of(saved)
    line = f"saved checkpoint {saved.id}; to return to it: ratchet undo --to {saved.id}"
    output.show(line, entry.as_json())


def current_tree(folder: str | None) -> trees.Tree:
    """Return the tree to act on, with any call saved that a killed hook left unsaved."""
    tree = history.require_tree(_start(folder))
    with suppress(OSError):  # Where nothing can be saved, checkpoints can still be read.
        settling.settle(tree.root)
    return tree


def tree_paths(tree: trees.Tree, folder: str | None, paths: Sequence[str]) -> list[str]:
    """Return `--path`s as the tree names them. They start from `--checkout`, or from here."""
    found = []
    for path in paths:
        if not path:
            raise UsageError("--path is empty. Name a file or a folder.")
        name = tree.relative(os.path.join(_start(folder), os.path.expanduser(path)))
        if name is None:
            raise UsageError(f"{shown(path)} is outside {tree.root}. Name a path inside it.")
        found.append(name)
    return found


def describe(entry: history.HistoryEntry) -> str:
    if entry.kind == model.CALL and entry.call:
        return one_line(entry.call, 60)
    return one_line(f"[{entry.kind}] {entry.call}".rstrip(), 60)


def shown(path: str) -> str:
    """Return a path on one line, with each odd byte spelt out."""
    name = os.fsencode(path).decode(errors="backslashreplace")
    return printable(name.replace("\n", "\\n").replace("\t", "\\t"))


def _start(folder: str | None) -> str:
    if folder is not None and os.path.isabs(folder):
        return checkout.real_path(folder)
    try:
        here = os.getcwd()
    except FileNotFoundError:
        here = _deleted_folder()
    if not os.path.isabs(here):
        raise RatchetError("This folder was deleted. Give its full path with --checkout.")
    return checkout.real_path(os.path.join(here, folder or ""))


def _deleted_folder() -> str:
    """Return where the current folder was. Some shells clear `PWD` once it is gone."""
    if os.path.islink("/proc/self/cwd"):
        return os.readlink("/proc/self/cwd").removesuffix(" (deleted)")
    return os.environ.get("PWD", "")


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
