"""What a checkpoint is: a reason, and each path that differs from the checkpoint before it.

A path's state is a short string. A saved file or link is its `st_mode` in octal and the id of its
bytes, as in `100600 9dae…`, and a folder is its mode alone. The other states are named below.
"""

import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

ABSENT = ""
# Something may be there, and nothing is known of it or of what it holds.
UNCOVERED = "?"
# Starts the state of a file over the size limit. What follows differs whenever the file does.
TOO_LARGE = "?large "

CALL = "call"
PROMPT = "prompt"
SESSION_START = "session start"
MANUAL = "manual"
BEFORE_CALL = "before call"
BETWEEN_CALLS = "between calls"
BEFORE_UNDO = "before undo"
UNDO = "undo"


class Damaged(Exception):
    """A store's files are not as they were written."""


class Reason:
    """Why a checkpoint is saved. Only the changes of a `CALL`, saved after it, are a step."""

    __slots__ = ("kind", "session", "summary")

    def __init__(self, kind: str, session: str = "", summary: str = "") -> None:
        self.kind = kind
        self.session = session
        self.summary = summary


class Checkpoint:
    """One line of a tree's log."""

    def __init__(self, record: "dict[str, Any]") -> None:
        self.record = record
        self.id: int = record["id"]
        self.time: float = record["time"]
        self.kind: str = record["kind"]
        self.session: str = record["session"]
        self.summary: str = record["summary"]
        self.head: str | None = record["head"]
        # Each path's state before and after.
        self.changes: dict[str, list[str]] = record["changes"]
        # The paths that were looked at, if not the whole tree.
        self.only: list[str] | None = record.get("only")
        # An undo records the steps that it took back or where it returned to, and its `--path`s.
        self.undid: list[int] = record.get("undid", [])
        self.returned_to: int | None = record.get("returned_to")
        self.paths: list[str] = record.get("paths", [])


def is_covered(state: str) -> bool:
    """Return whether the state is known well enough to be restored."""
    return not state.startswith(UNCOVERED)


def mode_of(state: str) -> int:
    """Return a state's `st_mode`, or 0 if it has none."""
    if state == ABSENT or not is_covered(state):
        return 0
    return int(state.partition(" ")[0], 8)


def is_folder(state: str) -> bool:
    return stat.S_ISDIR(mode_of(state))


def object_of(state: str) -> str:
    """Return the id of a state's bytes, or nothing if it has none."""
    if not is_covered(state):
        return ""
    return state.partition(" ")[2]


def state_in(states: "Mapping[str, str]", path: str) -> str:
    """Return a path's state. One that is not listed is absent, unless its folder is uncovered."""
    if path in states:
        return states[path]
    if any(states.get(folder) == UNCOVERED for folder in parents(path)):
        return UNCOVERED
    return ABSENT


def parents(path: str) -> "Iterator[str]":
    """Yield the folders around a path in the tree, the nearest first."""
    while "/" in path:
        path = path.rpartition("/")[0]
        yield path


def is_within(path: str, tops: "Iterable[str]") -> bool:
    """Return whether a path is one of `tops` or lies under one. The root is the empty path."""
    return any(not top or path == top or path.startswith(top + "/") for top in tops)
