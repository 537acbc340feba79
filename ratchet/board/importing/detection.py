"""Opening what the user named, and telling which format it is."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from ratchet.board.importing import discovery
from ratchet.board.importing.formats import JSON_LINES, backlog_md, taskmaster
from ratchet.board.importing.model import SourceFile
from ratchet.errors import RatchetError
from ratchet.files import inputs, text

_BEADS_KEYS = {"issue_type", "created_at", "dependencies", "description", "acceptance_criteria"}
_BEADS_STATUSES = ("open", "closed", "in_progress", "blocked", "deferred", "tombstone")
_GITHUB_KEYS = {
    "number", "url", "state", "stateReason", "closed", "closedAt", "createdAt", "updatedAt",
    "labels", "assignees", "author", "comments", "milestone",
}  # fmt: skip
_FIRST_LINES = 50


class OpenedSource(NamedTuple):
    format: str
    files: list[SourceFile]
    notices: list[str]


def open_path(typed: str, format_name: str | None) -> OpenedSource:
    """Return the files that a path stands for. It may be `-`, a file, or a folder to look in."""
    notices: list[str] = []
    if typed == "-":
        file = _decoded(inputs.stdin_bytes(), inputs.STANDARD_INPUT, None, notices)
        return OpenedSource(format_name or format_of(file), [file], notices)
    if not Path(typed).is_dir():
        file = _decoded(inputs.read_bytes(typed), typed, Path(typed), notices)
        return OpenedSource(format_name or format_of(file), [file], notices)

    format_name, paths = _in_folder(Path(typed), format_name)
    if format_name == "backlog-md":
        return OpenedSource(format_name, [SourceFile(str(path), path) for path in paths], notices)
    files = [_decoded(inputs.read_bytes(path), str(path), path, notices) for path in paths]
    return OpenedSource(format_name, files, notices)


def _decoded(data: bytes, name: str, path: Path | None, notices: list[str]) -> SourceFile:
    source = inputs.as_text(data, name)
    if not text.is_utf8(data):
        encoding = text.encoding_of(data)
        if not encoding.startswith("utf"):
            notices.append(
                f"{name} was read as {encoding}. If a title looks wrong, save it as UTF-8."
            )
    # A pipe has a path too, as in `<(bd export)`, but not one that names its tracker.
    if path and not path.is_file():
        path = None
    return SourceFile(name, path, source)


def _in_folder(folder: Path, format_name: str | None) -> tuple[str, list[Path]]:
    found = discovery.in_folder(folder)
    if format_name:
        found = {name: paths for name, paths in found.items() if name == format_name}
    if not found and format_name == "backlog-md" and backlog_md.is_backlog(folder):
        return format_name, [folder]
    if not found:
        raise RatchetError(
            f"Found no {format_name or 'known'} tasks in the folder {text.one_line(str(folder))}. "
            "Name the file that holds them."
        )
    if len(found) > 1:
        raise RatchetError(
            f"The folder {text.one_line(str(folder))} has tasks in several formats: "
            f"{', '.join(found)}. Choose one with --from."
        )
    return found.popitem()


def format_of(file: SourceFile) -> str:
    """Return a file's format. What nothing else claims is JSON Lines, whose errors say more."""
    start = file.text.lstrip()
    suffix = file.path.suffix.lower() if file.path else ""
    if suffix in (".md", ".markdown"):
        return "markdown"
    if file.path and file.path.resolve().parent.name == ".beads":
        return "beads"
    if re.match(r"\[\s*[{\]]\s*(?:[\"}]|\Z)", start):
        return _of_list(start)
    if start.startswith("{"):
        return _of_objects(start)
    if re.search(r"^[\s>*+#\d.)-]{0,20}\[[ xX]\]", start, re.M):
        return "markdown"
    return JSON_LINES


def _of_list(source: str) -> str:
    """Judge by the first item alone, so that a mistake further on is reported by its reader."""
    first = _first_object(source[1:].lstrip())
    if first is None:
        return "github"  # An empty list, or a broken one. Any reader of lists would say the same.
    if "id" in first and first.keys() & {"progress", "checklist", "handoff"}:
        return "ratchet"
    if _is_bead(first):
        return "beads"
    if first.keys() & _GITHUB_KEYS:
        return "github"
    return JSON_LINES


def _of_objects(source: str) -> str:
    first = _first_object(source)
    if taskmaster.task_lists(first):
        return "taskmaster"
    if first is None and re.search(r'"tasks"\s*:\s*\[', source):
        return "taskmaster"
    lines = source.split("\n", _FIRST_LINES)[:_FIRST_LINES]
    for record in filter(None, map(_first_object, lines)):
        if _is_bead(record):
            return "beads"
        if "number" in record and record.keys() & {"state", "url", "labels"}:
            return "github"
    return JSON_LINES


def _is_bead(record: dict[str, Any]) -> bool:
    if "_type" in record:
        return True
    has_signs = bool(record.keys() & _BEADS_KEYS) or record.get("status") in _BEADS_STATUSES
    return isinstance(record.get("id"), str) and has_signs


def _first_object(source: str) -> dict[str, Any] | None:
    try:
        value, _ = json.JSONDecoder().raw_decode(source)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
