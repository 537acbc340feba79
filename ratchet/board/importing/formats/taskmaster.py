"""Task Master's `tasks.json`: a list of tasks under each tag or, in old files, just one list."""

from typing import Any

from msgspec import Struct

from ratchet.board.importing import boxes, fields
from ratchet.board.importing.json_objects import JsonDocument
from ratchet.board.importing.model import BadImport, SourceFile, SourceTask, Stage, Tracker, located
from ratchet.config import loader

_DEFAULT_TAG = "master"
_BOOKKEEPING = ("subtasks", "parentTaskId", "parentId", "updatedAt", "previousStatus")

_Id = int | float | str


class _TaskRecord(Struct, rename="camel"):
    id: _Id | None = None
    title: str | None = None
    description: str | None = None
    status: str | None = None
    priority: str | int | None = None
    dependencies: list[_Id | None] | None = None
    # A model writes these files, and it gives these fields any shape.
    details: Any = None
    test_strategy: Any = None
    acceptance_criteria: Any = None
    tags: Any = None
    labels: Any = None


_NOT_DETAILS = frozenset([*_TaskRecord.__struct_encode_fields__, *_BOOKKEEPING])


def task_lists(document: object) -> dict[str, list[Any]]:
    """Return the tasks under each tag. It is empty for a document of another format."""
    if not isinstance(document, dict):
        return {}
    found = {}
    for tag, value in document.items():
        if isinstance(value, dict) and isinstance(value.get("tasks"), list):
            found[tag] = value["tasks"]
    # Task Master itself moves an old file's tasks under its default tag.
    if isinstance(document.get("tasks"), list):
        found[_DEFAULT_TAG] = [*found.get(_DEFAULT_TAG, ()), *document["tasks"]]
    return found


def read(file: SourceFile) -> Tracker:
    """Read the tasks under every tag, and warn of keys that are repeated or left out."""
    with located(file.name):
        document = JsonDocument(file.name, file.text)
    lists = task_lists(document.value)
    if not lists:
        raise BadImport(file.name, "it has no list of `tasks`. Give Task Master's tasks.json.")
    tracker = Tracker()
    for tag, records in lists.items():
        for n, record in enumerate(records, 1):
            label = f"task {n} of {tag}"
            with located(document.place_of(record, label)):
                _add(tracker, document, tag, record, label, position=n, parent=None)
    tracker.warnings += fields.warning_about(
        "Keys that are set twice have their last value", document.repeated_keys
    )
    others = [key for key in document.value if key not in (*lists, "tasks", "meta", "metadata")]
    tracker.warnings += fields.warning_about(
        "Keys that hold no list of tasks were left out", others
    )
    return tracker


def _add(
    tracker: Tracker,
    document: JsonDocument,
    tag: str,
    record: Any,
    label: str,
    *,
    position: int,
    parent: SourceTask | None,
) -> SourceTask:
    """Add a task, and then its subtasks. `label` is such as `task 3 of master`."""
    where = document.place_of(record, label)
    if parent and isinstance(record, str):
        record = {"title": record}
    subtasks: object = []
    if isinstance(record, dict):
        subtasks = record.get("subtasks") or []
        record = {name: value for name, value in record.items() if name != "subtasks"}
    if not isinstance(subtasks, list):
        raise loader.wrong("subtasks", "a list")
    entry = loader.convert(record, _TaskRecord)
    prefix = ""
    if tag != _DEFAULT_TAG:
        prefix = f"{tag}/"
    own = str(position)
    if entry.id is not None:
        own = str(entry.id).strip()
    task_id = prefix + own
    if parent:
        task_id = f"{parent.id}.{own.rpartition('.')[2]}"

    task = _task(entry, record, task_id, where, tracker.warnings)
    task.after = [prefix + str(each).strip() for each in entry.dependencies or () if each]
    if prefix:
        task.tags.append(tag)
    if parent:
        _inherit(task, entry, parent)
    tracker.tasks.append(task)

    children = []
    for n, each in enumerate(subtasks, 1):
        child_label = f"{label}, subtask {n}"
        with located(document.place_of(each, child_label)):
            child = _add(tracker, document, tag, each, child_label, position=n, parent=task)
        children.append(child)
    _point_at_siblings(children, prefix)
    return task


def _task(
    entry: _TaskRecord, record: dict[str, Any], task_id: str, where: str, warnings: list[str]
) -> SourceTask:
    title = fields.title(entry.title or entry.description or "")
    if not title:
        raise loader.wrong("title", "some text")
    checklist, rest = boxes.criteria(_as_text(entry.acceptance_criteria))
    sections = {
        "Details": _as_text(entry.details),
        "Test strategy": _as_text(entry.test_strategy),
        "Acceptance criteria": rest,
    }
    return SourceTask(
        id=task_id,
        title=title,
        where=where,
        body=fields.body(entry.description, sections, fields.details(record, without=_NOT_DETAILS)),
        stage=fields.stage_of(entry.status or ""),
        status=entry.status or "",
        priority=fields.priority(entry.priority, task_id, warnings),
        tags=fields.tags([*_as_list(entry.tags), *_as_list(entry.labels)]),
        checklist=checklist,
    )


def _inherit(task: SourceTask, entry: _TaskRecord, parent: SourceTask) -> None:
    """Give a subtask what Task Master keeps only on its parent."""
    task.parent = parent.id
    if entry.priority is None:
        task.priority = parent.priority
    # Nobody is meant to take up an open subtask of a task that is closed or put off.
    if task.stage is Stage.OPEN and parent.stage.status != "ready":
        task.stage = Stage.LATER


def _point_at_siblings(children: list[SourceTask], prefix: str) -> None:
    """Among subtasks, a plain number names a sibling if there is one, and otherwise a task."""
    siblings = {prefix + child.id.rpartition(".")[2]: child.id for child in children}
    for child in children:
        for n, earlier in enumerate(child.after):
            if siblings.get(earlier, child.id) != child.id:
                child.after[n] = siblings[earlier]


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(f"- {fields.title(_as_text(each))}" for each in value)
    if isinstance(value, dict):
        return fields.details(value)
    return str(value or "")


def _as_list(value: object) -> list[str]:
    if isinstance(value, list):
        return [str(each) for each in value]
    if value:
        return [str(value)]
    return []
