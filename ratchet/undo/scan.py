"""Compare a checkout with its index, and read the files that differ."""

import os
import stat
import time

from ratchet import home
from ratchet.undo import cover, model, objects, trees
from ratchet.undo.log import Index, stamp_of
from ratchet.undo.model import ABSENT, TOO_LARGE, UNCOVERED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

# A restore writes a file under this name, and then renames it.
ASIDE_NAME = ".ratchet-undo.tmp"
_SKIPPED_NAMES = frozenset([".git", ASIDE_NAME])
_SECOND_NS = 10**9
# A file may change twice within one tick of the clock that stamps it.
_TICK_NS = _SECOND_NS // 50
_READ_FLAGS = os.O_RDONLY
for _flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"):
    _READ_FLAGS |= getattr(os, _flag, 0)


class CheckoutScan:
    """One look at a checkout. `run` updates the index in memory, and returns what changed.

    `keep` is given each new blob. `named` paths are covered even if ignored, and read afresh.
    """

    def __init__(
        self,
        tree: trees.Tree,
        index: Index,
        keep: "Callable[[str, bytes], None]",
        max_file_bytes: float,
        named: "Collection[str]" = (),
        max_named_bytes: float = 0,
    ) -> None:
        self._root = tree.root
        self._index = index
        self._keep = keep
        self._max_file_bytes = min(max_file_bytes, objects.MAX_BLOB_BYTES)
        self._max_named_bytes = min(max(max_file_bytes, max_named_bytes), objects.MAX_BLOB_BYTES)
        self._cover = cover.CoveragePolicy(tree)
        self._named = set(named)
        self._ways_in = {folder for path in named for folder in model.parents(path)}
        self._named_folders = [path for path in named if path and self._is_small_folder(path)]
        self._state_folder = os.path.realpath(home.path())
        self._started_ns = time.time_ns()
        self._seen: set[str] = set()
        self._updates: dict[str, tuple[str, int]] = {}
        self._moved: set[str] = set()

    def run(self, only: "Collection[str] | None" = None) -> dict[str, list[str]]:
        states = self._index.states
        if only is None or "" in only:
            self._walk([""])
            gone = states.keys() - self._seen
        else:
            tops = {self._top_of(path) for path in only}
            tops = {top for top in tops if tops.isdisjoint(model.parents(top))}
            self._walk([top for top in tops if self._visit_path(top)])
            known = tops & states.keys()
            if any(model.is_folder(states[top]) for top in known):
                known |= {path for path in states if not tops.isdisjoint(model.parents(path))}
            gone = known - self._seen
        return self._update_index(gone)

    def changed_before(self, path: str, moment_ns: int) -> bool:
        """Return whether the disk's times show that a change is older than a moment."""
        around = [*model.parents(path), ""]
        witnesses = [path]
        if path in self._moved:
            witnesses += around  # A file keeps its times when its folder is renamed.
        elif not os.path.lexists(os.path.join(self._root, path)):
            witnesses = [name for name in around if os.path.lexists(os.path.join(self._root, name))]
            witnesses = witnesses[:1]
        try:
            times = [_changed_ns(os.lstat(os.path.join(self._root, name))) for name in witnesses]
        except OSError:
            return False
        return bool(times) and max(times) < moment_ns

    def _update_index(self, gone: set[str]) -> dict[str, list[str]]:
        states = self._index.states
        stamps = self._index.stamps
        touched = sorted(gone | self._updates.keys())
        before = {path: model.state_in(states, path) for path in touched}
        owners = {abs(stamps[path]): path for path in touched if stamps.get(path)}
        for path in gone:
            del states[path]
            stamps.pop(path, None)
        for path, (state, stamp) in self._updates.items():
            states[path] = state
            stamps[path] = stamp
            if owners.get(abs(stamp), path) != path:
                self._moved.update([path, owners[abs(stamp)]])
        pairs = {path: [before[path], model.state_in(states, path)] for path in touched}
        return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}

    def _top_of(self, path: str) -> str:
        """Return where a look at one path starts: at the first folder that is not as it was."""
        for folder in reversed(list(model.parents(path))):
            was_folder = model.is_folder(self._index.states.get(folder, ABSENT))
            if not was_folder or not self._is_plain_folder(folder):
                return folder
        return path

    def _walk(self, folders: list[str]) -> None:
        stamps = self._index.stamps
        while folders:
            folder = folders.pop()
            prefix = folder + "/" if folder else ""
            for entry in self._entries(folder):
                if entry.name in _SKIPPED_NAMES:
                    continue
                path = prefix + entry.name
                try:
                    status = entry.stat(follow_symlinks=False)
                except (FileNotFoundError, NotADirectoryError):
                    continue
                if stamps.get(path) == stamp_of(status) and path not in self._named:
                    self._seen.add(path)
                elif self._visit(path, status):
                    folders.append(path)

    def _entries(self, folder: str) -> "list[os.DirEntry[str]]":
        try:
            with os.scandir(os.path.join(self._root, folder)) as entries:
                return list(entries)
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _visit_path(self, path: str) -> bool:
        if not _SKIPPED_NAMES.isdisjoint(path.split("/")):
            return False
        try:
            return self._visit(path, os.lstat(os.path.join(self._root, path)))
        except (FileNotFoundError, NotADirectoryError):
            return False

    def _visit(self, path: str, status: os.stat_result) -> bool:
        """Note a path's state. Returns whether it is a folder to look into."""
        is_folder = stat.S_ISDIR(status.st_mode)
        self._seen.add(path)
        if is_folder and not self._may_enter(path):
            self._updates[path] = (UNCOVERED, 0)
            return False
        limit = self._max_named_bytes if path in self._named else self._max_file_bytes
        if not is_folder and status.st_size > limit:
            self._updates[path] = (f"{TOO_LARGE}{stamp_of(status):x}", 0)
            return False
        if not self._is_covered(path, status):
            self._updates[path] = (UNCOVERED, self._cover.rules_stamp(path.rpartition("/")[0]))
            return False
        if is_folder:
            self._updates[path] = (f"{status.st_mode:o}", 0)
            return True
        try:
            self._updates[path] = self._read(path, status)
        except (FileNotFoundError, NotADirectoryError):
            if os.path.lexists(os.path.join(self._root, path)):
                raise  # It is the store that lacks something.
            self._seen.remove(path)
        return False

    def _is_covered(self, path: str, status: os.stat_result) -> bool:
        is_folder = stat.S_ISDIR(status.st_mode)
        known = self._index.states.get(path, ABSENT)
        if model.mode_of(known) or path in self._ways_in:
            return True
        if (path in self._named and not is_folder) or model.is_within(path, self._named_folders):
            return True
        stamp = self._index.stamps.get(path)
        if known == UNCOVERED and stamp == self._cover.rules_stamp(path.rpartition("/")[0]):
            return False
        was_left_out = model.state_in(self._index.states, path) == UNCOVERED and stamp != 0
        return self._cover.includes(
            path, status.st_size, is_folder=is_folder, was_left_out=was_left_out
        )

    def _read(self, path: str, status: os.stat_result) -> tuple[str, int]:
        data = read_bytes(os.path.join(self._root, path), status)
        if data is None:
            return UNCOVERED, 0
        blob_id = objects.id_of(data)
        is_stored = blob_id == model.object_of(self._index.states.get(path, ABSENT))
        if not is_stored or path in self._named:
            self._keep(blob_id, data)
        stamp = stamp_of(status)
        if _changed_ns(status) + _TICK_NS > self._started_ns:
            stamp = -stamp
        return f"{status.st_mode:o} {blob_id}", stamp

    def _may_enter(self, path: str) -> bool:
        full = os.path.join(self._root, path)
        if full == self._state_folder or not os.access(full, os.R_OK | os.X_OK):
            return False
        return not trees.is_linked_worktree(full)

    def _is_plain_folder(self, path: str) -> bool:
        full = os.path.join(self._root, path)
        return os.path.isdir(full) and not os.path.islink(full)

    def _is_small_folder(self, path: str) -> bool:
        return self._is_plain_folder(path) and cover.is_small_folder(os.path.join(self._root, path))


def read_bytes(path: str, status: os.stat_result) -> bytes | None:
    """Return a file's bytes or a link's target. A pipe, a socket or a locked file has none."""
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(path))
    if not stat.S_ISREG(status.st_mode):
        return None
    try:
        with open(os.open(path, _READ_FLAGS), "rb", buffering=0) as file:
            return file.readall()
    except PermissionError:
        return None


def _changed_ns(status: os.stat_result) -> int:
    """Return the latest moment at which a file can have changed."""
    changed = status.st_ctime_ns
    if os.name == "nt":
        changed = max(changed, status.st_mtime_ns)  # There, `ctime` is when it was created.
    if changed % _SECOND_NS == 0:
        return changed + 2 * _SECOND_NS  # Some disks keep times to a second or two.
    return changed
