"""How every command prints: text or `--json`, and no more than an agent's context can spare."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import click

from ratchet import clock, fast_startup, home, hosts
from ratchet.cli.base import flag
from ratchet.files.text import printable

T = TypeVar("T")

MAX_LINES = 60
PREVIEW_LINES = 20
_KEPT_FILES = 200


def show(lines: str | Iterable[str], data: object = None) -> None:
    """Print a command's result: `data` under `--json`, else the lines."""
    if flag("json"):
        click.echo(fast_startup.dumps(data))
        return
    if not isinstance(lines, str):
        lines = "\n".join(lines)
    text = printable(lines)
    if text.count("\n") >= MAX_LINES and not flag("full") and in_agent_session():
        text = _spill(text)
    if text:
        click.echo(text)


def page(lines: Sequence[str]) -> None:
    """Print to a terminal, through the pager if need be. The lines must be printable already."""
    import shutil

    text = "\n".join(lines)
    color = False if os.environ.get("NO_COLOR") else None
    if len(lines) < shutil.get_terminal_size().lines:
        click.echo(text, color=color)
    else:
        click.echo_via_pager(text, color=color)


def warn(line: str) -> None:
    """Say something beside the result, where a pipe cannot hide it."""
    click.echo(printable(line), err=True)


def table(rows: Iterable[Iterable[str]]) -> list[str]:
    """Return rows as lines, in columns as wide as their widest cell."""
    cells = [list(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def progress(items: Sequence[T], doing: str) -> Iterable[T]:
    """Return the items, with a progress bar if a person is watching."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, doing, console=Console(stderr=True), transient=True)


def busy(doing: str) -> AbstractContextManager[object]:
    """Show a spinner if a person is watching, for work that has no steps to count."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(doing)


def in_agent_session() -> bool:
    return bool(flag("session") or os.environ.get("RATCHET_SESSION_ID") or hosts.of_shell())


def _spill(text: str) -> str:
    """Save the whole text and return its first lines; return it all if it cannot be saved."""
    command = "-".join(click.get_current_context().command_path.split()[1:])
    name = f"{clock.stamp().replace(':', '').replace('-', '')}-{command}.txt"
    try:
        path = home.write("out", name, data=text.encode() + b"\n")
        saved = sorted(entry for entry in os.listdir(home.path("out")) if entry.endswith(".txt"))
        for old in set(saved[:-_KEPT_FILES]) - {name}:
            os.unlink(home.path("out", old))
    except OSError:
        return text
    lines = text.split("\n")
    warn(f"ratchet: {PREVIEW_LINES} of {len(lines)} lines shown. Pass --full, or read {path}")
    return "\n".join(lines[:PREVIEW_LINES])
