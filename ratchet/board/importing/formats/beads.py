"""Beads: `.beads/issues.jsonl`, or the output of `bd export`."""

import re
from typing import Any

from msgspec import Struct

from ratchet import clock
from ratchet.board.importing import boxes, fields
from ratchet.board.importing.model import SourceFile, SourceTask, Stage, Tracker, located
from ratchet.config import loader

_COUNTED_ID = re.compile(r".*-[\d.]+")
_PARENT = "parent-child"
_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
# Beads keeps its agents' mail and its own records among the issues.
_NOT_WORK = ("message", "event", "agent", "role", "rig")
_BOOKKEEPING = (
    "_type", "content_hash", "updated_at", "closed_by_session", "source_repo", "source_repo_path",
    "compaction_level", "compacted_at", "compacted_at_commit", "original_size", "dependency_count",
    "dependent_count", "dependents", "comment_count", "last_activity", "lease_expires_at",
    "heartbeat_at",
)  # fmt: skip


class _Dependency(Struct):
    """A link. An export has the first two fields, and `bd show --json` has the last two."""

    depends_on_id: str | None = None
    type: str | None = None
    id: str | int | None = None
    dependency_type: str | None = None


class _BeadComment(Struct):
    text: str | None = None
    body: str | None = None
    author: str | None = None
    created_at: str | None = None


class _Bead(Struct):
    id: str
    title: str
    description: str | None = None
    design: str | None = None
    notes: str | None = None
    acceptance_criteria: str | list[str] | None = None
    status: str | None = None
    priority: int | float | str | None = None
    issue_type: str | None = None
    created_at: str | None = None
    defer_until: str | None = None
    parent: str | None = None
    labels: list[str] | None = None
    dependencies: list[_Dependency] | None = None
    comments: list[_BeadComment] | None = None


_NOT_DETAILS = frozenset([*_Bead.__struct_fields__, *_BOOKKEEPING]) - {"created_at", "defer_until"}


def read(file: SourceFile) -> Tracker:
    """Read the newest version of each issue, and warn of the lines that are left out."""
    latest: dict[str, tuple[str, dict[str, Any]]] = {}
    left_out: dict[str, list[str]] = {}
    for where, record in fields.json_records(file):
        # Most fields of a full export are empty, and checking them would take most of the time.
        record = {name: value for name, value in record.items() if value not in (None, "")}
        if record.get("_type", "issue") != "issue" or not record.keys() & {"id", "title"}:
            place = where.rpartition(", ")[2]
            left_out.setdefault("Lines that are not tasks were left out", []).append(place)
            continue
        # A merge can leave two versions of an issue in the file.
        key = str(record.get("id", where))
        if key in latest:
            left_out.setdefault("Older lines for the same id were left out", []).append(key)
            if str(record.get("updated_at", "")) < str(latest[key][1].get("updated_at", "")):
                continue
        latest[key] = where, record

    tracker = Tracker()
    for key, (where, record) in latest.items():
        reason = _reason_to_leave_out(record)
        if reason:
            left_out.setdefault(reason, []).append(key)
            continue
        with located(where):
            tracker.tasks.append(_task(record, where, tracker.warnings))
    for reason, names in left_out.items():
        tracker.warnings += fields.warning_about(reason, names)
    return tracker


def _reason_to_leave_out(record: dict[str, Any]) -> str | None:
    if record.get("status") == "tombstone":
        return "Deleted issues were left out"
    is_temporary = record.get("ephemeral") or record.get("wisp")
    if record.get("issue_type") in _NOT_WORK or record.get("is_template") or is_temporary:
        return "Messages, templates and other records that are not work were left out"
    return None


def _task(record: dict[str, Any], where: str, warnings: list[str]) -> SourceTask:
    bead = loader.convert(record, _Bead)
    task = SourceTask(
        id=bead.id,
        title=fields.title(bead.title),
        where=where,
        stage=fields.stage_of(bead.status or ""),
        status=bead.status or "",
        priority=fields.priority(bead.priority, bead.id, warnings),
        tags=fields.tags(bead.labels or ()),
        parent=bead.parent,
    )
    if task.stage is Stage.OPEN and (bead.defer_until or "")[:10] > clock.stamp()[:10]:
        task.stage = Stage.LATER
    # A hashed id is as good as unique, whatever becomes of the title. A counted one is not.
    if not _COUNTED_ID.fullmatch(bead.id):
        task.signature = (bead.created_at or "")[:10]
    if bead.issue_type not in (None, "task"):
        task.tags += fields.tags([bead.issue_type or ""])
    for each in bead.comments or ():
        words = each.text or each.body or ""
        if words.strip():
            task.comments.append(fields.comment(words, each.author, each.created_at))
    other_links = _add_links(task, bead.dependencies or [])

    criteria = bead.acceptance_criteria or ""
    if isinstance(criteria, list):
        criteria = "\n".join(f"- {fields.title(each)}" for each in criteria)
    task.checklist, rest = boxes.criteria(criteria)
    sections = {"Design": bead.design, "Acceptance criteria": rest, "Notes": bead.notes}
    details = fields.details(record | other_links, without=_NOT_DETAILS)
    task.body = fields.body(bead.description, sections, details)
    return task


def _add_links(task: SourceTask, dependencies: list[_Dependency]) -> dict[str, list[str]]:
    """Set the task's parent and order. Returns the links that the board has no place for."""
    others: dict[str, list[str]] = {}
    for link in dependencies:
        other = link.depends_on_id or link.id
        if not isinstance(other, str):
            raise loader.wrong("dependencies", "a list of links that each have a `depends_on_id`")
        kind = (link.type or link.dependency_type or "blocks").strip().lower().replace("_", "-")
        if kind in _BLOCKING:
            task.after.append(other)
        elif kind == _PARENT and task.parent in (None, other):
            task.parent = other
        else:
            others.setdefault(kind, []).append(other)
    return others
