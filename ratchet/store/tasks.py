"""Reading the board's projections. Every question is answered from an index."""

from ratchet.store import repos
from ratchet.store.connection import Db, marks, sql_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

UNFINISHED = ("backlog", "ready", "in_progress", "review", "blocked")
# Nobody works on these. Only a done task frees the tasks that come after it.
FINISHED = ("done", "cancelled")

_BATCH = 500  # Old versions of SQLite take at most 999 values in a statement.
_HELD = "status IN ('in_progress', 'blocked', 'review')"
_OPEN = "status NOT IN ('done', 'cancelled')"
_UNFINISHED_BEFORE = (
    "SELECT earlier FROM task_order JOIN tasks AS other ON other.id = earlier "
    "WHERE other.status != 'done' AND task = "
)


def label(task: int) -> str:
    return f"T-{task:04d}"


def number(task_id: str) -> int:
    return int(task_id.removeprefix("T-"))


class TaskItem:
    __slots__ = ("done", "n", "proof", "text")

    def __init__(self, n: int, text: str, done: int, proof: str | None) -> None:
        self.n = n
        self.text = text
        self.done = bool(done)
        self.proof = proof

    def as_json(self) -> "dict[str, Any]":
        return {"n": self.n, "text": self.text, "done": self.done, "proof": self.proof}


class Task:
    """A task on the board. `session` holds it or, once it is done, held it last.

    `landed` is false for a done task that `board.unmerged` has found to be missing from its base.
    A task that is `closed_elsewhere` was imported as finished, so nothing proved or landed it.
    """

    __slots__ = (
        "after",
        "archived",
        "body",
        "budget",
        "checklist",
        "closed_elsewhere",
        "handoff",
        "handoff_at",
        "id",
        "landed",
        "number",
        "parent",
        "priority",
        "repo",
        "session",
        "status",
        "tags",
        "title",
        "worktree",
    )
    COLUMNS = (
        "id, repo, status, priority, archived, parent, session, worktree, title, "
        "handoff_at, handoff, body, "
        "(SELECT nullif(usd, 0) FROM budgets WHERE subject = printf('T-%04d', tasks.id)), "
        "(SELECT closed_elsewhere FROM task_sources WHERE task = tasks.id)"
    )

    def __init__(self, row: "tuple[Any, ...]") -> None:
        self.number: int = row[0]
        self.id = label(row[0])
        self.repo: str = row[1]
        self.status: str = row[2]
        self.priority: int = row[3]
        self.archived = bool(row[4])
        self.parent = label(row[5]) if row[5] else None
        self.session: str | None = row[6]
        self.worktree: str | None = row[7]
        self.title: str = row[8]
        self.handoff_at: str | None = row[9]
        self.handoff: str | None = row[10]
        self.body: str = row[11]
        self.budget: float | None = row[12]
        self.closed_elsewhere = bool(row[13])
        self.tags: list[str] = []
        self.after: list[str] = []
        self.checklist: list[TaskItem] = []
        self.landed = True

    @property
    def shown_status(self) -> str:
        """Return the status that people see, where done work is `unmerged` until it has landed."""
        if self.status == "done" and not self.landed:
            return "unmerged"
        return self.status

    @property
    def progress(self) -> tuple[int, int] | None:
        """Return how many items are done and how many there are, or None with no checklist."""
        if not self.checklist:
            return None
        return sum(item.done for item in self.checklist), len(self.checklist)

    def as_json(self) -> "dict[str, Any]":
        """Return the task as JSON. Keys about landing and a budget appear only where they apply."""
        data: dict[str, Any] = {
            "id": self.id,
            "title": self.title,
            "body": self.body,
            "status": self.status,
            "priority": self.priority,
            "tags": self.tags,
            "parent": self.parent,
            "after": self.after,
            "session": self.session,
            "progress": None,
            "checklist": [item.as_json() for item in self.checklist],
            "handoff": None,
        }
        if self.progress:
            done, total = self.progress
            data["progress"] = {"done": done, "total": total}
        if self.handoff:
            data["handoff"] = {"at": self.handoff_at, "text": self.handoff}
        if self.status == "done":
            data["landed"] = None if self.closed_elsewhere else self.landed
        if self.closed_elsewhere:
            data["closed_elsewhere"] = True
        if self.budget:
            data["budget"] = self.budget
        return data


