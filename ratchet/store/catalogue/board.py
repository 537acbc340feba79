"""The events of a task. A class's docstring goes into the table in docs/database.md."""

from typing import NotRequired, TypedDict

from ratchet.store.catalogue.declare import kind


class ChecklistItem(TypedDict):
    text: str
    proof: str | None
    done: NotRequired[bool]


class CommandRun(TypedDict):
    """One run of a command. `content` is the hash of the files that it ran on."""

    command: str
    exit_code: int
    timed_out: bool
    tail: str
    content: str
    seconds: float


class ImportSource(TypedDict):
    """Where an imported task came from, with the `id` and the `status` that it had there.

    Tasks from one tracker share an `origin`, which is the number of the first to be imported.
    `place` and `fingerprint` are how a later import recognises that tracker.
    """

    format: str
    origin: int
    place: str
    id: str
    fingerprint: str
    status: str


@kind("task.created", "task", alive=True)
class Created(TypedDict):
    """An imported task has a `source`. If it is done or cancelled, it was closed elsewhere."""

    title: str
    body: str
    status: str
    priority: int
    tags: list[str]
    parent: str | None
    after: list[str]
    checklist: list[ChecklistItem]
    source: NotRequired[ImportSource]


class TaskFields(TypedDict, total=False):
    title: str
    body: str
    priority: int
    worktree: str
    tags: list[str]
    after: list[str]
    checklist: list[ChecklistItem]


@kind("task.edited", "task", alive=True)
class Edited(TaskFields):
    """It has the whole new value of each field that changed."""

    text: str
    why: NotRequired[str]


@kind("task.claimed", "task", alive=True)
class Claimed(TypedDict):
    """`previous` is the holder before, or null. `content` is what the main checkout held, if the
    work is done there, and `head` is the commit that it was at."""

    previous: str | None
    content: NotRequired[str]
    head: NotRequired[str]


class UnmergedWork(TypedDict):
    """What a task's base lacked when it closed. `files` has the blob of each uncommitted file."""

    base: str
    branch: str | None
    head: str
    has_commits: bool
    files: dict[str, str | None]


class MoveDetails(TypedDict, total=False):
    why: str
    content: str
    returned_from: str
    taken_back_from: str
    pass_on_base: list[str]
    flags: list[str]
    unmerged: UnmergedWork


# `from` is a keyword, so a class cannot declare it.
_Move = TypedDict("_Move", {"from": str, "to": str})


@kind("task.status", "task", alive=True)
class StatusChanged(_Move, MoveDetails):
    """`returned_from` names a dead session that lost the task, and `taken_back_from` one whose
    work is resumed. `pass_on_base` are the proofs that also pass without the change,
    and `flags` the review flags that were open as the task went to review."""


@kind("task.bound", "task", alive=True)
class Bound(TypedDict):
    """`branch` is the one that Ratchet made the worktree on. `base` is from `claim --base`."""

    worktree: str
    branch: NotRequired[str]
    base: NotRequired[str]


class RecordedFlag(TypedDict):
    id: str
    detail: str
    fingerprints: list[str]


@kind("task.review", "task", alive=True)
class Reviewed(TypedDict):
    """The verdict is of that `content`, `head` and `checklist`. `flags` are the review flags
    that were raised then, and `accepted` the ids of those that it accepts."""

    verdict: str
    text: str
    by: str
    content: str | None
    base: str | None
    branch: str | None
    head: str | None
    checklist: list[list[str | None]]
    flags: NotRequired[list[RecordedFlag]]
    accepted: NotRequired[list[str]]


@kind("task.landed", "task", alive=True)
class TaskLanded(TypedDict):
    """The branch `base` holds the task's commit `head`, as of `commit`."""

    base: str
    head: str
    commit: str
    text: str


@kind("task.landing_failed", "task", alive=True)
class LandingFailed(TypedDict):
    """`reason` is `conflict` or `red-check`, and `output` is what git or the check printed."""

    base: str
    head: str
    reason: str
    text: str
    output: str


@kind("task.asked", "task", alive=True)
class Asked(TypedDict):
    """A question for the owner, which stands while the task stays blocked."""

    text: str


@kind("task.answered", "task", alive=True)
class Answered(TypedDict):
    """`text` is the owner's answer to `question`."""

    text: str
    question: str


@kind("task.planned", "task", alive=True)
class Planned(TypedDict):
    """`text` is a plan that the person approved in their host. It replaces any earlier one."""

    text: str


@kind("task.content", "task")
class Hashed(TypedDict):
    """`content` is the hash of the task's files."""

    content: str | None


@kind("task.restored", "task", alive=True)
@kind("task.archived", "task", alive=True)
class Shelved(TypedDict):
    pass


@kind("checklist.undone", "task", alive=True)
@kind("checklist.done", "task", alive=True)
class Ticked(TypedDict):
    n: int
    text: str


@kind("proof.run", "task", alive=True)
class ProofRun(CommandRun):
    """`n` is the checklist item, and `content` the hash of the task's files."""

    n: int


@kind("note", "task", alive=True)
class NoteAdded(TypedDict):
    """`automatic` marks a note that ratchet wrote, and `by_owner` one that is feedback."""

    text: str
    automatic: NotRequired[bool]
    by_owner: NotRequired[bool]


@kind("handoff", "task", alive=True)
class HandedOff(TypedDict):
    text: str
