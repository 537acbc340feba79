"""Which new files and folders a checkpoint covers. What is covered once stays covered."""

import os

from ratchet.guard import places
from ratchet.undo import model, objects
from ratchet.undo.trees import MB, Tree

# An ignored file, or an ignored folder, is covered up to these sizes.
SMALL_FILE_BYTES = MB
SMALL_FOLDER_BYTES = 20 * MB
SMALL_FOLDER_FILES = 1000
# These are left out where git ignores them, as are the guard's names for a build's output.
_DEPENDENCY_NAMES = ("vendor", "venv", "Pods", "bower_components", ".terraform", "out", "obj")


class CoveragePolicy:
    """Decides for one save. Git is asked only if the answer depends on it, and then once."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._listings: tuple[set[str], set[str]] | None = None
        self._rules: dict[str, int] = {}
        # The new files and bytes of this save: in all, under "", and in each ignored folder.
        self._added: dict[str, tuple[int, int]] = {}

    def includes(self, path: str, size: int, *, is_folder: bool, was_left_out: bool) -> bool:
        """Return whether to save a path that the last checkpoint does not hold."""
        full = os.path.join(self._tree.root, path)
        folder = path if is_folder else path.rpartition("/")[0]
        if places.is_cache(path) or (is_folder and _is_marked_as_cache(full)):
            tracked, _ = self._ask_git()
            return path in tracked
        if was_left_out or _is_output(folder):
            return not self._is_ignored(path)
        if not is_folder and self._floods_ignored_folder(path, size):
            return False
        if not is_folder:
            return size <= SMALL_FILE_BYTES or not self._is_ignored(path)
        if self._listings is not None and not self._is_ignored(path):
            return True
        return is_small_folder(full) or not self._is_ignored(path)

    def rules_stamp(self, folder: str) -> int:
        """Return a number that differs when git may track or ignore other files in a folder."""
        if folder not in self._rules:
            files = [os.path.join(self._tree.root, folder, ".gitignore")]
            outer = 0
            if folder:
                outer = self.rules_stamp(folder.rpartition("/")[0])
            else:
                files += self._git_files().values()
            times = [os.stat(file).st_ctime_ns for file in files if os.path.exists(file)]
            self._rules[folder] = abs(hash((outer, *times)))
        return self._rules[folder]

    def _floods_ignored_folder(self, path: str, size: int) -> bool:
        """Return whether a script has filled an ignored folder that was small, and so covered."""
        if not self._add("", size):
            return False
        _, ignored = self._ask_git()
        folders = [folder for folder in model.parents(path) if folder in ignored]
        if not folders:
            return False
        return self._add(folders[-1], size)

    def _add(self, folder: str, size: int) -> bool:
        """Count a new file, and return whether there are now more than a small folder holds."""
        files, total = self._added.get(folder, (0, 0))
        self._added[folder] = (files + 1, total + size)
        return files + 1 > SMALL_FOLDER_FILES or total + size > SMALL_FOLDER_BYTES

    def _is_ignored(self, path: str) -> bool:
        _, ignored = self._ask_git()
        return path in ignored or not ignored.isdisjoint(model.parents(path))

    def _git_files(self) -> dict[str, str]:
        """Return the repo's files that say what is tracked and ignored, by their usual names."""
        found = self._tree.checkout()
        if found is None:
            return {}
        return {
            "index": os.path.join(found.git_dir, "index"),
            "info/exclude": os.path.join(found.common_dir, "info", "exclude"),
        }

    def _ask_git(self) -> tuple[set[str], set[str]]:
        """Return the tracked paths with their folders, and the ignored ones."""
        if self._listings is not None:
            return self._listings
        import tempfile

        # Git works on copies, because even reading a split index touches a file in `.git`.
        with tempfile.TemporaryDirectory(prefix="ratchet-undo-") as scratch:
            self._copy_git_files(scratch)
            tracked = self._list(scratch, "--cached")
            if not tracked and os.path.exists(os.path.join(scratch, "index")):
                os.unlink(os.path.join(scratch, "index"))  # It may be one that git cannot read.
            ignored = self._list(scratch, "-o", "-i", "--exclude-standard", "--directory")
        for folder in {path.rpartition("/")[0] for path in tracked}:
            tracked.update([folder, *model.parents(folder)])
        self._listings = (tracked, ignored)
        return self._listings

    def _copy_git_files(self, scratch: str) -> None:
        import glob
        import shutil

        objects.create(scratch)
        os.mkdir(os.path.join(scratch, "info"))
        files = self._git_files()
        if files:
            git_dir = os.path.dirname(files["index"])
            for name in glob.glob("sharedindex.*", root_dir=git_dir):
                files[name] = os.path.join(git_dir, name)
        for name, source in files.items():
            if os.path.isfile(source):
                shutil.copyfile(source, os.path.join(scratch, name))
        if len(self._tree.head() or "") == 64:  # The repo uses SHA-256.
            with open(os.path.join(scratch, "config"), "w") as file:
                file.write("[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256\n")

    def _list(self, scratch: str, *options: str) -> set[str]:
        place = ("-C", self._tree.root, "--work-tree=.")
        names = objects.git(scratch, *place, "ls-files", "-z", *options).stdout.split(b"\0")
        return {os.fsdecode(name).removesuffix("/") for name in names if name}


def is_small_folder(folder: str) -> bool:
    files = size = 0
    for parent, _, names in os.walk(folder):
        files += len(names)
        if files > SMALL_FOLDER_FILES:
            return False
        paths = [os.path.join(parent, name) for name in names]
        size += sum(os.lstat(path).st_size for path in paths if os.path.lexists(path))
        if size > SMALL_FOLDER_BYTES:
            return False
    return True


def _is_output(folder: str) -> bool:
    is_dependency = any(name in _DEPENDENCY_NAMES for name in folder.split("/"))
    return is_dependency or places.is_build_output(folder)


def _is_marked_as_cache(folder: str) -> bool:
    marks = ("pyvenv.cfg", "CACHEDIR.TAG")
    return any(os.path.exists(os.path.join(folder, mark)) for mark in marks)
