"""How much work has landed or been kept, counted on indexes that hold only those events."""

from ratchet.store import repos
from ratchet.store.connection import Db

# SQLite uses a partial index only for a query that repeats the index's condition.
LANDED = "kind IN ('task.landed', 'delivery.landed')"
KEPT = "kind = 'loop.attempt' AND json_extract(data, '$.status') = 'kept'"
_IN_STRETCH = "repo = ? AND id > ? AND id <= ?"


def landed_tasks(db: Db, repo: str) -> int:
    """Count the tasks that have landed, and the GitHub issues that this machine has merged."""
    spans = _spans(db, repo)
    tasks = _count_landed(db, spans, "subject", "subject != 'repo'")
    issues = _count_landed(db, spans, "json_extract(data, '$.issue')", "subject = 'repo'")
    return tasks + issues


def _count_landed(db: Db, spans: list[tuple[str, int, int]], key: str, condition: str) -> int:
    """Count the different values of `key` among the landings that meet a condition."""
    part = (
        f"SELECT DISTINCT {key} FROM events INDEXED BY events_landed "
        f"WHERE {LANDED} AND {_IN_STRETCH} AND {condition}"
    )
    query = f"SELECT count(*) FROM ({' UNION '.join([part] * len(spans))})"
    return int(db.value(query, [value for span in spans for value in span]))


def kept_attempts(db: Db, repo: str) -> int:
    """Count the attempts that loops have kept, apart from those of dry runs."""
    by_run = (
        "SELECT subject, count(*) FROM events INDEXED BY events_kept "
        f"WHERE {KEPT} AND {_IN_STRETCH} GROUP BY subject"
    )
    dry_runs = (
        "SELECT 'loop/' || json_extract(data, '$.run') FROM events "
        f"WHERE {_IN_STRETCH} AND subject = 'loops' AND kind = 'loop.started' "
        "AND json_extract(data, '$.settings.dry_run')"
    )
    spans = _spans(db, repo)
    dry = {subject for span in spans for subject in db.column(dry_runs, span)}
    counts = [row for span in spans for row in db.rows(by_run, span)]
    return sum(number for subject, number in counts if subject not in dry)


def _spans(db: Db, repo: str) -> list[tuple[str, int, int]]:
    return [(part.path, part.after, part.until) for part in repos.stretches(db, repo)]
