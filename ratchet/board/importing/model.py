"""The shape that every format is read into."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from ratchet.board.tasks import DEFAULT_PRIORITY
from ratchet.config.loader import Invalid
from ratchet.errors import RatchetError
from ratchet.files.text import one_line


class Stage(Enum):
    """How far a task had come in its tracker."""

    LATER = "later"
    OPEN = "open"
    STARTED = "started"
    BLOCKED = "blocked"
    UNKNOWN = "unknown"
    DONE = "done"
    CANCELLED = "cancelled"

    @property
    def status(self) -> str:
        """Return the status on the board. Work in progress needs a holder, so it is ready."""
        if self in (Stage.OPEN, Stage.STARTED):
            return "ready"
        if self in (Stage.DONE, Stage.CANCELLED):
            return str(self.value)
        return "backlog"


@dataclass
class SourceItem:
    text: str
    done: bool = False
    proof: str | None = None


@dataclass
class SourceTask:
    """A task as its tracker has it. `parent` and `after` hold the tracker's own ids."""

    id: str
    title: str
    where: str
    """The file and the line, for an error."""
    body: str = ""
    stage: Stage = Stage.LATER
    status: str = ""
    """The tracker's own word for the stage."""
    priority: int = DEFAULT_PRIORITY
    tags: list[str] = field(default_factory=list)
    checklist: list[SourceItem] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    parent: str | None = None
    after: list[str] = field(default_factory=list)
    signature: str | None = None
    """What tells this task from another tracker's task of the same id. By default, its title."""

    @property
    def name(self) -> str:
        """Return what a warning calls the task."""
        return one_line(self.id or self.title, 60)


@dataclass
class Tracker:
    """The tasks of one file or folder, and what reading them had to leave out."""

    tasks: list[SourceTask] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    address: str = ""
    """The tracker's own name for itself, if it has one, such as a GitHub repo's address."""


@dataclass
class SourceFile:
    """What was given to import. Standard input has no path, and a folder has no text."""

    name: str
    path: Path | None
    text: str = ""


class BadImport(RatchetError):
    """A mistake at a named place in the input."""

    def __init__(self, where: str, problem: object) -> None:
        super().__init__(f"Nothing was imported. {one_line(where)}: {problem}")


@contextmanager
def located(where: str) -> Iterator[None]:
    """Give any mistake in the block this place."""
    try:
        yield
    except BadImport:
        raise
    except (RatchetError, Invalid) as error:
        raise BadImport(where, error) from None
