"""Export what is left of a damaged log, in a form that imports."""

import bisect
import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import IO, Any

from ratchet import clock, fast_startup
from ratchet.errors import RatchetError
from ratchet.store import backups, connection, loose_files, migrate, remains, tasks, transfer
from ratchet.store.connection import Db
from ratchet.store.remains import Remains

# The session of an event that stands in for a task's lost creation.
STAND_IN = "salvage"


@dataclass
class Salvaged:
    """The result of a salvage. `lost` has the ids of the events that are known to be lost."""

    may_lack_later_events: bool
    events: int = 0
    last_at: str | None = None
    from_backup: int = 0
    lost: list[int] = field(default_factory=list)
    recreated: list[str] = field(default_factory=list)


def export(out: IO[str]) -> Salvaged:
    """Write the events that the file or its backups still hold, and say which are lost."""
    with remains.read(connection.path()) as found:
        result = Salvaged(may_lack_later_events=not found.knows_end)
        if not found.is_whole:
            result.from_backup = _fill_from_backups(found)
            if not found.count():
                raise RatchetError(
                    f"No event can be read from {connection.path()}. {backups.restore_advice()}"
                )
            result.lost = found.missing_ids()
            result.recreated = _recreate_tasks(found, list(result.lost))
        _write(found, out, result)
    return result


def _fill_from_backups(found: Remains) -> int:
    """Add the missing events from the newest backup of this same log. Returns their number."""
    before = found.count()
    for backup in backups.newest_first():
        if before and os.path.basename(backup).startswith(backups.BEFORE_LOSS):
            continue  # It is of the log before this one.
        with suppress(sqlite3.Error), closing(Db(file=backup)) as db:
            query = f"SELECT * FROM events WHERE session != '{loose_files.SESSION}'"
            if all(found.get(row[0]) in (None, row) for row in db.driver.execute(query)):
                for row in db.driver.execute(query):
                    found.add(row)
                break
    return found.count() - before


def _recreate_tasks(found: Remains, free_ids: list[int]) -> list[str]:
    """Give each task whose creation is lost a new one, in a lost event's place before its first."""
    stored = _stored_tasks()
    created = set(found.db.column("SELECT subject FROM events WHERE kind = 'task.created'"))
    # Where each such task is first named: the event's id, its time and its repo.
    first_named: dict[str, tuple[int, str, str]] = {}
    at = clock.stamp()
    for event_id, at, repo, subject, kind, _, _, data in found:
        for task in _tasks_named(subject, kind, data):
            if task not in created:
                first_named.setdefault(task, (event_id, at, repo))
    for task, (repo, _) in stored.items():
        if task not in created:
            first_named.setdefault(task, (found.last_id + 1, at, repo))

    recreated = []
    for task, (before, at, repo) in first_named.items():
        place = bisect.bisect_left(free_ids, before)
        if place == 0:
            continue
        payload = _creation(f"{task}, whose title was lost")
        if task in stored:
            payload = stored[task][1]
        row = (free_ids.pop(place - 1), at, repo, task, "task.created", STAND_IN, None)
        found.add((*row, fast_startup.dumps(payload)))
        recreated.append(task)
    return sorted(recreated)


def _tasks_named(subject: str, kind: str, data: str) -> list[str]:
    named = [subject]
    if kind in ("task.created", "task.edited"):
        with suppress(ValueError, AttributeError, TypeError):
            payload = fast_startup.loads(data)
            named += [payload.get("parent"), *payload.get("after", ())]
    return [name for name in named if transfer.TASK_ID.fullmatch(str(name))]


def _stored_tasks() -> dict[str, tuple[str, dict[str, Any]]]:
    """Return each task's repo and a creation for it, as far as the tasks' tables can be read."""
    stored = {}
    query = "SELECT id, repo, title, body, status, priority, parent FROM tasks"
    with suppress(sqlite3.Error), closing(Db()) as db:
        for number, repo, title, body, status, priority, parent in db.driver.execute(query):
            payload = _creation(title) | {"body": body, "priority": priority}
            if status in ("backlog", "done", "cancelled"):  # The others need a holder.
                payload["status"] = status
            if parent:
                payload["parent"] = tasks.label(parent)
            with suppress(sqlite3.Error):
                _add_parts(db, number, payload)
            stored[tasks.label(number)] = repo, payload
    return stored


def _add_parts(db: Db, task: int, payload: dict[str, Any]) -> None:
    items = db.rows("SELECT text, proof FROM checklist WHERE task = ? ORDER BY n", (task,))
    payload["checklist"] = [{"text": text, "proof": proof} for text, proof in items]
    payload["tags"] = db.column("SELECT tag FROM task_tags WHERE task = ?", (task,))
    earlier = db.column("SELECT earlier FROM task_order WHERE task = ?", (task,))
    payload["after"] = [tasks.label(number) for number in earlier]


def _creation(title: str) -> dict[str, Any]:
    return {
        "title": title,
        "body": "",
        "status": "ready",
        "priority": 3,
        "tags": [],
        "parent": None,
        "after": [],
        "checklist": [],
    }


def _write(found: Remains, out: IO[str], result: Salvaged) -> None:
    """Try each event on a scratch store. One that builds on a lost event is lost with it."""
    started_runs: set[tuple[str, str]] = set()
    with closing(Db(0, "")) as trial:
        trial.run("BEGIN")
        migrate.make_schema(trial)
        for row in found:
            line = transfer.as_line(row)
            if _is_of_a_lost_run(row, started_runs) or not _imports(trial, line):
                result.lost.append(row[0])
                continue
            out.write(line)
            result.events += 1
            result.last_at = row[1]
        for row in loose_files.as_rows(found.last_id, loose_files.subjects_in(trial)):
            out.write(transfer.as_line(row))
            result.events += 1
    result.lost = sorted(set(result.lost))


def _is_of_a_lost_run(row: tuple[Any, ...], started: set[tuple[str, str]]) -> bool:
    """Return whether an event is of a loop's run that has no start, and take note of starts."""
    _, _, repo, _, kind, _, _, data = row
    if not kind.startswith("loop."):
        return False
    try:
        run = (repo, str(fast_startup.loads(data)["run"]))
    except (ValueError, LookupError, TypeError):
        return False
    if kind == "loop.started":
        started.add(run)
    return run not in started


def _imports(trial: Db, line: str) -> bool:
    trial.run("SAVEPOINT line")
    try:
        transfer.append_line(trial, line)
    except transfer.BadLine:
        trial.run("ROLLBACK TO line")
        return False
    finally:
        trial.run("RELEASE line")
    return True