def next_id(db: Db) -> str:
    """Return the id for a new task. No task is ever deleted, so no number is used twice."""
    return label((db.value("SELECT max(id) FROM tasks") or 0) + 1)


def get(db: Db, task_id: str) -> Task | None:
    found = _select(db, "id = ?", [number(task_id)])
    return found[0] if found else None


def numbered(db: Db, numbers: "Sequence[int]") -> list[Task]:
    """Return the tasks that have these numbers."""
    found = []
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        found += _select(db, f"id IN ({marks(batch)})", batch)
    return found


def matching(
    db: Db,
    repo: str,
    *,
    session: str | None = None,
    statuses: "Sequence[str]" = (),
    tags: "Sequence[str]" = (),
    ready: bool = False,
    archived: bool = False,
    hide_cancelled: bool = False,
    limit: int | None = None,
) -> list[Task]:
    """Return the tasks that pass these filters, oldest first.

    With `ready`, return only those that wait for nothing, the most urgent first.
    """
    conditions = ["repo = ?", "archived = ?"]
    if session or tags:
        # A unary plus keeps SQLite off the repo's indexes, since these filters are far narrower.
        conditions[0] = "+repo = ?"
    values: list[object] = [repo, archived]
    if session:
        conditions.append("session = ?")
        values.append(session)
    for tag in tags:
        conditions.append("id IN (SELECT task FROM task_tags WHERE tag = ?)")
        values.append(tag)
    if hide_cancelled:
        conditions.append("status != 'cancelled'")
    if ready:
        conditions.append(f"status = 'ready' AND NOT EXISTS ({_UNFINISHED_BEFORE} tasks.id)")
    order = "priority, id" if ready else "id"
    where = f"{' AND '.join(conditions)} ORDER BY {order} LIMIT ?"
    values.append(sql_limit(limit))
    if not statuses:
        return _select(db, where, values)
    # One status at a time: for several at once, SQLite walks the whole board in order of age.
    found = []
    for status in set(statuses):
        found += _select(db, f"status = ? AND {where}", [status, *values])
    if not ready:
        found.sort(key=lambda task: task.number)
    return found[:limit]


def unfinished_with_submission(db: Db, repo: str) -> list[Task]:
    """Return the unfinished tasks that were ever submitted, in order of first submission."""
    submitted_at = "(SELECT first_event FROM submitted_tasks WHERE task = tasks.id)"
    where = (
        f"repo = ? AND archived = 0 AND status IN ({marks(UNFINISHED)}) "
        f"AND {submitted_at} IS NOT NULL ORDER BY {submitted_at}"
    )
    return _select(db, where, [repo, *UNFINISHED])


def naming_plans(db: Db, repo: str, slugs: "Sequence[str]") -> list[Task]:
    """Return the tasks whose body names one of these plans, archived ones too, oldest first."""
    found = {}
    for start in range(0, len(slugs), _BATCH):
        batch = slugs[start : start + _BATCH]
        # The unary plus keeps SQLite off the repo's indexes, which would read the whole board.
        where = f"+repo = ? AND id IN (SELECT task FROM task_plans WHERE slug IN ({marks(batch)}))"
        for task in _select(db, where, [repo, *batch]):
            found[task.number] = task
    return [found[task] for task in sorted(found)]


def held_by(db: Db, session: str) -> list[Task]:
    """Return the tasks that a session holds in any repo: latest claim first, blocked ones last."""
    order = "status = 'blocked', claim_event DESC"
    return _select(db, f"session = ? AND {_HELD} ORDER BY {order}", [session])


def holder_of(db: Db, subject: str) -> list[str]:
    """Return the session that holds the task with this id, as a list of one or none."""
    if not subject.startswith("T-"):
        return []
    query = "SELECT session FROM tasks WHERE id = ? AND session IS NOT NULL"
    return db.column(query, [number(subject)])


def worktrees_held_by(db: Db, session: str) -> dict[str, str]:
    """Return the worktree of each of a session's unfinished tasks that has one."""
    return {task.id: task.worktree for task in held_by(db, session) if task.worktree}


