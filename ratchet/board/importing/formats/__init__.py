"""The formats that tasks can be imported from. Each module reads one into a `Tracker`."""

from collections.abc import Callable
from typing import NamedTuple

from ratchet.board.importing.formats import (
    backlog_md,
    beads,
    checklists,
    github,
    json_lines,
    task_list,
    taskmaster,
)
from ratchet.board.importing.model import SourceFile, Tracker

JSON_LINES = "jsonl"


class TaskFormat(NamedTuple):
    read: Callable[[SourceFile], Tracker]
    is_export: bool = False
    """Whether a file may hold just some of a tracker's tasks, as the result of a query does."""
    has_ids: bool = True
    """Whether the tracker gives ids. If not, its reader makes them from the titles."""


FORMATS = {
    "beads": TaskFormat(beads.read, is_export=True),
    "backlog-md": TaskFormat(backlog_md.read),
    "taskmaster": TaskFormat(taskmaster.read),
    "markdown": TaskFormat(checklists.read, has_ids=False),
    "github": TaskFormat(github.read, is_export=True),
    "ratchet": TaskFormat(task_list.read, is_export=True),
    JSON_LINES: TaskFormat(json_lines.read),
}
