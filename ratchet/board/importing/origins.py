"""Recognising the tasks that an earlier import brought.

An id means something only within its tracker: most Task Master projects have a task 1. So a file
is first matched with one of the trackers seen before, by where it lies and by what it holds.
"""

import hashlib
import os
import re
from collections import defaultdict
from pathlib import Path

from ratchet import store
from ratchet.board.caller import Caller
from ratchet.board.importing.formats import TaskFormat
from ratchet.board.importing.model import SourceTask, Tracker
from ratchet.files import text
from ratchet.store import tasks as stored_tasks
from ratchet.store.sources import SourceRow
from ratchet.vcs import checkout, git

# With this many ids in common and no task alike, a file has been replaced, not edited.
_REPLACED = 3


def place_of(caller: Caller, path: Path | None) -> str:
    """Return a name for a file that is the same in every clone and worktree of its repo."""
    if path is None:
        return ""
    real = Path(checkout.real_path(str(path)))
    found = checkout.find(str(real.parent))
    if found is None:
        return text.printable(str(real))
    inside = text.printable(real.relative_to(found.root).as_posix())
    if found.main == caller.repo:
        return inside
    first_commit = git.root_commit(found.root)
    if first_commit and first_commit == git.root_commit(caller.checkout.root):
        return inside
    return f"{first_commit or text.printable(found.main)}:{inside}"


def fingerprint(task: SourceTask) -> str:
    signature = task.signature
    if signature is None:
        signature = task.title
    return hashlib.sha256(signature.encode(errors="replace")).hexdigest()[:16]


def earlier_rows(
    caller: Caller, tracker: Tracker, place: str, kind: TaskFormat, rows: list[SourceRow]
) -> list[SourceRow]:
    """Return the rows that came from this same tracker. There are none if it is new."""
    by_origin = defaultdict(list)
    for row in rows:
        by_origin[row.origin].append(row)
    ids = {task.id for task in tracker.tasks}
    fingerprints = {(task.id, fingerprint(task)) for task in tracker.tasks}

    candidates = []
    for origin, known in by_origin.items():
        places = {row.place for row in known}
        shared = len(ids & {row.id for row in known})
        alike = len(fingerprints & {(row.id, row.fingerprint) for row in known})
        is_here = bool(place) and place in places
        if tracker.address and any("://" in each for each in places):
            is_same = is_here
        elif not kind.has_ids:
            is_copy = 2 * alike > min(len(fingerprints), len(known))
            is_same = is_here or (is_copy and not _lies_beside(caller, place, places))
        elif is_here:
            is_same = alike > 0 or shared < _REPLACED
        elif shared:
            is_same = 2 * alike >= shared
        else:
            is_same = kind.is_export
        if is_same:
            candidates.append((alike, is_here, origin))
    if not candidates:
        return []
    return by_origin[max(candidates)[2]]


def _lies_beside(caller: Caller, place: str, places: set[str]) -> bool:
    """Return whether a file and one that was imported before are two files of this repo."""

    def is_in_repo(name: str) -> bool:
        is_relative = not os.path.isabs(name)
        return is_relative and os.path.isfile(os.path.join(caller.checkout.root, name))

    return is_in_repo(place) and any(map(is_in_repo, places))


def own_tasks(db: store.Db, caller: Caller, listed: list[SourceTask]) -> dict[int, int]:
    """Return the numbers of the tasks that were listed from this very board, by position."""
    found = {}
    for position, task in enumerate(listed):
        if not re.fullmatch(r"T-[0-9]{4,9}", task.id):
            continue
        here = stored_tasks.get(db, task.id)
        if here and (here.repo, here.title) == (caller.repo, task.title):
            found[position] = here.number
    return found


def match(tasks: list[SourceTask], rows: list[SourceRow], kind: TaskFormat) -> dict[int, int]:
    """Return the board's number for each task that it has already, by position in the list.

    An id may occur twice, so the tasks that have not changed are paired first. In a whole tracker,
    one whose id alone has changed is paired last, such as a promoted draft or a renamed heading.
    """
    # Each pass says whether it compares ids, and whether it compares fingerprints.
    passes = [(True, True), (True, False)]
    if not kind.is_export:
        passes.append((False, True))
    fingerprints = [fingerprint(task) for task in tasks]
    matched: dict[int, int] = {}
    for compared in passes:
        taken = set(matched.values())
        free = defaultdict(list)
        for row in reversed(rows):
            if row.task not in taken:
                free[_match_key(row.id, row.fingerprint, *compared)].append(row.task)
        for position, task in enumerate(tasks):
            numbers = free.get(_match_key(task.id, fingerprints[position], *compared))
            if numbers and position not in matched:
                matched[position] = numbers.pop()
    return matched


def _match_key(task_id: str, digest: str, by_id: bool, by_fingerprint: bool) -> tuple[str, str]:
    """Return a task's id and fingerprint, with the one that a pass ignores left blank."""
    if not by_id:
        task_id = ""
    if not by_fingerprint:
        digest = ""
    return task_id, digest
