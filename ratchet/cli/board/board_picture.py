"""The board drawn on a terminal. Users' text goes in as `Text`, which reads no markup."""

from collections.abc import Iterable

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ratchet.board.liveness import DEAD
from ratchet.board.overview import Card, Column
from ratchet.board.reminders import excerpt
from ratchet.cli.board import board_text

_NARROWEST = 20
_WIDEST = 60
_GAP = 3
_BAR = 5
_TITLE_LINES = 2
_COLOURS = {
    "ready": "cyan",
    "in_progress": "yellow",
    "blocked": "red",
    "review": "magenta",
    "done": "green",
}


def draw(columns: list[Column]) -> None:
    console = Console()
    console.print(_picture(console, columns, None))


def watch(boards: Iterable[list[Column]]) -> None:
    console = Console()
    with Live(console=console, screen=True, auto_refresh=False) as live:
        for columns in boards:
            live.update(_fitted(console, columns), refresh=True)


def _fitted(console: Console, columns: list[Column]) -> RenderableType:
    """Return the picture with as many cards as the window has room for."""
    most = min(console.height, max(len(column.cards) for column in columns))
    for shown in range(most, 0, -1):
        picture = _picture(console, columns, shown)
        if len(console.render_lines(picture)) <= console.height:
            return picture
    return _picture(console, columns, 0)


def _picture(console: Console, columns: list[Column], shown: int | None) -> RenderableType:
    """Lay out the columns that hold tasks side by side, in several rows if need be."""
    filled = [column for column in columns if column.total]
    if not filled:
        return Text(board_text.EMPTY)
    fitting = max(1, (console.width + _GAP) // (_NARROWEST + _GAP))
    rows = -(-len(filled) // fitting)
    across = -(-len(filled) // rows)
    width = max(1, min(_WIDEST, (console.width + _GAP) // across - _GAP))
    parts: list[RenderableType] = []
    for start in range(0, len(filled), across):
        table = Table(box=box.MINIMAL, show_edge=False, pad_edge=False, border_style="dim")
        row = filled[start : start + across]
        for column in row:
            style = f"bold {_COLOURS.get(column.status, '')}"
            table.add_column(Text(board_text.heading(column), style), width=width, no_wrap=True)
        table.add_row(*(_cards(console, column, shown, width) for column in row))
        parts += [table, Text()]
    return Group(*parts[:-1])


def _cards(console: Console, column: Column, shown: int | None, width: int) -> Text:
    cards = [_card(console, card, width) for card in column.cards[:shown]]
    rest = column.total - len(cards)
    if rest:
        cards.append(Text(f"+ {rest:,} more", "dim"))
    return Text("\n").join(cards)


def _card(console: Console, card: Card, width: int) -> Text:
    task = card.task
    colour = _COLOURS.get(task.status, "")
    head = Text.assemble((task.id, f"bold {colour}"), (f" p{task.priority}", "dim"))
    if task.progress:
        done, total = task.progress
        full = _BAR * done // total
        head.append_text(Text.assemble(" ", ("━" * full, colour), ("╌" * (_BAR - full), "dim")))
        head.append(f" {done}/{total}")
    room = max(2, width - 1)
    title = list(Text(excerpt(task.title, 3 * room)).wrap(console, room))
    if len(title) > _TITLE_LINES:
        last = title[_TITLE_LINES - 1]
        last.rstrip()
        last.truncate(room - 1)
        last.append("…")
    details = title[:_TITLE_LINES]
    holder = board_text.holder(card, max(4, room - len(" (orphaned)")))
    if holder:
        style = "red" if card.holder_state in DEAD else "dim"
        details.append(Text(holder, style))
    if not task.landed:
        details.append(Text(task.shown_status, "yellow"))
    waiting = board_text.waiting(card)
    if waiting:
        details.append(Text(waiting, "dim"))
    return Text("\n ").join([head, *details])
