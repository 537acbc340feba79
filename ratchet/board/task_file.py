"""Reading tasks from JSON Lines."""

import json
from typing import Any

from ratchet.board.tasks import DEFAULT_PRIORITY, Draft
from ratchet.errors import RatchetError
from ratchet.files.text import one_line

_FIELDS = {
    "title": (str, "text"),
    "body": (str, "text"),
    "priority": (int, "a number from 1 to 4"),
    "tags": (list, "a list of texts"),
    "checklist": (list, "a list of texts"),
    "status": (str, '"backlog" or "ready"'),
}


def drafts(text: str, source: str) -> list[Draft]:
    """A draft for each line that is not blank. The first bad line refuses them all."""
    found = []
    # Not splitlines, which also splits at separators that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                found.append(_draft(_fields(line)))
        except RatchetError as error:
            raise RatchetError(f"Nothing was imported. {source}, line {number}: {error}") from None
    if not found:
        raise RatchetError(f'{source} holds no tasks. Write one a line, as {{"title": "…"}}.')
    return found


def _fields(line: str) -> dict[str, Any]:
    try:
        # Files that were joined end to end have a byte order mark in the middle.
        fields = json.loads(line.lstrip("\ufeff"), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        where = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise RatchetError(f"It is not valid JSON{where}. Write one object a line.") from None
    if not isinstance(fields, dict):
        raise RatchetError('It is not a JSON object. Write one a line, as {"title": "…"}.')
    for name in fields:
        if name not in _FIELDS:
            raise RatchetError(f"{one_line(name, 40)!r} is no field. Use {', '.join(_FIELDS)}.")
    return {name: value for name, value in fields.items() if value is not None}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise RatchetError("It gives a field twice. Keep one.")
    return fields


def _draft(fields: dict[str, Any]) -> Draft:
    for name, value in fields.items():
        kind, wanted = _FIELDS[name]
        if (
            type(value) is not kind
            or (isinstance(value, list) and not all(isinstance(each, str) for each in value))
            or (name == "status" and value not in ("backlog", "ready"))
        ):
            raise RatchetError(f'"{name}" is wrong. Make it {wanted}.')
    if "title" not in fields:
        raise RatchetError('It has no "title". Give it one.')
    return Draft(
        fields["title"],
        body=fields.get("body", ""),
        checklist=fields.get("checklist", ()),
        priority=fields.get("priority", DEFAULT_PRIORITY),
        tags=fields.get("tags", ()),
        ready=fields.get("status") == "ready",
    )
