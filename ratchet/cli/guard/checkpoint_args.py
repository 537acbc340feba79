"""What `ratchet undo` and `ratchet checkpoint` share: which files they act on, and their names."""

import os
from collections.abc import Sequence
from contextlib import suppress

import click

from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import one_line, printable
from ratchet.undo import history, model, settling, trees
from ratchet.vcs import checkout

path_option = click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="Only this file or folder. Repeatable."
)
checkout_option = click.option(
    "--checkout", "folder", metavar="FOLDER", help="Act on this checkout, even if it was deleted."
)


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
