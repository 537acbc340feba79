"""The things that delivery deals in, whichever backend holds them. Times are epoch seconds."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from ratchet.board import approval
from ratchet.files import markdown

if TYPE_CHECKING:
    from ratchet.store.catalogue.delivery import AttemptEnded

State = Literal[
    "draft", "blocked", "ready", "in-progress", "in-review", "changes-requested", "closed"
]
UNSTARTED: tuple[State, ...] = ("draft", "blocked", "ready")
AT_WORK: tuple[State, ...] = ("in-progress", "changes-requested")
HELD: tuple[State, ...] = (*AT_WORK, "in-review")
OPEN_STATES: tuple[State, ...] = (*UNSTARTED, "in-progress", "in-review", "changes-requested")
PRIORITIES = ("high", "medium", "low")

HIGH_RISK = approval.HIGH_RISK
CONFLICT = "conflict"
PLANNING_BRANCH = "ratchet/planning"
BRANCH_PREFIX = "agent/issue-"
HERD_PREFIX = approval.HERD_PREFIX

_PLAN_ID = re.compile(r"^<!-- plan-id: ([a-z0-9-]+) -->\s*$", re.M)
_BLOCKER = re.compile(r"^Blocked by #(\d{1,18})\s*$", re.M)
_CRITERIA_HEADING = re.compile(r"acceptance\s+criteria\b", re.I)
_BOX = re.compile(r"\[[\sxX]\](?:\s+|$)")


def branch_of(number: int) -> str:
    return f"{BRANCH_PREFIX}{number}"


def number_on(branch: str) -> int | None:
    """Return the number of the item that a branch is for, if it is an item's branch."""
    found = re.fullmatch(rf"{BRANCH_PREFIX}(\d{{1,18}})", branch)
    return int(found[1]) if found else None


def criteria_in(body: str) -> list[str]:
    """Return the acceptance criteria, each on one line."""
    return list(criteria_by_line(body).values())


def criteria_by_line(body: str) -> dict[int, str]:
    """Return each list item under `Acceptance criteria`, by the line on which it starts.

    A section with no checkbox at all is a sketch, and has no criteria yet.
    """
    if not _CRITERIA_HEADING.search(body):
        return {}
    # A fence that someone forgot to close may pair with a later one, and hide the section.
    section = _criteria_section(body, fences=True) or _criteria_section(body, fences=False)
    criteria = {}
    has_box = False
    for item in markdown.list_items(section, nested=True):
        words = " ".join(line.words for line in item)
        box = _BOX.match(words)
        if box:
            words = words[box.end() :]
        if words and not words.startswith("[]"):
            criteria[item[0].number] = words
            has_box = has_box or bool(box)
    if not has_box:
        return {}
    return criteria


def _criteria_section(body: str, *, fences: bool) -> list[markdown.MarkdownLine]:
    section = []
    level = 0
    for line in markdown.parse(body, fences=fences).lines:
        if line.level and _CRITERIA_HEADING.match(markdown.plain(line.words)):
            level = max(line.level, 2)
        elif line.level and line.level <= level:
            level = 0
        elif level:
            section.append(line)
    return section


def is_planned_with_criteria(body: str) -> bool:
    """Return whether a plan wrote the body and named criteria in it. This parses no Markdown."""
    return bool(_PLAN_ID.search(body) and _CRITERIA_HEADING.search(body))


def blockers_in(body: str) -> tuple[int, ...]:
    return tuple(sorted({int(number) for number in _BLOCKER.findall(body)}))


class ItemText(NamedTuple):
    """What a plan says of its item. The body carries its criteria, its blockers and its slug."""

    title: str
    body: str
    priority: str
    labels: tuple[str, ...] = ()


