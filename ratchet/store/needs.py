"""Finds what in the log is still in use, for pruning. Reads are short, so that no writer waits."""

from typing import Any

from ratchet import store
from ratchet.store.connection import Db, marks

_BATCH = 20_000
# The events whose working tree is later compared with another, file by file.
_COMPARED = ("task.claimed", "task.review", "task.content")


def holders(db: Db) -> list[str]:
    """Return the sessions that hold an unfinished task."""
    return db.column(
        "SELECT DISTINCT session FROM tasks WHERE session IS NOT NULL AND status != 'done'"
    )


def content_hashes() -> set[str]:
    """Return the hashes that unfinished tasks cite, and each repo's last checkpoint."""
    with store.reading() as db:
        unfinished = set(
            db.column("SELECT id FROM tasks WHERE status NOT IN ('done', 'cancelled')")
        )
        checkpoints = db.column(
            "SELECT json_extract(data, '$.checkpoint') FROM ledgers JOIN records USING (repo, gen) "
            "WHERE collection = 'state' AND id = 'state'"
        )
    cited = _walk(
        "CAST(substr(subject, 3) AS INTEGER), json_extract(data, '$.content')",
        _COMPARED,
    )
    of_tasks = [content for task, content in cited if task in unfinished]
    return set(filter(None, of_tasks + checkpoints))


def unended_runs() -> list[tuple[str, str]]:
    """Return the id and the process of each loop's run that has not ended."""
    found = _walk(
        "repo, kind, json_extract(data, '$.run'), "
        "coalesce(json_extract(data, '$.settings.process'), json_extract(data, '$.process'))",
        ("loop.started", "loop.resumed", "loop.ended"),
    )
    running: dict[tuple[str, str], str] = {}
    for repo, kind, run, process in found:
        if kind == "loop.ended":
            running.pop((repo, run), None)
        else:
            running[repo, run] = process
    return [(run, process) for (_, run), process in running.items()]


def _walk(columns: str, kinds: tuple[str, ...]) -> list[Any]:
    """Return these columns of all events of these kinds, oldest first."""
    query = f"SELECT {columns} FROM events WHERE id > ? AND kind IN ({marks(kinds)}) AND id <= ?"
    rows: list[Any] = []
    reached = 0
    while True:
        with store.reading() as db:
            end = db.value(
                "SELECT max(id) FROM (SELECT id FROM events WHERE id > ? ORDER BY id LIMIT ?)",
                (reached, _BATCH),
            )
            if end is None:
                return rows
            rows += db.rows(query, (reached, *kinds, end))
        reached = end
