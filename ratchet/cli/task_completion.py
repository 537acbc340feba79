"""The task ids that a shell is offered when Tab is pressed."""

from collections.abc import Callable

from click.shell_completion import CompletionItem

from ratchet import store
from ratchet.board.reminders import excerpt
from ratchet.errors import RatchetError
from ratchet.store import tasks

_OFFERED = 100


def task_ids(typed: str, find_repo: Callable[[], str], *, archived: bool) -> list[CompletionItem]:
    """Return the task ids that start as typed. It creates no database and shows no error."""
    digits = typed.upper().removeprefix("T").removeprefix("-")
    try:
        if not store.exists():
            return []
        repo = find_repo()
        with store.reading(upgrade=False) as db:
            found = tasks.titles_by_prefix(db, repo, digits, archived=archived, limit=_OFFERED)
    except (RatchetError, OSError):
        return []
    return [CompletionItem(task_id, help=excerpt(title, 60)) for task_id, title in found]
