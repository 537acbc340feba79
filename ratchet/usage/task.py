"""Finds the task that a usage report is about, and adds the report to it as a note."""

from ratchet import store
from ratchet.board import inputs
from ratchet.board.caller import TERMINAL, Caller
from ratchet.errors import RatchetError
from ratchet.store import tasks
from ratchet.vcs.checkout import Checkout


def find(typed_id: str, repo: Checkout | None) -> str:
    """Return the id of a task in this repo or, with no repo, in any. Refuse an unknown one."""
    task_id = inputs.task_id(typed_id)
    if store.exists():  # Opening it would create it.
        with store.reading() as db:
            if repo:
                Caller(repo, TERMINAL).task(db, task_id)  # It refuses another repo's task.
            if tasks.get(db, task_id):
                return task_id
    raise RatchetError(f"There is no task {task_id}. See `ratchet task list`.")


def note(caller: Caller, task_id: str, summary: str) -> None:
    with store.writing() as db:
        task = caller.task_to_change(db, task_id)
        # Marked, because the stop rule asks for the holder's own words.
        caller.record(db, "note", task, text=f"usage: {summary}", automatic=True)
