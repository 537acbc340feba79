"""Deletions and overwrites that cannot be undone, and writes to a disk."""

import os

from ratchet.guard import places
from ratchet.guard.call import ASK, BLOCK, Call
from ratchet.shell import DELETE, MOVE, UNKNOWN, WRITE, Touch, paths
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.guard.uncommitted import Uncommitted


_HARMLESS_DEVICES = ("null", "zero", "full", "stdin", "stdout", "stderr", "random", "urandom")
_HARMLESS_PREFIXES = ("fd/", "tty", "pts/", "shm/", "tcp/", "udp/", "clipboard", "console")
_VITAL_TO_GIT = (
    "",
    "HEAD",
    "config",
    "index",
    "logs",
    "objects",
    "packed-refs",
    "refs",
    "reftable",
)
_KERNEL_FOLDERS = ("/dev/", "/proc/", "/sys/")
_INSTEAD = "Delete only subfolders of the checkout or temp files, or ask the owner to do it."
_OUTSIDE = "which is outside the repo and the temp folders"


def objections(call: Call) -> "Objections":
    """Object to deletions and overwrites that lose work, damage git or write to a device."""
    losses = _Losses(call)
    moved_away = set()
    for touch in call.changes:
        if touch.verb == WRITE and _is_device(touch.path):
            device = paths.shown(touch.path)
            yield BLOCK, f"This would overwrite the device {device}. Write to a file instead."
        elif touch.verb in (DELETE, MOVE) and _is_vital_to_git(touch.path, call):
            lost = f"This would remove {paths.shown(touch.path)}, which git cannot do without."
            yield BLOCK, f"{lost} Use a git command instead, or ask the owner."
        elif touch.verb == DELETE:
            yield from _deletion(touch, losses)
        elif touch.verb == MOVE:
            moved_away.add(touch.path)
        elif (touch.replaces or call.tool == "Write") and touch.path not in moved_away:
            yield from _overwriting(touch.path, losses)


def _is_device(path: str) -> bool:
    name = path.removeprefix("/dev/")
    return (
        name != path and name not in _HARMLESS_DEVICES and not name.startswith(_HARMLESS_PREFIXES)
    )


def _is_vital_to_git(path: str, call: Call) -> bool:
    git_dir = call.repo.common_dir
    if not paths.within(path, git_dir) or path.endswith(".lock"):
        return (
            os.path.basename(path) == ".git" and os.path.dirname(path) in call.repo.linked_roots()
        )
    return paths.relative(path, git_dir).partition("/")[0] in _VITAL_TO_GIT


def _overwriting(path: str, losses: "_Losses") -> "Objections":
    if losses.is_only_copy_outside(path):
        problem = f"This would overwrite {paths.shown(path)}, {_OUTSIDE}."
        yield ASK, f"{problem} Edit it or append to it instead, or write to a new file."


def _deletion(touch: Touch, losses: "_Losses") -> "Objections":
    path = touch.path
    swept = None
    if touch.match and touch.recursive:
        swept = touch.match.sweeps
    if swept and UNKNOWN not in swept:
        loss = losses.contents_loss(swept)
        if loss:
            yield BLOCK, f"This would empty {paths.shown(swept)}, {loss}"
            return
        yield from _new_files(swept, losses)
    if UNKNOWN in path:
        yield from _unknown_deletion(touch, losses)
        return
    loss = losses.loss(touch)
    if loss:
        yield BLOCK, f"This would delete {paths.shown(path)}, {loss}"
    elif losses.is_only_copy_outside(path):
        problem = f"This would delete {paths.shown(path)}, {_OUTSIDE}."
        yield ASK, f"{problem} Leave it, or move it aside instead."
    elif touch.recursive:
        yield from _new_files(path, losses)


def _new_files(folder: str, losses: "_Losses") -> "Objections":
    """Ask before new files are deleted: only the person can tell new work from leftovers."""
    name = losses.new_file_in(folder)
    if name:
        problem = f"This would delete new files in {paths.shown(folder)}, such as {name}."
        yield ASK, f"{problem} Commit them first, or delete the ones that you made by name."


def _unknown_deletion(touch: Touch, losses: "_Losses") -> "Objections":
    path = touch.path
    folder = paths.known_folder(path)
    if not (touch.recursive or touch.match):
        return
    climbs = ".." in paths.relative(path, folder).split("/")
    if folder and losses.is_outside(os.path.join(folder, UNKNOWN)):
        yield BLOCK, f"This would delete {paths.shown(path)}, outside the repo. {_INSTEAD}"
        return
    if not touch.recursive or (folder and path.endswith(paths.FOUND)):
        return
    name, _, deeper = paths.relative(path, folder).partition("/")
    # A name that is wholly unknown may be empty, and then the folder itself goes.
    may_be_the_folder = not name.strip(UNKNOWN + "*") and not deeper.strip(UNKNOWN + "*/")
    if not folder or climbs or (may_be_the_folder and losses.tree_loss(folder)):
        problem = (
            f"The guard cannot tell what {paths.shown(path)} is, which this deletes recursively."
        )
        yield ASK, f"{problem} Spell the path out instead."


