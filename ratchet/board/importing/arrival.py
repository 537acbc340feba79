"""Adds a tracker's new tasks to the board. Either all of them are added, or none is."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from ratchet import store
from ratchet.board import inputs, proofs
from ratchet.board.caller import Caller
from ratchet.board.importing import detection, fields, origins
from ratchet.board.importing.formats import FORMATS, JSON_LINES
from ratchet.board.importing.links import Arrival, Linker
from ratchet.board.importing.model import BadImport, SourceTask, Stage, Tracker, located
from ratchet.board.tasks import Draft
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.hosts.environment import quoted
from ratchet.store import sources, tasks
from ratchet.store.catalogue.board import ChecklistItem, Created
from ratchet.store.tasks import Task

_STAGE_WARNINGS = {
    Stage.STARTED: "Tasks that were in progress are ready, because nobody holds them here",
    Stage.BLOCKED: "Tasks that were blocked are in the backlog",
    Stage.UNKNOWN: "Tasks with a status that ratchet does not know are in the backlog",
}


@dataclass
class ImportResult:
    """`skipped` counts the tasks that an earlier import brought."""

    format: str
    created: list[Task] = field(default_factory=list)
    skipped: int = 0
    warnings: list[str] = field(default_factory=list)

    def as_json(self) -> object:
        if self.format == JSON_LINES:
            return [task.as_json() for task in self.created]
        return {
            "format": self.format,
            "created": len(self.created),
            "skipped": self.skipped,
            "warnings": self.warnings,
        }


class _DryRun(Exception):
    """Raised inside the transaction, to undo it."""


def import_path(
    caller: Caller, path: str, format_name: str | None, *, dry_run: bool
) -> ImportResult:
    """Import a file or a folder. A dry run does all the same work, and then undoes it."""
    opened = detection.open_path(path, format_name)
    trackers = []
    for file in opened.files:
        tracker = FORMATS[opened.format].read(file)
        _require_allowed_proofs(caller, tracker)
        trackers.append((tracker, tracker.address or origins.place_of(caller, file.path)))

    result = ImportResult(opened.format, warnings=opened.notices)
    try:
        with store.writing() as db:
            arrived = []
            for tracker, place in trackers:
                arrived += _add_tracker(db, caller, tracker, place, result)
            command = _command(path, format_name)
            result.warnings += _owner_warnings(caller, arrived, command, dry_run=dry_run)
            if dry_run:
                raise _DryRun
    except _DryRun:
        pass
    result.warnings = [text.one_line(warning) for warning in result.warnings]
    return result


def _require_allowed_proofs(caller: Caller, tracker: Tracker) -> None:
    places = {item.proof: task.where for task in tracker.tasks for item in task.checklist}
    for command, where in places.items():
        if command is not None:
            with located(where):
                proofs.require_allowed(caller, inputs.text(command, "proof"), caller.checkout.root)


def _add_tracker(
    db: store.Db, caller: Caller, tracker: Tracker, place: str, result: ImportResult
) -> list[SourceTask]:
    """Add a tracker's new tasks to the board and to the result, and return them."""
    kind = FORMATS[result.format]
    rows = sources.in_format(db, caller.repo, result.format)
    rows = origins.earlier_rows(caller, tracker, place, kind, rows)
    matched = origins.match(tracker.tasks, rows, kind)
    if result.format == "ratchet":
        matched = origins.own_tasks(db, caller, tracker.tasks) | matched
    first = tasks.number(tasks.next_id(db))

    arrivals: list[Arrival] = []
    numbers: dict[str, int] = {}
    for position, task in enumerate(tracker.tasks):
        number = matched.get(position)
        if number is None:
            number = first + len(arrivals)
            arrivals.append(Arrival(task, number))
        numbers.setdefault(task.id, number)
    numbers = {row.id: row.task for row in rows} | numbers

    result.warnings += tracker.warnings
    result.warnings += _untick_proofs(arrivals)
    result.warnings += _stage_warnings(arrivals)
    if kind.has_ids:
        result.warnings += _repeat_warnings(tracker)
    on_board = partial(_on_board, db, caller, numbers, result.format)
    result.warnings += Linker(arrivals, numbers, on_board).link()
    result.warnings += _early_subtask_warnings(arrivals)
    result.warnings += _change_warnings(db, tracker, matched, numbers, first)

    origin = first
    if rows:
        origin = rows[0].origin
    for arrival in arrivals:
        with located(arrival.source.where):
            _create(db, caller, arrival, result.format, origin, place)
    result.created += tasks.numbered(db, [arrival.number for arrival in arrivals])
    result.skipped += len(matched)
    return [arrival.source for arrival in arrivals]


def _on_board(
    db: store.Db, caller: Caller, numbers: dict[str, int], format_name: str, link: str
) -> Task | None:
    """Return the earlier task that a link names. In JSON Lines that may be any on the board."""
    if link in numbers:
        return tasks.get(db, tasks.label(numbers[link]))
    if format_name != JSON_LINES:
        return None
    try:
        return caller.task(db, link)
    except RatchetError:
        return None


