"""The board's cards as plain lines."""

from ratchet.board.overview import HELD, Card, Column
from ratchet.cli.board import task_text
from ratchet.files.text import one_line

EMPTY = "The board is empty. Add a task with `ratchet task new TITLE`."
_WAITS_SHOWN = 3


def lines(columns: list[Column]) -> list[str]:
    found = []
    for column in columns:
        if column.total:
            found += [heading(column), *(f"  {line}" for line in card_lines(column))]
    return found or [EMPTY]


def heading(column: Column) -> str:
    return f"{column.status} ({column.total:,})"


def card_lines(column: Column) -> list[str]:
    found = [
        " · ".join(filter(None, (task_text.row(card.task), holder(card), waiting(card))))
        for card in column.cards
    ]
    if rest := column.total - len(column.cards):
        found.append(f"and {rest:,} more: `ratchet task list --status {column.status}`")
    return found


def holder(card: Card, width: int | None = None) -> str:
    if card.task.status not in HELD or not card.task.session:
        return ""
    name = one_line(card.task.session, width)
    return f"{name} ({card.holder_state})" if card.holder_state else name


def waiting(card: Card) -> str:
    more = ", …" * (len(card.waits_for) > _WAITS_SHOWN)
    return f"after {', '.join(card.waits_for[:_WAITS_SHOWN])}{more}" if card.waits_for else ""
