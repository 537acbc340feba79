"""The board's cards as plain lines."""

from collections.abc import Mapping

from ratchet.board import names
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


def card_lines(column: Column, remarks: Mapping[str, str] | None = None) -> list[str]:
    """Return a line for each card. `remarks` has more to say of some tasks, by id."""
    found = []
    for card in column.cards:
        remark = (remarks or {}).get(card.task.id)
        parts = (task_text.row(card.task), holder(card), waiting(card), remark)
        found.append(" · ".join(filter(None, parts)))
    rest = column.total - len(column.cards)
    if rest:
        found.append(f"and {rest:,} more: `ratchet task list --status {column.status}`")
    return found


def holder(card: Card, width: int | None = None) -> str:
    if card.task.status not in HELD or not card.task.session:
        return ""
    name = one_line(names.short_name(card.task.session), width)
    if card.holder_is_waiting:
        return f"{name} (waiting)"
    if card.holder_state:
        return f"{name} ({card.holder_state})"
    return name


def waiting(card: Card) -> str:
    if not card.waits_for:
        return ""
    text = f"after {', '.join(card.waits_for[:_WAITS_SHOWN])}"
    if len(card.waits_for) > _WAITS_SHOWN:
        text += ", …"
    return text
