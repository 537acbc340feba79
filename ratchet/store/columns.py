"""The board's columns as task numbers, so that a filter can count them without reading tasks."""

from ratchet.store.connection import Db


def numbers(db: Db, repo: str, status: str, *, tag: str, priority: int | None) -> list[int]:
    """Return a status's tasks, the most urgent first. Finished ones come newest first."""
    conditions = ["repo = ?", "archived = 0", "status = ?"]
    values: list[object] = [repo, status]
    if tag:
        conditions.append("id IN (SELECT task FROM task_tags WHERE tag = ?)")
        values.append(tag)
    if priority is not None:
        conditions.append("priority = ?")
        values.append(priority)
    order = "priority, id"
    if status in ("done", "cancelled"):
        order = "claim_event DESC, id DESC"
    query = f"SELECT id FROM tasks WHERE {' AND '.join(conditions)} ORDER BY {order}"
    return db.column(query, values)


def tags(db: Db, repo: str) -> list[str]:
    """Return the tags of a repo's tasks, the archive aside."""
    return db.column(
        "SELECT DISTINCT tag FROM task_tags JOIN tasks ON tasks.id = task "
        "WHERE repo = ? AND archived = 0 ORDER BY tag",
        (repo,),
    )


def holders(db: Db, repo: str) -> dict[int, str]:
    """Return the session that holds each task that is in progress, blocked or in review."""
    query = (
        "SELECT id, session FROM tasks WHERE repo = ? AND archived = 0 "
        "AND status IN ('in_progress', 'blocked', 'review') AND session IS NOT NULL"
    )
    return dict(db.rows(query, (repo,)))
