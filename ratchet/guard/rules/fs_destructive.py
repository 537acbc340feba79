"""Deletions that cannot be undone, and writes to a disk."""

import os

from ratchet import checkout
from ratchet.guard.call import ASK, BLOCK, Call
from ratchet.shell import DELETE, MOVE, UNKNOWN, WRITE, Touch, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections


_HARMLESS_DEVICES = ("null", "zero", "full", "stdin", "stdout", "stderr", "random", "urandom")
_HARMLESS_PREFIXES = ("fd/", "tty", "pts/", "shm/", "tcp/", "udp/", "clipboard", "console")
_VITAL_TO_GIT = ("", "HEAD", "config", "index", "logs", "objects", "packed-refs", "refs")
_INSTEAD = "Delete only subfolders of the checkout or temp files, or ask the owner to do it."


def objections(call: Call) -> "Objections":
    places = _Places(call)
    for touch in call.changes:
        if touch.verb == WRITE and _is_device(touch.path):
            device = paths.shown(touch.path)
            yield BLOCK, f"This would overwrite the device {device}. Write to a file instead."
        elif touch.verb in (DELETE, MOVE) and _is_vital_to_git(touch.path, call):
            lost = f"This would remove {paths.shown(touch.path)}, which git cannot do without."
            yield BLOCK, f"{lost} Use a git command instead, or ask the owner."
        elif touch.verb == DELETE:
            yield from _deletion(touch, places)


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


def _temps() -> list[str]:
    named = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    folders = [*named, "/tmp", "/var/tmp", "/dev/shm"]
    return [os.path.realpath(folder) for folder in folders if os.path.isabs(folder)]


def _deletion(touch: Touch, places: "_Places") -> "Objections":
    path = touch.path
    swept = touch.match and touch.match.sweeps
    if touch.recursive and swept and UNKNOWN not in swept and (loss := places.contents_loss(swept)):
        yield BLOCK, f"This would empty {paths.shown(swept)}, {loss}. {_INSTEAD}"
    elif UNKNOWN in path:
        yield from _unknown_deletion(touch, places)
    elif loss := places.loss(touch):
        yield BLOCK, f"This would delete {paths.shown(path)}, {loss}. {_INSTEAD}"


def _unknown_deletion(touch: Touch, places: "_Places") -> "Objections":
    path = touch.path
    folder = paths.known_folder(path)
    if not (touch.recursive or touch.match):
        return
    if folder and places.is_outside(os.path.join(folder, UNKNOWN)):
        yield BLOCK, f"This would delete {paths.shown(path)}, outside the repo. {_INSTEAD}"
        return
    if not touch.recursive or (folder and path.endswith(paths.FOUND)):
        return
    name, _, deeper = paths.relative(path, folder).partition("/")
    # A name that is wholly unknown may be empty, and then the folder itself goes.
    may_be_the_folder = not name.strip(UNKNOWN + "*") and not deeper.strip(UNKNOWN + "*/")
    if not folder or ".." in deeper.split("/") or (may_be_the_folder and places.tree_loss(folder)):
        problem = f"What this deletes recursively ({paths.shown(path)}) cannot be worked out."
        yield ASK, f"{problem} Spell the path out instead."


class _Places:
    """What would be lost with a path. Each answer completes "This would delete X, …"."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._home = os.path.realpath(os.path.expanduser("~"))
        self._roots = [call.repo.main, *call.repo.linked_roots()]
        self._edited: dict[str, list[str]] = {}

    def loss(self, touch: Touch) -> str | None:
        if os.path.basename(touch.path) == ".git" and self._is_kept_root(
            os.path.dirname(touch.path)
        ):
            return "a checkout's git directory"
        if touch.recursive:
            return self.tree_loss(touch.path)
        if touch.match and self.is_outside(touch.path):
            return "one of a pattern's matches outside the repo"
        return None

    def contents_loss(self, folder: str) -> str | None:
        """Emptying a temp folder loses nothing, unless home or the repo lies in it."""
        return self._holds_too_much(folder) if folder in _temps() else self.tree_loss(folder)

    def tree_loss(self, path: str) -> str | None:
        if loss := self._holds_too_much(path):
            return loss
        if self._is_kept_root(path):
            return "a checkout's root (`git worktree remove` removes a worktree)"
        if paths.within(path, self._call.repo.common_dir) and not path.endswith(".lock"):
            return "part of the git directory"
        if self.is_outside(path):
            return "which is outside the repo and the temp folders"
        edited = self._edited_under(path)
        return f"which holds uncommitted edits to {edited}" if edited else None

    def is_outside(self, path: str) -> bool:
        if any(paths.within(path, root) for root in self._roots):
            return False
        temps = [temp for temp in _temps() if paths.within(path, temp) and path != temp]
        if paths.within(path, self._home):
            temps = [
                temp for temp in temps if paths.within(temp, self._home) and temp != self._home
            ]
        return not temps

    def _holds_too_much(self, path: str) -> str | None:
        if path == os.path.dirname(path):
            return "the root of the file system"
        if paths.within(self._home, path):
            return "the home folder" if path == self._home else "which holds the home folder"
        if any(paths.within(root, path) and root != path for root in self._roots):
            return "which holds a checkout"
        return None

    def _is_kept_root(self, path: str) -> bool:
        """A clone in ignored output, such as a build's dependency, is not anyone's work."""
        if path in self._roots or not checkout.git_dir_of(path):
            return path in self._roots
        from ratchet.guard.tracking import Tracking

        holder = self._call.checkout_of(path)
        return not (holder and Tracking(holder).ignores(paths.relative(path, holder.root)))

    def _edited_under(self, path: str) -> str | None:
        holder = self._call.checkout_of(path) if os.path.isdir(path) else None
        if holder is None:
            return None
        from ratchet.guard.tracking import Tracking

        inside = paths.relative(path, holder.root)
        if holder.root not in self._edited:
            if not Tracking(holder).may_track(inside):
                return None
            from ratchet import git

            self._edited[holder.root] = git.edited_files(holder.root)
        return next((n for n in self._edited[holder.root] if n.startswith(inside + "/")), None)
