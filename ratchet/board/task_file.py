"""Reading tasks from JSON Lines."""

import re
from typing import Literal

from msgspec import Struct

from ratchet.board.tasks import DEFAULT_PRIORITY, Draft
from ratchet.config import formats, loader
from ratchet.errors import RatchetError


class _Line(Struct, forbid_unknown_fields=True):
    """One task. A null stands for a field that was left out."""

    title: str
    body: str | None = None
    priority: int | None = None
    tags: list[str] | None = None
    checklist: list[str] | None = None
    status: Literal["backlog", "ready"] | None = None


def drafts(text: str, source: str) -> list[Draft]:
    """Return a draft for each line that is not blank. The first bad line refuses them all."""
    if re.match(r"\s*\[\s*\{", text):
        raise RatchetError(
            f"Nothing was imported. {source} is one JSON list. "
            "Write one object a line, as `jq -c '.[]'` does."
        )
    found = []
    # Not splitlines, which also splits at separators that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                found.append(_draft(line))
        except (RatchetError, loader.Invalid) as error:
            raise RatchetError(f"Nothing was imported. {source}, line {number}: {error}") from None
    if not found:
        raise RatchetError(f'{source} holds no tasks. Write one a line, as {{"title": "…"}}.')
    return found


def _draft(line: str) -> Draft:
    # Files that were joined end to end have a byte order mark in the middle.
    fields = formats.parse_json(line.lstrip("\ufeff"))
    if isinstance(fields, dict):
        fields = {name: _as_meant(name, value) for name, value in fields.items()}
    task = loader.convert(fields, _Line)
    return Draft(
        task.title,
        body=task.body or "",
        checklist=task.checklist or (),
        priority=DEFAULT_PRIORITY if task.priority is None else task.priority,
        tags=task.tags or (),
        ready=task.status == "ready",
    )


def _as_meant(name: str, value: object) -> object:
    """Undo what a spreadsheet or a data frame does to a status or a priority."""
    if name == "status" and isinstance(value, str):
        return value.strip().lower()
    if name == "priority" and isinstance(value, float) and value.is_integer():
        return int(value)
    return value
