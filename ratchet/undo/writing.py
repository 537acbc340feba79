"""Put files back one by one. Each is whole at every moment, and no link is ever followed."""

import os
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import user_files
from ratchet.undo import log, model, objects, planning, scan
from ratchet.undo.model import ABSENT
from ratchet.undo.trees import Tree

DAMAGED = "its saved copy is damaged"
NO_FOLDER = "a file or a link stands where its folder was"


class Restorer:
    """Writes `targets` into a checkout whose present state is saved in `index`."""

    def __init__(self, tree: Tree, index: log.Index, targets: Mapping[str, str]) -> None:
        self.left: dict[str, str] = {}
        # Unlike those that are left, these may succeed on another try.
        self.failed: dict[str, str] = {}
        self._tree = tree
        self._index = index
        self._targets = targets
        self._folder_modes: dict[Path, int] = {}

    def run(self) -> None:
        """Remove what is in the way, make the folders, write the files, then set folders' modes."""
        os.makedirs(self._tree.root, exist_ok=True)
        paths = sorted(self._targets)
        try:
            for path in reversed(paths):
                if self._is_in_the_way(path):
                    self._attempt(path, self._remove)
            for path in paths:
                if model.is_folder(self._targets[path]):
                    self._attempt(path, partial(self._make_folder, self._targets[path]))
            self._write_files()
        finally:
            # Last, and from the inside out, since a folder may be one that cannot be written.
            for folder, mode in sorted(self._folder_modes.items(), reverse=True):
                if folder.is_dir() and not folder.is_symlink():
                    folder.chmod(mode)

    def _is_in_the_way(self, path: str) -> bool:
        target = self._targets[path]
        current = self._index.states.get(path, ABSENT)
        if current == ABSENT:
            return False
        return target == ABSENT or model.is_folder(target) != model.is_folder(current)

    def _write_files(self) -> None:
        waiting: dict[str, list[str]] = {}
        for path, state in self._targets.items():
            if model.object_of(state):
                waiting.setdefault(model.object_of(state), []).append(path)
        for blob_id, data in objects.read(self._tree.store.folder, list(waiting)):
            for path in waiting.pop(blob_id):
                self._attempt(path, partial(_write, data, model.mode_of(self._targets[path])))
        for paths in waiting.values():
            self.left |= dict.fromkeys(paths, DAMAGED)

    def _attempt(self, path: str, action: Callable[[Path], None]) -> None:
        if path in self.left or path in self.failed:
            return
        try:
            folder = user_files.folder_inside(self._tree.root, os.path.dirname(path))
            full = folder / os.path.basename(path)
            if self._is_unsaved(path, full):
                self.left[path] = planning.CHANGED_SINCE
                return
            self._open_up(folder)
            action(full)
        except RatchetError:
            self.left[path] = NO_FOLDER
        except OSError as error:
            self.failed[path] = str(error.strerror)

    def _is_unsaved(self, path: str, full: Path) -> bool:
        """Return whether a file has changed in the moments since it was saved."""
        if not os.path.lexists(full):
            return False
        status = full.lstat()
        saved = self._index.states.get(path, ABSENT)
        if stat.S_ISDIR(status.st_mode):
            return False  # A folder is only ever removed when it is empty.
        if self._index.stamps.get(path) == log.stamp_of(status):
            return False
        data = scan.read_bytes(str(full), status)
        return data is None or objects.id_of(data) != model.object_of(saved)

    def _open_up(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            mode = stat.S_IMODE(folder.stat().st_mode)
            folder.chmod(mode | stat.S_IRWXU)
            self._folder_modes.setdefault(folder, mode)

    def _remove(self, full: Path) -> None:
        if full.is_dir() and not full.is_symlink():
            (full / scan.ASIDE_NAME).unlink(missing_ok=True)
            full.rmdir()
        else:
            full.unlink(missing_ok=True)

    def _make_folder(self, state: str, full: Path) -> None:
        full.mkdir(mode=0o700, exist_ok=True)
        self._folder_modes[full] = stat.S_IMODE(model.mode_of(state))
        # Set now as well, so that a restore that is killed leaves it nearly right.
        full.chmod(self._folder_modes[full] | stat.S_IRWXU)


def _write(data: bytes, mode: int, full: Path) -> None:
    """Replace a file or a link by renaming, which also spares the other names of a hard link."""
    aside = full.with_name(scan.ASIDE_NAME)
    aside.unlink(missing_ok=True)
    try:
        if stat.S_ISLNK(mode):
            aside.symlink_to(os.fsdecode(data))
        else:
            aside.touch(0o600, exist_ok=False)
            aside.write_bytes(data)
            aside.chmod(stat.S_IMODE(mode))
        aside.replace(full)
    finally:
        with suppress(OSError):
            aside.unlink(missing_ok=True)
