"""The board as filtered columns of cards. What takes git to know is read apart, by `work`."""

from contextlib import suppress
from typing import NamedTuple

from ratchet import store
from ratchet.board import flags, inputs, names, overview, proofs, questions, search, unmerged
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.store import columns, events, tasks
from ratchet.store import search as index
from ratchet.store.tasks import Task
from ratchet.views import diff, standing

STATUSES = (*overview.STATUSES, "cancelled")
PAGE_SIZE = 20


class BoardFilter(NamedTuple):
    """An empty field lets every task through. `holder` is a session's id."""

    text: str = ""
    tag: str = ""
    priority: int | None = None
    holder: str = ""
    status: str = ""

    @property
    def is_set(self) -> bool:
        return any(self)


class BoardCard(NamedTuple):
    task: Task
    holder: str | None
    """The name of the session that holds it."""
    holder_state: str | None
    waits_for: list[str]
    blocked_by: str
    is_question: bool


class BoardColumn(NamedTuple):
    status: str
    total: int
    cards: list[BoardCard]


class BoardView(NamedTuple):
    columns: list[BoardColumn]
    is_empty: bool
    """The repo has no tasks, whatever the filter."""
    tags: list[str]
    holders: dict[str, str]
    """The name of each session that holds a task, by its id."""


class WorkFacts(NamedTuple):
    """How a held task's files stand. `lines` are those added and removed."""

    proofs: list[str]
    open_flags: list[flags.Flag]
    lines: tuple[int, int] | None
    review: str | None


def read(caller: Caller, wanted: BoardFilter, *, page: int = 1) -> BoardView:
    """Return one page of each column, or of the one that the filter names."""
    statuses: tuple[str, ...] = STATUSES
    if wanted.status:
        statuses = (wanted.status,)
    not_landed = {task.number for task in unmerged.find(caller)}
    start = (page - 1) * PAGE_SIZE
    found = []
    with store.reading() as db:
        holders = columns.holders(db, caller.repo)
        matches = _matches(db, caller, wanted.text)
        for status in statuses:
            numbers = columns.numbers(
                db, caller.repo, status, tag=wanted.tag, priority=wanted.priority
            )
            if matches is not None:
                numbers = [number for number in numbers if number in matches]
            if wanted.holder:
                numbers = [number for number in numbers if holders.get(number) == wanted.holder]
            # Work that has not landed still needs someone, so it leads its column.
            numbers.sort(key=lambda number: number not in not_landed)
            shown = numbers[start : start + PAGE_SIZE]
            cards = [_card(db, caller, number, number not in not_landed) for number in shown]
            found.append(BoardColumn(status, len(numbers), cards))
        is_empty = not tasks.counts(db, caller.repo)
        tags = columns.tags(db, caller.repo)
    return BoardView(
        found, is_empty, tags, {each: names.short_name(each) for each in holders.values()}
    )


def work(caller: Caller, task_id: str) -> WorkFacts:
    """Return what git says of a task's work. This takes several processes."""
    with store.reading() as db:
        task = caller.task(db, task_id)
        history = events.about(db, task.repo, task.id)
    review = None
    if task.status == "review":
        review = standing.review_state(caller, task, history).name
    raised = flags.of_task(caller, task, history, quick=True)
    return WorkFacts(
        proofs=list(proofs.states(task).values()),
        open_flags=[flag for flag in raised if flag.is_open],
        lines=_lines_changed(caller, task),
        review=review,
    )


def _lines_changed(caller: Caller, task: Task) -> tuple[int, int] | None:
    try:
        change = diff.read(caller, task.id)
    except RatchetError:
        return None  # The task's own page says why.
    return change.added, change.removed


def _matches(db: store.Db, caller: Caller, text: str) -> set[int] | None:
    """Return the tasks that hold the words, or that the text is the id of. None is all."""
    words = search.words_of(text)
    if not words:
        return None
    found = {number for number, _ in index.ranked(db, caller.repo, words)}
    with suppress(RatchetError):
        found.add(tasks.number(inputs.task_id(text)))
    return found


def _card(db: store.Db, caller: Caller, number: int, landed: bool) -> BoardCard:
    task = caller.task(db, tasks.label(number))
    task.landed = landed
    card = overview.Card(db, caller, task)
    holder = None
    if task.session and task.status in overview.HELD:
        holder = names.short_name(task.session)
    reason = ""
    is_question = False
    if task.status == "blocked":
        history = events.about(db, task.repo, task.id)
        reason = standing.blocked_reason(task, history)
        is_question = bool(questions.unanswered(history))
    return BoardCard(task, holder, card.holder_state, card.waits_for, reason, is_question)