class Item(NamedTuple):
    """An issue or a task."""

    number: int
    ref: str
    """As people write it: `#42` or `T-0042`."""
    title: str
    body: str
    priority: str
    labels: tuple[str, ...]
    """Sorted, and without those that give the state and the priority."""
    state: State | None
    """None for an open issue with no state label, or with several."""
    blocked_by: tuple[int, ...] = ()
    """Its blockers, whether or not they are finished."""
    parked: bool = False
    """Blocked by someone's decision, so finished blockers do not free it."""
    by_hand: bool = False
    """Taken with `task claim`, so the board's rules hold for it and not delivery's."""
    unchecked: tuple[int, ...] = ()
    """The checklist's open items, which only the board asks to be ticked."""
    unvouched: bool = False
    """Anyone could have filed it, so it stands for no plan, whatever it says."""
    cancelled: bool = False
    """Dropped on the board. It counts as a draft, so it frees nothing, and no sync revives it."""

    @property
    def slug(self) -> str | None:
        found = _PLAN_ID.findall(self.body)
        if self.unvouched or not found:
            return None
        return str(found[-1])

    @property
    def branch(self) -> str:
        return branch_of(self.number)

    @property
    def rank(self) -> tuple[int, int]:
        """Return the key that sorts the most urgent first, and then the oldest."""
        return PRIORITIES.index(self.priority), self.number

    def as_json(self) -> dict[str, Any]:
        named = {name: getattr(self, name) for name in ("ref", "title", "state", "priority")}
        return {"issue": self.number, **named}


class _Record(NamedTuple):
    """A fact that ratchet left on an item: a marked comment, or an event."""

    kind: str
    at: float
    data: object


# To mypy it is a union, in which each `delivery.` kind of the catalogue has its own data.
if TYPE_CHECKING:
    from ratchet.store.kinds import DeliveryRecord

    Record = DeliveryRecord
else:
    Record = _Record


def stored_record(kind: str, at: float, data: object) -> Record:
    """Return a record that a backend has read back."""
    return cast(Record, _Record(kind, at, data))


def holder(records: Sequence[Record]) -> str | None:
    """Return the owner of the latest claim, unless an attempt has ended it."""
    for record in reversed(records):
        if record.kind == "claim":
            return record.data.get("owner")
        if record.kind == "attempt":
            return None
    return None


def attempts_in(records: Sequence[Record]) -> "list[AttemptEnded]":
    return [record.data for record in records if record.kind == "attempt"]


def resting_state(item: Item, is_open: Callable[[int], bool]) -> State:
    """Return the state of an item that nobody holds."""
    if not criteria_in(item.body):
        return "draft"
    if any(map(is_open, item.blocked_by)):
        return "blocked"
    return "ready"


def ready_items(items: Iterable[Item]) -> list[Item]:
    """Return the items that may be taken, the most urgent first."""
    return sorted((item for item in items if item.state == "ready"), key=lambda item: item.rank)


class Change(NamedTuple):
    """A pull request or, on the board, a task's latest submission."""

    number: int
    item: int | None
    """The item that it is for, as its branch says, or else its `Closes #N`."""
    title: str
    body: str
    branch: str
    head: str
    status: Literal["open", "closed", "merged"]
    url: str | None = None
    author: str = ""
    draft: bool = False
    foreign: bool = False
    """From a fork, or aimed at another branch than main."""
    labels: tuple[str, ...] = ()
    closed_at: float | None = None


class Review(NamedTuple):
    id: str
    author: str
    verdict: Literal["approve", "reject", "comment", "dismissed"]
    commit: str | None
    text: str
    """A comment on a line begins with `path:line: `."""
    at: float
    trusted: bool
    """By someone with write access, other than the change's author."""
    human: bool


class StatusCheck(NamedTuple):
    name: str
    passed: bool | None
    """None while it runs."""
    finished_at: float | None = None
    output: str = ""
    interrupted: bool = False
    """It was cancelled or waits for a person, so its failure says nothing of the code."""
    job: int | None = None
    """The job of GitHub Actions that holds its log."""

    @property
    def is_red(self) -> bool:
        return self.passed is False and not self.interrupted
