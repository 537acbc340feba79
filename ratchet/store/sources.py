"""Reading where a repo's imported tasks came from."""

from typing import NamedTuple

from ratchet.store.connection import Db


class SourceRow(NamedTuple):
    """An imported task's number, and what `catalogue.board.ImportSource` recorded of it."""

    task: int
    origin: int
    place: str
    id: str
    fingerprint: str


def in_format(db: Db, repo: str, format_name: str) -> list[SourceRow]:
    """Return the repo's tasks that were imported from this format, oldest first."""
    rows = db.rows(
        "SELECT task, origin, place, task_sources.id, fingerprint "
        "FROM task_sources CROSS JOIN tasks ON tasks.id = task "
        "WHERE format = ? AND repo = ? ORDER BY task",
        (format_name, repo),
    )
    return [SourceRow(*row) for row in rows]
