"""Which of a checkout's folders hold work that git could not bring back.

Git is asked once for the whole checkout, so the time does not grow with the number of paths.
"""

import os

from ratchet.errors import RatchetError
from ratchet.guard import places
from ratchet.guard.tracking import Tracking
from ratchet.shell import paths
from ratchet.vcs.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.vcs.git import FileStatus


class Uncommitted:
    """Answers for real paths in one checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._root = checkout.root
        self._tracking = Tracking(checkout)
        self._work: dict[bool, dict[str, FileStatus]] = {}
        self._failure: RatchetError | None = None

    def is_ignored(self, path: str) -> bool:
        return self._tracking.ignores(paths.relative(path, self._root))

    def edits_in(self, folder: str) -> str | None:
        """Complete "This would delete FOLDER, …" if tracked files in it may have been edited."""
        try:
            found = self._work_in(folder)
        except RatchetError as error:
            return f"and git cannot tell whether it holds uncommitted work. Ask the owner. {error}"
        if found is None or found.is_untracked:
            return None
        return f"which holds uncommitted edits to {found.path}. Commit or `git stash` them first."

    def new_file_in(self, folder: str) -> str | None:
        """Return an untracked file in a folder for which `edits_in` has found nothing."""
        found = self._work_in(folder)
        if found is None:
            return None
        return found.path

    def is_all_committed(self, path: str) -> bool:
        """Return whether git is sure to have all that is at or under a path, except caches."""
        name = paths.relative(path, self._root)
        if not name:
            return False
        if not os.path.lexists(path) or places.is_cache(name):
            return True
        if self.is_ignored(path):
            return False
        try:
            return name not in self._work_by_path(ignored=True)
        except RatchetError:
            return False

    def _work_in(self, folder: str) -> "FileStatus | None":
        name = paths.relative(folder, self._root)
        is_generated = places.is_cache(name) or places.is_build_output(name)
        if is_generated and not self._tracking.may_track(name):
            return None
        if not holds_files(folder):
            return None
        return self._work_by_path(ignored=False).get(name)

    def _work_by_path(self, *, ignored: bool) -> "dict[str, FileStatus]":
        """Map each uncommitted file, and each folder above one, to such a file's status."""
        if self._failure:
            raise self._failure
        if ignored not in self._work:
            from ratchet.vcs import git

            try:
                self._work[ignored] = _by_path(git.file_statuses(self._root, ignored=ignored))
            except RatchetError as error:
                self._failure = error
                raise
        return self._work[ignored]


def holds_files(path: str) -> bool:
    """Return whether a path is a file, or a folder with a file somewhere in it."""
    return not os.path.isdir(path) or any(files for _, _, files in os.walk(path))


def _by_path(statuses: "list[FileStatus]") -> "dict[str, FileStatus]":
    found: dict[str, FileStatus] = {}
    for status in statuses:  # Git lists tracked files first, so an edit hides a new file.
        is_deleted = status.unstaged == "D" or status.staged + status.unstaged == "D "
        if is_deleted or (status.is_untracked and places.is_cache(status.path)):
            continue
        name = status.path.rstrip("/")
        while name and name not in found:
            found[name] = status
            name = name.rpartition("/")[0]
    return found
