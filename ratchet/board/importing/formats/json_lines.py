"""Ratchet's own JSON Lines, written by hand or by a script. It is strict about its keys."""

import re
from typing import Literal

from msgspec import Struct

from ratchet.board.importing import fields
from ratchet.board.importing.model import (
    BadImport,
    SourceFile,
    SourceItem,
    SourceTask,
    Stage,
    Tracker,
    located,
)
from ratchet.config import loader
from ratchet.errors import RatchetError


class _ItemFields(Struct, forbid_unknown_fields=True):
    text: str
    proof: str | None = None
    done: bool | None = None


class _TaskLine(Struct, forbid_unknown_fields=True):
    """One task. A null stands for a field that was left out."""

    title: str
    body: str | None = None
    priority: int | None = None
    tags: list[str] | None = None
    checklist: list[str | _ItemFields] | None = None
    status: Literal["backlog", "ready"] | None = None
    id: str | int | None = None
    parent: str | int | None = None
    after: list[str | int] | None = None


def read(file: SourceFile) -> Tracker:
    """Return a task for each line that is not blank. The first bad line refuses them all."""
    if re.match(r"\s*\[\s*\{", file.text):
        raise RatchetError(
            f"Nothing was imported. {file.name} is one JSON list. Write one object a line, "
            "as `jq -c '.[]'` does, or name its format with --from."
        )
    found = []
    ids = set()
    for where, value in fields.json_lines(file):
        with located(where):
            task = _task(value, where)
        if task.id and task.id in ids:
            raise BadImport(where, f"an earlier line has the id {task.name}. Change one of them.")
        ids.add(task.id)
        found.append(task)
    if not found:
        raise RatchetError(f'{file.name} holds no tasks. Write one a line, as {{"title": "…"}}.')
    return Tracker(found)


def _task(record: object, where: str) -> SourceTask:
    if isinstance(record, dict):
        record = {name: _as_meant(name, value) for name, value in record.items()}
    line = loader.convert(record, _TaskLine)
    task = SourceTask(
        id="",
        title=line.title,
        where=where,
        body=line.body or "",
        tags=line.tags or [],
        checklist=[_item(item) for item in line.checklist or ()],
        after=[str(earlier) for earlier in line.after or ()],
    )
    if line.id is not None:
        task.id = str(line.id)
    if line.status == "ready":
        task.stage = Stage.OPEN
    if line.priority is not None:
        task.priority = line.priority
    if line.parent is not None:
        task.parent = str(line.parent)
    return task


def _item(item: str | _ItemFields) -> SourceItem:
    if isinstance(item, str):
        return SourceItem(item)
    return SourceItem(item.text, bool(item.done), item.proof)


def _as_meant(name: str, value: object) -> object:
    """Undo what a spreadsheet or a data frame does to a status or a number."""
    if name == "status" and isinstance(value, str):
        return value.strip().lower()
    if name in ("priority", "id", "parent") and isinstance(value, float) and value.is_integer():
        return int(value)
    return value
