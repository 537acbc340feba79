"""Boards that have moved.

A board is filed under its repo's current path. A `repo.moved` event refiles the projections, and
`former_paths` notes which stretch of the log, written at the old path, went along.
"""

import os

from ratchet import fast_startup
from ratchet.store.connection import Db

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.store import kinds

# Every projection that has a `repo` column.
FILED_BY_REPO = ("tasks", "sessions", "ledgers", "records", "former_paths")
# An SQL expression for the repo that a row of `events` belongs to now.
REPO_NOW = (
    "coalesce((SELECT former.repo FROM former_paths AS former WHERE former.path = events.repo "
    "AND events.id > former.after_event AND events.id <= former.until_event), events.repo)"
)
_END_OF_LOG = 2**63 - 1
# The keys under which events and records hold an absolute path.
_PATH_KEYS = ("repo", "folder", "worktree", "checkout", "closedIn", "root", "log")


class Stretch:
    """The events written at `path` whose ids are above `after`, up to and including `until`.

    `folder` is where the files that were under `path` are now.
    """

    __slots__ = ("after", "folder", "path", "until")

    def __init__(self, path: str, after: int, until: int, folder: str) -> None:
        self.path = path
        self.after = after
        self.until = until
        self.folder = folder


def stretches(db: Db, repo: str) -> list[Stretch]:
    """Return the parts of the log that make up a repo's history. Ask this before `events.repo`."""
    query = "SELECT path, after_event, until_event, folder FROM former_paths WHERE repo = ?"
    former = [Stretch(*row) for row in db.rows(query, (repo,))]
    return [*former, Stretch(repo, _last_departure(db, repo), _END_OF_LOG, repo)]


def has_board(db: Db, repo: str) -> bool:
    query = "SELECT 1 FROM events WHERE repo = ? AND id > ? AND id <= ? LIMIT 1"
    return any(db.value(query, (part.path, part.after, part.until)) for part in stretches(db, repo))


def with_boards(db: Db) -> dict[str, int]:
    """Return each repo for which anything is recorded, with its number of tasks."""
    paths = set(db.column("SELECT repo FROM former_paths"))
    # Step from each path to the next in the index. DISTINCT would read all of it.
    following = "SELECT min(repo) FROM events WHERE repo > ?"
    path = db.value(following, [""])
    while path is not None:
        paths.add(path)
        path = db.value(following, [path])
    counts = dict(db.rows("SELECT repo, count(*) FROM tasks GROUP BY repo"))
    return {path: counts.get(path, 0) for path in sorted(paths) if has_board(db, path)}


def has_tasks(db: Db, repo: str) -> bool:
    return bool(db.value("SELECT 1 FROM tasks WHERE repo = ? LIMIT 1", (repo,)))


def with_tasks(db: Db) -> list[str]:
    """Return the repos that have tasks, stepping through the index from one to the next."""
    found = [""]
    while True:
        following = db.value("SELECT min(repo) FROM tasks WHERE repo > ?", [found[-1]])
        if following is None:
            return found[1:]
        found.append(following)


def holders(db: Db, repo: str) -> list[str]:
    """Return the sessions that hold an unfinished task with a worktree in the repo."""
    return db.column(
        "SELECT DISTINCT session FROM tasks WHERE repo = ? AND status != 'done' "
        "AND session IS NOT NULL AND worktree IS NOT NULL",
        (repo,),
    )


def fold(db: Db, event: "kinds.RepoMoved") -> None:
    """Refile a board under another path. If a board is there already, the two become one."""
    old = event.repo
    new = event.data["to"]
    db.run(
        "INSERT INTO former_paths (path, until_event, after_event, repo, folder) "
        "VALUES (?, ?, ?, ?, ?)",
        (old, event.id, _last_departure(db, old), old, old),
    )
    for was, now in event.data["folders"].items():
        _move_folder(db, old, was, now)
    for table in FILED_BY_REPO:
        db.run(f"UPDATE {table} SET repo = ? WHERE repo = ?", (new, old))


def moved_paths(data: "Any", old: str, new: str) -> "Any":
    """Return an event's data or a record, with the paths under one folder put under another."""
    if isinstance(data, list):
        return [moved_paths(item, old, new) for item in data]
    if not isinstance(data, dict):
        return data
    moved = {}
    for key, value in data.items():
        if not isinstance(value, str):
            moved[key] = moved_paths(value, old, new)
        elif key in _PATH_KEYS:
            moved[key] = moved_path(value, old, new)
        elif key == "key":  # The herd knows an escalation by `CAUSE:LOG`.
            moved[key] = value.replace(f":{old}{os.sep}", f":{new}{os.sep}")
        else:
            moved[key] = value
    return moved


def moved_path(path: str, old: str, new: str) -> str:
    """Return where a path is after a folder has moved. One outside the folder stays."""
    if path == old or path.startswith((old + "/", old + os.sep)):
        return new + path[len(old) :]
    return path


def _last_departure(db: Db, path: str) -> int:
    """Return the event by which a board last left the path, or 0."""
    return db.value("SELECT max(until_event) FROM former_paths WHERE path = ?", (path,)) or 0


def _move_folder(db: Db, repo: str, old: str, new: str) -> None:
    """Correct the paths that a repo's projections hold."""
    for table, column in (
        ("tasks", "worktree"),
        ("sessions", "folder"),
        ("sessions", "worktree"),
        ("former_paths", "folder"),
    ):
        db.run(
            f"UPDATE {table} SET {column} = ?1 || substr({column}, length(?2) + 1) "
            f"WHERE repo = ?3 AND (instr({column} || '/', ?2 || '/') = 1 "
            f"OR instr({column}, ?2 || ?4) = 1)",
            (new, old, repo, os.sep),
        )
    records = db.rows("SELECT first_event, data FROM records WHERE repo = ?", [repo])
    for first_event, data in records:
        moved = fast_startup.dumps(moved_paths(fast_startup.loads(data), old, new))
        if moved != data:
            db.run("UPDATE records SET data = ? WHERE first_event = ?", (moved, first_event))
