"""The limit on everything that grows in the state folder, except the log.

To give a new folder a limit, add a line to `LIMITS`.
"""

import os
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ratchet import clock, home
from ratchet.board.worktrees import removal
from ratchet.store import backups
from ratchet.undo import limits
from ratchet.upkeep import in_use
from ratchet.vcs import objects

_DAY = 86400
_MB = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    """What is kept of the files or folders that `pattern` matches in `root`.

    An entry goes when nothing in it has changed for `days`. If the rest are more than `count`, or
    larger than `megabytes`, the oldest go too, though never one of the last day.
    """

    pattern: str
    days: float
    count: int | None = None
    megabytes: int | None = None
    spare: Callable[[], Collection[Path]] = frozenset
    """Returns the entries that stay whatever their age."""
    root: Callable[[], str] = home.path


LIMITS = (
    Limit("backups/*-schema-*.db", days=30, count=3),
    Limit(f"backups/{backups.REPLACED}*", days=90),
    Limit(f"backups/{backups.BEFORE_LOSS}*", days=90),
    Limit("salvaged.jsonl", days=90),
    Limit("runtime/*-*/", days=30, spare=in_use.runtimes),
    Limit("herd/*", days=30, spare=in_use.worker_commands),
    Limit("cache/config/*", days=30, count=500),
    Limit("cache/flags/*", days=30, count=500),
    Limit("cache/packs/*", days=90),
    Limit("cache/unmerged/*", days=365, count=500),
    Limit("cache/patterns-*", days=90),
    Limit("cache/bytecode", days=90, megabytes=200),
    Limit("logs/*.log.1", days=90),
    Limit("pending/*", days=1),
    Limit("allowed/*", days=1),
    Limit("notices/*", days=7),
    Limit("mail/*", days=30),
    Limit("plans/*", days=30),
    Limit("steps/*", days=7),
    Limit("cache/saved/*", days=1),
    Limit("worktrees/*", days=1, spare=in_use.session_files),
    Limit("lost/*", days=30),
    Limit("held/*", days=30),
    Limit("budgets/*", days=30),
    Limit("watch/*", days=90),
    Limit("running/*", days=90),
    Limit("out/*.txt", days=30, megabytes=100),
    Limit("out/pdf/*", days=30, megabytes=200),
    Limit("patches/*/*", days=90, megabytes=200, spare=in_use.files_of_open_runs),
    Limit("results/*", days=180, megabytes=200, spare=in_use.files_of_open_runs),
    Limit(f"{removal.KEPT_FOLDER}/*", days=removal.KEPT_DAYS),
    # The stores beside these have limits in the config, which `undo/limits.py` keeps.
    Limit("undo/damaged/*", days=7),
    # What a killed process left half made.
    Limit("content/tmp*", days=1),
    Limit("*.tmp*", days=1),
    Limit("*/*.tmp*", days=1),
    # The loops' worktrees and copies of dependencies are in the user's cache folder.
    Limit("scratch/*", days=30, spare=in_use.scratch_folders, root=in_use.cache_folder),
    Limit("checkouts/*", days=30, root=in_use.cache_folder),
    Limit("levers/*", days=30, spare=in_use.scratch_folders, root=in_use.cache_folder),
)
# An object may be in use for this long before an event cites it.
_CONTENT_GRACE_SECONDS = 7 * _DAY


@dataclass(frozen=True)
class _DiskEntry:
    path: Path
    size: int
    changed: float


def prune(*, dry_run: bool) -> dict[str, int]:
    """Remove what is over its limit. Returns the bytes freed, by the folder that held them."""
    # All is decided first, so that a database which cannot say what is needed stops the whole job.
    needed_content = in_use.content_hashes()
    doomed = {}
    for limit in LIMITS:
        for entry in _over_limit(limit):
            doomed[entry.path] = (_folder_name(entry.path, limit), entry.size)
    for name in backups.daily_names()[: -backups.KEPT_DAILY]:
        path = Path(home.path(backups.FOLDER, name))
        doomed[path] = (backups.FOLDER, path.stat().st_size)

    freed: dict[str, int] = {}
    for path, (folder, size) in doomed.items():
        if dry_run or _remove(path):
            freed[folder] = freed.get(folder, 0) + size
    size = objects.prune(needed_content, older_than=_CONTENT_GRACE_SECONDS, dry_run=dry_run)
    if size:
        freed["content"] = freed.get("content", 0) + size
    size = limits.prune(dry_run=dry_run)
    if size:
        freed["undo"] = freed.get("undo", 0) + size
    return dict(sorted(freed.items()))


def _over_limit(limit: Limit) -> list[_DiskEntry]:
    entries = []
    for path in Path(limit.root()).glob(limit.pattern):
        # A link may lead to the user's own files.
        if not path.is_symlink() and not path.parent.is_symlink():
            with suppress(FileNotFoundError):
                entries.append(_measure(path))
    entries.sort(key=lambda entry: entry.changed, reverse=True)

    now = clock.now()
    over = []
    total = 0
    for position, entry in enumerate(entries, 1):
        total += entry.size
        is_too_many = limit.count is not None and position > limit.count
        is_too_large = limit.megabytes is not None and total > limit.megabytes * _MB
        age = now - entry.changed
        if age > limit.days * _DAY or (age > _DAY and (is_too_many or is_too_large)):
            over.append(entry)
    if not over:
        return []
    spared = limit.spare()
    return [entry for entry in over if entry.path not in spared]


def _measure(path: Path) -> _DiskEntry:
    status = path.stat()
    if not path.is_dir():
        return _DiskEntry(path, status.st_size, status.st_mtime)
    size = 0
    changed = status.st_mtime
    for folder, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):
                status = os.lstat(os.path.join(folder, name))
                size += status.st_size
                changed = max(changed, status.st_mtime)
    return _DiskEntry(path, size, changed)


def _folder_name(path: Path, limit: Limit) -> str:
    top = path.relative_to(limit.root()).parts[0]
    if limit.root() == home.path():
        return top
    return os.path.join(limit.root(), top)


def _remove(path: Path) -> bool:
    """Return whether the entry is gone. One that cannot be removed keeps no other from going."""
    try:
        if path.is_dir():
            # Renamed first, since half a runtime under its own name would pass for a whole one.
            aside = path.rename(path.with_name(f"{path.name}.{os.getpid()}.tmp"))
            shutil.rmtree(aside)
        else:
            path.unlink()
    except OSError:
        return False
    return True