class _Losses:
    """What would be lost with a path.

    Each answer completes "This would delete X, …", and goes on to say what to do instead.
    """

    def __init__(self, call: Call) -> None:
        self._call = call
        self._home = places.home_folder()
        self._roots = [call.repo.main, *call.repo.linked_roots()]
        self._moves_files = any(touch.verb == MOVE for touch in call.changes)
        self._checkouts: dict[str, Uncommitted] = {}

    def loss(self, touch: Touch) -> str | None:
        folder, name = os.path.split(touch.path)
        if name == ".git" and self._is_kept_root(folder):
            return f"a checkout's git directory. {_INSTEAD}"
        if touch.recursive:
            return self.tree_loss(touch.path)
        if touch.match and self.is_outside(touch.path) and not self._loses_nothing(touch.path):
            return f"one of a pattern's matches outside the repo. {_INSTEAD}"
        return None

    def contents_loss(self, folder: str) -> str | None:
        """Return the loss from emptying a folder. For a temp folder, only home or a repo counts."""
        if folder in places.temp_folders():
            return self._holds_too_much(folder)
        return self.tree_loss(folder)

    def tree_loss(self, path: str) -> str | None:
        """Return why a folder must not be deleted with all that it holds, or None if it may be."""
        loss = self._holds_too_much(path)
        if loss:
            return loss
        if self._is_kept_root(path):
            return f"a checkout's root (`git worktree remove` removes a worktree). {_INSTEAD}"
        if paths.within(path, self._call.repo.common_dir) and not path.endswith(".lock"):
            return f"part of the git directory. {_INSTEAD}"
        if self.is_outside(path):
            if self._loses_nothing(path):
                return None
            return f"{_OUTSIDE}. {_INSTEAD}"
        holder = self._holder_of_folder(path)
        if holder is None:
            return None
        return holder.edits_in(path)

    def new_file_in(self, path: str) -> str | None:
        """Return a file in a folder of this repo that git neither tracks nor ignores."""
        holder = self._holder_of_folder(path)
        if holder is None:
            return None
        return holder.new_file_in(path)

    def is_outside(self, path: str) -> bool:
        """Return whether a path is outside the repo, the temp folders and the hosts' folders."""
        if any(paths.within(path, root) for root in self._roots):
            return False
        if places.is_temp(path) or places.is_hosts_own(path):
            return False
        return not places.is_record_of_scratch(self._call, path)

    def is_only_copy_outside(self, path: str) -> bool:
        """Return whether a path is a file outside the repo that git or a tool cannot restore."""
        if path.startswith(_KERNEL_FOLDERS) or not os.path.isfile(path) or os.path.islink(path):
            return False
        if not self.is_outside(path) or places.is_user_cache(path):
            return False
        return not self._is_kept_by_another_repo(path)

    def _loses_nothing(self, path: str) -> bool:
        """Return whether `standard` allows deleting a folder or a match outside the repo."""
        if not self._call.is_standard:
            return False
        return self._is_absent_from_own_folder(path) or self._is_kept_by_another_repo(path)

    def _is_absent_from_own_folder(self, path: str) -> bool:
        """Return whether a path is missing, and stays so, in the session's own project."""
        folder = paths.real(self._call.cwd)
        if paths.within(self._home, folder) or not paths.within(path, folder):
            return False
        if os.path.lexists(path):
            return False
        return not self._moves_files

    def _is_kept_by_another_repo(self, path: str) -> bool:
        holder = checkout.enclosing(path)
        if holder is None or paths.within(path, os.path.join(holder.root, ".git")):
            return False
        return self._uncommitted(holder).is_all_committed(path)

    def _holds_too_much(self, path: str) -> str | None:
        if path == os.path.dirname(path):
            return f"the root of the file system. {_INSTEAD}"
        if path == self._home:
            return f"the home folder. {_INSTEAD}"
        if paths.within(self._home, path):
            return f"which holds the home folder. {_INSTEAD}"
        if any(paths.within(root, path) and root != path for root in self._roots):
            return f"which holds a checkout. {_INSTEAD}"
        return None

    def _is_kept_root(self, path: str) -> bool:
        if path in self._roots:
            return True
        if not checkout.git_dir_of(path) or places.is_in_scratch_repo(self._call, path):
            return False
        return not self._is_ignored(path)

    def _is_ignored(self, path: str) -> bool:
        """Return whether git ignores the path. A clone there, such as a dependency, is no work."""
        holder = self._call.checkout_of(path)
        return holder is not None and self._uncommitted(holder).is_ignored(path)

    def _holder_of_folder(self, path: str) -> "Uncommitted | None":
        """Return this repo's checkout, or the submodule in it, that may have work in a folder."""
        if not os.path.isdir(path) or os.path.islink(path) or not self._call.checkout_of(path):
            return None
        holder = checkout.enclosing(path)
        if holder is None or self._is_ignored(path):
            return None
        return self._uncommitted(holder)

    def _uncommitted(self, holder: checkout.Checkout) -> "Uncommitted":
        from ratchet.guard.uncommitted import Uncommitted

        if holder.root not in self._checkouts:
            self._checkouts[holder.root] = Uncommitted(holder)
        return self._checkouts[holder.root]
