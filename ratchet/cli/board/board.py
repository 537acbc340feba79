"""`ratchet board`"""

import os
import sys
import time
from collections.abc import Iterable, Iterator

import click

from ratchet.board import overview
from ratchet.board.caller import Caller
from ratchet.cli import output
from ratchet.cli.base import Command, flag, json_option
from ratchet.cli.board import board_text
from ratchet.cli.caller import current_caller, warn_of_lost_board

_CARDS_SHOWN = 8
_REFRESH_SECONDS = 1


@click.command(cls=Command, example="ratchet board --watch")
@click.option("--watch", is_flag=True, help="Keep it up to date, until Ctrl-C.")
@json_option
def board(watch: bool) -> None:
    """Draw this repo's tasks in columns, with holders and progress.

    A column shows its eight most urgent tasks; all of them with --full or --json.
    """
    caller = current_caller()
    warn_of_lost_board()
    limit: int | None = _CARDS_SHOWN
    if flag("json") or flag("full"):
        limit = None
    drawn = sys.stdout.isatty() and os.environ.get("TERM") != "dumb" and not flag("json")
    if drawn:
        from ratchet.cli.board import board_picture

        draw = board_picture.draw
        follow = board_picture.watch
    else:
        draw = _print
        follow = _print_changes
    if not watch:
        draw(overview.columns(caller, limit))
        return
    try:
        follow(_polled(caller, limit))
    except KeyboardInterrupt:
        pass  # It is the way to leave, not a failure.


def _polled(caller: Caller, limit: int | None) -> Iterator[list[overview.Column]]:
    """Yield the board every second. Watching the log would miss a holder that goes idle."""
    while True:
        yield overview.columns(caller, limit)
        time.sleep(_REFRESH_SECONDS)


def _print(columns: list[overview.Column]) -> None:
    output.show(board_text.lines(columns), _as_json(columns))


def _print_changes(boards: Iterable[list[overview.Column]]) -> None:
    last = None
    for columns in boards:
        view = _as_json(columns) if flag("json") else board_text.lines(columns)
        if view != last:
            if last and not flag("json"):
                click.echo()
            _print(columns)
        last = view


def _as_json(columns: list[overview.Column]) -> object:
    return {"columns": [column.as_json() for column in columns]}