def returned_from(db: Db, session: str) -> list[Task]:
    """Return the tasks that went back to ready when a session ended or died, and are still so."""
    return _select(db, "returned_from = ? ORDER BY id", [session])


def sessions_at_work(db: Db, repo: str) -> list[str]:
    """Return the sessions that hold a repo's tasks in progress."""
    return db.column(
        "SELECT DISTINCT session FROM tasks WHERE repo = ? AND status = 'in_progress'", (repo,)
    )


def unfinished_before(db: Db, task: Task) -> list[str]:
    return [label(n) for n in db.column(f"{_UNFINISHED_BEFORE} ? ORDER BY earlier", (task.number,))]


def unblocked_by(db: Db, task: Task) -> list[Task]:
    """Return the open tasks that come after this one and wait for nothing else."""
    return _select(
        db,
        f"id IN (SELECT task FROM task_order WHERE earlier = ?) AND {_OPEN} "
        f"AND NOT EXISTS ({_UNFINISHED_BEFORE} tasks.id) ORDER BY id",
        [task.number],
    )


def unfinished_after(db: Db, task: Task) -> list[Task]:
    """Return the open tasks that come directly after this one."""
    where = f"id IN (SELECT task FROM task_order WHERE earlier = ?) AND {_OPEN} ORDER BY id"
    return _select(db, where, [task.number])


def was_ever_claimed(db: Db, task: Task) -> bool:
    query = "SELECT 1 FROM events WHERE repo = ? AND subject = ? AND kind = 'task.claimed' LIMIT 1"
    return any(db.value(query, (part.path, task.id)) for part in repos.stretches(db, task.repo))


def directly_before(db: Db, task_id: str) -> list[str]:
    earlier = db.column("SELECT earlier FROM task_order WHERE task = ?", (number(task_id),))
    return [label(n) for n in earlier]


def counts(db: Db, repo: str) -> dict[str, int]:
    """Count the tasks of each status, leaving out archived ones."""
    return dict(
        db.rows(
            "SELECT status, count(*) FROM tasks WHERE repo = ? AND archived = 0 GROUP BY status",
            (repo,),
        )
    )


def most_urgent(db: Db, repo: str, status: str, limit: int | None) -> list[Task]:
    """Return the most urgent tasks of a status, or for `done`, those that were claimed last."""
    order = "claim_event DESC" if status == "done" else "priority, id"
    where = f"repo = ? AND archived = 0 AND status = ? ORDER BY {order} LIMIT ?"
    return _select(db, where, [repo, status, sql_limit(limit)])


def titles_by_prefix(
    db: Db, repo: str, digits: str, *, archived: bool, limit: int
) -> list[tuple[str, str]]:
    """Return the id and title of each task whose number starts with these digits, open first."""
    rows = db.rows(
        "SELECT id, title FROM tasks WHERE repo = ? AND archived = ? "
        "AND (instr(id, ?) = 1 OR instr(printf('%04d', id), ?) = 1) "
        f"ORDER BY NOT {_OPEN}, id DESC LIMIT ?",
        (repo, archived, digits, digits, limit),
    )
    return [(label(task), title) for task, title in rows]


def _select(db: Db, where: str, values: "Sequence[object]") -> list[Task]:
    rows = db.rows(f"SELECT {Task.COLUMNS} FROM tasks WHERE {where}", values)
    found = [Task(row) for row in rows]
    for start in range(0, len(found), _BATCH):
        _add_lists(db, {task.number: task for task in found[start : start + _BATCH]})
    return found


def _add_lists(db: Db, batch: dict[int, Task]) -> None:
    numbers = list(batch)
    where = f"WHERE task IN ({marks(numbers)}) ORDER BY 1, 2"
    items = db.rows(f"SELECT task, n, text, done, proof FROM checklist {where}", numbers)
    for task, *item in items:
        batch[task].checklist.append(TaskItem(*item))
    for task, tag in db.rows(f"SELECT task, tag FROM task_tags {where}", numbers):
        batch[task].tags.append(tag)
    for task, earlier in db.rows(f"SELECT task, earlier FROM task_order {where}", numbers):
        batch[task].after.append(label(earlier))