def _create(
    db: store.Db, caller: Caller, arrival: Arrival, format_name: str, origin: int, place: str
) -> None:
    task = arrival.source
    draft = Draft(
        task.title,
        body=task.body,
        checklist=[item.text for item in task.checklist],
        priority=task.priority,
        tags=task.tags,
    )
    checklist: list[ChecklistItem] = draft.checklist
    for stored, item in zip(checklist, task.checklist, strict=True):
        stored["proof"] = item.proof
        if item.done:
            stored["done"] = True
    parent = None
    if arrival.parent:
        parent = tasks.label(arrival.parent)
    data: Created = {
        "after": [tasks.label(number) for number in sorted(arrival.after)],
        "body": draft.body,
        "checklist": checklist,
        "parent": parent,
        "priority": draft.priority,
        "status": task.stage.status,
        "tags": draft.tags,
        "title": draft.title,
    }
    if format_name != JSON_LINES:
        data["source"] = {
            "format": format_name,
            "origin": origin,
            "place": place,
            "id": inputs.text(task.id, "id"),
            "fingerprint": origins.fingerprint(task),
            "status": task.status,
        }
    task_id = tasks.label(arrival.number)
    caller.append(db, "task.created", caller.repo, task_id, data)
    for comment in task.comments:
        caller.append(db, "note", caller.repo, task_id, {"text": inputs.text(comment, "comment")})


def _command(path: str, format_name: str | None) -> str:
    """Return the command that repeats an import."""
    command = f"ratchet task import {quoted(path)}"
    if format_name:
        command += f" --from {format_name}"
    return command


def _owner_warnings(
    caller: Caller, arrived: list[SourceTask], command: str, *, dry_run: bool
) -> list[str]:
    """Refuse an agent any finished work. Its dry run goes on, and only warns."""
    finished = [task for task in arrived if _claims_work(task)]
    if caller.is_owner or not finished:
        return []
    problem = (
        f"Only the owner may import a done task or a ticked item ({len(finished):,} of the "
        f"{len(arrived):,} new tasks), and an agent has just asked for this command. The owner can "
        f"now run `{text.one_line(command)}` in their own terminal."
    )
    if dry_run:
        return [problem]
    raise BadImport(finished[0].where, problem)


def _claims_work(task: SourceTask) -> bool:
    return task.stage is Stage.DONE or any(item.done for item in task.checklist)


def _untick_proofs(arrivals: list[Arrival]) -> list[str]:
    """Untick an open task's items that have a proof, which only a run here may tick."""
    names = []
    for task in (arrival.source for arrival in arrivals):
        proved = [item for item in task.checklist if item.done and item.proof]
        if proved and task.stage.status not in tasks.FINISHED:
            names.append(task.name)
            for item in proved:
                item.done = False
    return fields.warning_about(
        "Items with a proof are unticked until it passes here, in these", names
    )


def _stage_warnings(arrivals: list[Arrival]) -> list[str]:
    warnings = []
    for stage, what in _STAGE_WARNINGS.items():
        found = [arrival.source for arrival in arrivals if arrival.source.stage is stage]
        warnings += fields.warning_about(
            what, [f"{task.name} ({task.status[:40]})" for task in found]
        )
    return warnings


def _early_subtask_warnings(arrivals: list[Arrival]) -> list[str]:
    """Name the subtasks that an agent could take too early. Elsewhere they wait with the parent."""
    unfinished = {each.number for each in arrivals if each.source.stage is not Stage.DONE}
    waiting = {each.number for each in arrivals if unfinished.intersection(each.after)}
    # An epic often waits for its own subtasks, which must not wait for it in turn.
    parents = {each.number: each.parent for each in arrivals}
    held_up = set()
    for arrival in arrivals:
        if any(parents[n] != arrival.number for n in unfinished.intersection(arrival.after)):
            held_up.add(arrival.number)
    names = []
    for arrival in arrivals:
        is_free = arrival.source.stage.status == "ready" and arrival.number not in waiting
        if is_free and arrival.parent in held_up:
            names.append(arrival.source.name)
    what = "Subtasks can be started at once, although their parent waits for another task"
    return fields.warning_about(what, names)


def _repeat_warnings(tracker: Tracker) -> list[str]:
    counts = Counter(task.id for task in tracker.tasks if task.id)
    repeated = [task_id for task_id, count in counts.items() if count > 1]
    return fields.warning_about(
        "Several tasks have the same id, and links go to the first", repeated
    )


def _change_warnings(
    db: store.Db, tracker: Tracker, matched: dict[int, int], numbers: dict[str, int], first_new: int
) -> list[str]:
    """Name the skipped tasks that have gained something in their tracker."""
    stored = {task.number: task for task in tasks.numbered(db, list(matched.values()))}
    changed = []
    for position, number in sorted(matched.items()):
        there = tracker.tasks[position]
        here = stored[number]
        links = [link for link in (*there.after, there.parent) if link]
        has_new_link = any(numbers.get(link, 0) >= first_new for link in links)
        if here.status not in tasks.FINISHED and (has_new_link or _source_has_changed(there, here)):
            changed.append(here.id)
    what = "Tasks that were imported before differ from their source, and were left as they are"
    return fields.warning_about(what, changed)


def _source_has_changed(there: SourceTask, here: Task) -> bool:
    if there.stage.status in tasks.FINISHED:
        return True
    if (there.title.strip(), there.body) != (here.title, here.body):
        return True
    items = {item.text: item for item in here.checklist}
    for item in there.checklist:
        stored = items.get(item.text.strip())
        if stored is None or (item.done and not stored.done and not stored.proof):
            return True
    return False
