"""Reading tasks from JSON Lines."""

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
    task = loader.convert(formats.parse_json(line.lstrip("\ufeff")), _Line)
    return Draft(
        task.title,
        body=task.body or "",
        checklist=task.checklist or (),
        priority=DEFAULT_PRIORITY if task.priority is None else task.priority,
        tags=task.tags or (),
        ready=task.status == "ready",
    )
