"""Done tasks whose work has not reached their base branch.

Closing a task records any work that its base lacks. A file in the cache lists the tasks that are
still waiting, each with the refs and files that git was last asked about. So a reader starts git
only after one of those has changed, and never writes to the database. Session hooks load this.
"""

import os

from ratchet import fast_startup, home, store
from ratchet.errors import RatchetError
from ratchet.store import closings, tasks
from ratchet.vcs.checkout import base_refs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from ratchet.board.caller import Caller
    from ratchet.store.catalogue.board import UnmergedWork
    from ratchet.store.tasks import Task

    class UnmergedEntry(TypedDict):
        """A task's work, and what the answer "unmerged" rests on.

        That is the `tip` of its branch, the `times` of its uncommitted files, and in `judged_at`
        the tips of its base. `paths` are the files that the work changes, if they are few.
        """

        work: UnmergedWork
        root: str
        tip: str
        times: list[int | None]
        judged_at: list[str] | None
        paths: list[str]


# The cache is rewritten when it is this many events behind, so that catching up stays cheap.
_MAX_LAG = 500


def find(caller: "Caller") -> "list[Task]":
    """Return the repo's unmerged tasks, oldest first, leaving out the archived ones."""
    waiting = entries(caller)
    if not waiting:
        return []
    with store.reading() as db:
        found = [tasks.get(db, task_id) for task_id in waiting]
    shown = [task for task in found if task and task.status == "done" and not task.archived]
    for task in shown:
        task.landed = False
    return sorted(shown, key=lambda task: task.number)


def find_if_cached(caller: "Caller") -> "list[Task]":
    """Return what `find` does, unless that means reading the whole log, which a hook cannot."""
    if not os.path.exists(home.path(*_cache_name(caller))):
        return []
    return find(caller)


def mark(caller: "Caller", found: "Iterable[Task]") -> None:
    """Set `landed` on each done task. This may start git, so no transaction may be open."""
    done = [task for task in found if task.status == "done"]
    if not done:
        return
    waiting = entries(caller)
    for task in done:
        task.landed = task.id not in waiting


def marked(caller: "Caller", task: "Task") -> "Task":
    """Return the task, with `landed` set."""
    mark(caller, [task])
    return task


def entries(caller: "Caller") -> "dict[str, UnmergedEntry]":
    """Return the work of each unmerged task, by its id."""
    position, waiting = _load(caller)
    legacy: list[Task] = []
    with store.reading() as db:
        if not closings.is_in_log(db, position):  # There is no cache, or the log was replaced.
            position = (0, "")
            waiting = {}
            legacy = closings.done_in(db, caller.repo, caller.checkout.linked_roots())
        latest = closings.latest_position(db)
        moved = closings.moved_since(db, caller.repo, position[0], list(waiting))

    for task, work in moved:
        waiting.pop(task.id, None)
        if work:
            waiting[task.id] = _entry(task, work)
    for task in legacy:
        if task.id not in waiting:
            _add_legacy(caller, waiting, task)
    was_judged = _drop_landed(caller, waiting)
    if moved or was_judged or not position[0] or latest[0] - position[0] > _MAX_LAG:
        _save(caller, latest, waiting)
    return waiting


def _entry(task: "Task", work: "UnmergedWork") -> "UnmergedEntry":
    return {
        "work": work,
        "root": task.worktree or task.repo,
        "tip": work["head"],
        "times": [],
        "judged_at": None,
        "paths": [],
    }


def _add_legacy(caller: "Caller", waiting: "dict[str, UnmergedEntry]", task: "Task") -> None:
    from ratchet.board.unmerged import detection

    work = detection.of_legacy_task(caller, task)
    if work:
        waiting[task.id] = _entry(task, work)


def _drop_landed(caller: "Caller", waiting: "dict[str, UnmergedEntry]") -> bool:
    """Ask git about each entry whose refs or files have changed. Returns whether any had."""
    bases = {entry["work"]["base"] for entry in waiting.values()}
    tips = {base: _base_tips(caller, base) for base in bases}
    stale = {}
    for task_id, entry in waiting.items():
        tip = _branch_tip(caller, entry) or entry["tip"]
        times = _file_times(entry)
        if (tip, times) != (entry["tip"], entry["times"]):
            entry.update({"tip": tip, "times": times, "judged_at": None})
        if entry["judged_at"] != tips[entry["work"]["base"]]:
            stale[task_id] = entry
    if not stale:
        return False
    from ratchet.board.unmerged import detection

    try:
        landed = detection.landed_among(caller.repo, stale)
    except RatchetError:
        return False  # The board stays readable while git is not. The next reader asks again.
    for entry in stale.values():
        entry["judged_at"] = tips[entry["work"]["base"]]
    for task_id in landed:
        del waiting[task_id]
    return True


def _base_tips(caller: "Caller", base: str) -> list[str]:
    tips = [caller.checkout.commit_of(ref) for ref in base_refs(base)]
    return [tip for tip in tips if tip]


def _branch_tip(caller: "Caller", entry: "UnmergedEntry") -> str | None:
    branch = entry["work"]["branch"]
    if branch is None:
        return None
    return caller.checkout.commit_of(f"refs/heads/{branch}")


def _file_times(entry: "UnmergedEntry") -> list[int | None]:
    """Return when each file that was left uncommitted last changed."""
    times: list[int | None] = []
    for path in entry["work"]["files"]:
        try:
            times.append(os.lstat(os.path.join(entry["root"], path)).st_mtime_ns)
        except OSError:
            times.append(None)
    return times


def _cache_name(caller: "Caller") -> tuple[str, ...]:
    return "cache", "unmerged", fast_startup.fingerprint(os.fsencode(caller.repo))


def _load(caller: "Caller") -> "tuple[tuple[int, str], dict[str, UnmergedEntry]]":
    try:
        event, at, waiting = fast_startup.loads(home.read(*_cache_name(caller)).decode())
    except (ValueError, TypeError):
        return (0, ""), {}
    return (event, at), waiting


def _save(caller: "Caller", position: tuple[int, str], waiting: "dict[str, UnmergedEntry]") -> None:
    try:
        home.write(*_cache_name(caller), data=fast_startup.dumps([*position, waiting]).encode())
    except OSError:
        pass  # A sandbox may keep the state folder read-only. The next reader asks git again.
