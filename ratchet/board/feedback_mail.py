"""Getting new feedback to a task's holder, or the task back to the queue if the holder is gone."""

from collections.abc import Iterator
from contextlib import contextmanager

from ratchet import mailbox, store
from ratchet.board import feedback, holding, liveness
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.feedback import Feedback
from ratchet.files.text import printable
from ratchet.store import Db, events
from ratchet.store.events import Event
from ratchet.store.tasks import Task

# This leaves room in a message for its heading and its last line.
_PART_LENGTH = mailbox.MAX_CHARACTERS - 500
_MAX_PARTS = 10


@contextmanager
def writing(caller: Caller, task_id: str) -> Iterator[Db]:
    """Open a write transaction, and pass on the feedback that it records for a task.

    The mail is posted after the commit, so nobody hears of something that did not happen.
    """
    with store.writing() as db:
        task = caller.task(db, task_id)
        earlier = events.about(db, task.repo, task.id)
        holder = task.session or _former_holder(earlier)
        yield db
        task = caller.task(db, task_id)
        news = [each for each in feedback.outstanding(db, task) if each.event > earlier[-1].id]
        # Delivery has its own rules for rework and for workers that are gone.
        if news and not any(event.kind == "delivery.claim" for event in earlier):
            _requeue_if_abandoned(db, caller, task, news[-1])
    # A holder that seems gone is written to as well: its next prompt takes the task back.
    if holder is None or holder in (TERMINAL, caller.session):
        return
    for each in news:
        for message in _messages(task, each):
            mailbox.post(holder, message)


def _former_holder(history: list[Event]) -> str | None:
    """Return the session that would take the task back if it were resumed."""
    for event in reversed(history):
        if event.kind == "task.status":
            return event.data.get("returned_from")
    return None


def _requeue_if_abandoned(db: Db, caller: Caller, task: Task, news: Feedback) -> None:
    is_rejected = task.status == "review" and news.source == feedback.REVIEW
    if task.session in (None, caller.session) or not (is_rejected or task.status == "in_progress"):
        return
    assert task.session
    state = liveness.holder_state(db, task.session, caller.config)
    if state in liveness.DEAD:
        holding.give_back(db, caller, task, state)


def _messages(task: Task, news: Feedback) -> list[str]:
    """Return feedback as one message or, if a host would cut that, as several."""
    heading = f"[ratchet] {task.id}: {news.heading}"
    parts = mailbox.split(printable(f"{news.text}\n{news.output}".strip()), _PART_LENGTH)
    ending = ""
    if task.status == "review" and news.source == feedback.REVIEW:
        ending = f"\nRun `ratchet task claim {task.id}`, make the changes, and hand it in again."
    if len(parts) == 1:
        return [f"{heading}:\n{parts[0]}{ending}"]
    ending += f"\nRead all of it now with `ratchet task show {task.id} --full`."
    return [
        f"{heading} (part {number} of {len(parts)}):\n{part}{ending}"
        for number, part in enumerate(parts[:_MAX_PARTS], 1)
    ]
