"""Another board's tasks, as `ratchet task list --json` prints them."""

from typing import Any

from msgspec import Struct

from ratchet.board.importing import fields
from ratchet.board.importing.model import SourceFile, SourceItem, SourceTask, Tracker, located
from ratchet.board.tasks import DEFAULT_PRIORITY
from ratchet.config import loader


class _ListedItem(Struct):
    text: str
    done: bool = False
    proof: str | None = None


class _LastHandoff(Struct):
    text: str
    at: str | None = None


class _ListedTask(Struct):
    id: str
    title: str
    body: str = ""
    status: str = "backlog"
    priority: int = DEFAULT_PRIORITY
    tags: list[str] = []
    parent: str | None = None
    after: list[str] = []
    checklist: list[_ListedItem] = []
    handoff: _LastHandoff | None = None
    budget: float | None = None


def read(file: SourceFile) -> Tracker:
    tracker = Tracker()
    for where, record in fields.json_records(file):
        with located(where):
            tracker.tasks.append(_task(record, where, tracker.warnings))
    return tracker


def _task(record: dict[str, Any], where: str, warnings: list[str]) -> SourceTask:
    listed = loader.convert(record, _ListedTask)
    task = SourceTask(
        id=listed.id,
        title=listed.title,
        where=where,
        body=listed.body,
        stage=fields.stage_of(listed.status),
        status=listed.status,
        priority=listed.priority,
        tags=listed.tags,
        checklist=[SourceItem(item.text, item.done, item.proof) for item in listed.checklist],
        parent=listed.parent,
        after=listed.after,
    )
    if listed.handoff:
        task.comments.append(fields.comment(listed.handoff.text, "Handoff", listed.handoff.at))
    if listed.budget:
        warnings.append(
            f"{task.name} had a budget of ${listed.budget:g}. Set it with `task edit --budget`."
        )
    return task
