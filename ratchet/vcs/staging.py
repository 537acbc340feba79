"""Stage a whole working tree in a copy of its index, so that the user's own is never touched."""

import os
import shutil
import stat
from collections.abc import Sequence

from ratchet import process
from ratchet.errors import RatchetError
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout

# A file above this size is hashed, but its bytes are not stored.
LARGE_BYTES = 4 * 1024 * 1024
# Ratchet's own files, and the folders in which hosts and ratchet put other worktrees.
_NOT_CONTENT = (
    ".ratchet",
    ".ratchet-state.json",
    ".ratchet.lock",
    ".ratchet-owner",
    ".claude/worktrees",
)
# `core.safecrlf` protects a commit from losing line endings. Nothing is committed here.
_SETTINGS = ("-c", "core.splitIndex=false", "-c", "core.safecrlf=false")
_SUBMODULE_MODE = "160000"
_SOME_FILES_FAILED = 1


class ScratchIndex:
    """An index in `scratch`. `objects` is the environment that says where git stores objects."""

    def __init__(self, checkout: Checkout, scratch: str, objects: dict[str, str]) -> None:
        self._checkout = checkout
        index = os.path.join(scratch, "index")
        self._env = objects | {"GIT_INDEX_FILE": index, "LC_ALL": "C"}
        # A copy spares hashing what has not changed. Git needs its time to trust it.
        real = os.path.join(checkout.git_dir, "index")
        if os.path.exists(real):
            shutil.copy2(real, index)
        self._git("update-index", "-q", "--really-refresh")  # Sees through `--assume-unchanged`.

    def add_all(self) -> None:
        """Stage every file that is content. An untracked one that cannot be read is left out."""
        changed = self._changed_files()
        unreadable = [name for name in changed if not os.access(self._path(name), os.R_OK)]
        self._refuse_tracked(unreadable)
        large = [name for name in changed if changed[name] > LARGE_BYTES and name not in unreadable]
        if large:
            # `ignoreStat` marks the entries as unchanged, so that `git add` passes them by.
            hashing = ("update-index", "--add", "--replace", "--info-only", "-z", "--stdin")
            self._git("-c", "core.ignoreStat=true", *hashing, stdin=_nul_separated(large)).checked()
        added = self._git("add", "--all", "--sparse", "--ignore-errors")
        skipped_unreadable = unreadable and added.exit_code == _SOME_FILES_FAILED
        skipped_empty_repo = b"does not have a commit" in added.stderr
        if not (skipped_unreadable or skipped_empty_repo):
            added.checked()
        removal = ("rm", "-rfq", "--cached", "--sparse", "--ignore-unmatch")
        self._git(*removal, "--", *_NOT_CONTENT, *self._inner_worktrees()).checked()

    def store_large_files(self) -> None:
        """Store the bytes that `add_all` leaves out."""
        large = [name for name, size in self._changed_files().items() if size > LARGE_BYTES]
        for name in large:
            self._git("-c", "core.compression=0", "hash-object", "-w", "--", name)

    def submodules(self) -> list[str]:
        """Return the paths of the staged submodules and nested repos."""
        entries = self._git("ls-files", "-z", "--stage").checked().stdout.split(b"\0")
        links = [entry for entry in entries if entry.startswith(_SUBMODULE_MODE.encode())]
        return [os.fsdecode(link.partition(b"\t")[2]) for link in links]

    def set_submodule(self, path: str, tree: str) -> None:
        """Let a hash stand for a submodule. Git never looks that object up."""
        self._git("update-index", "--cacheinfo", _SUBMODULE_MODE, tree, path).checked()

    def write_tree(self) -> str:
        return self._git("write-tree", "--missing-ok").checked().text

    def _changed_files(self) -> dict[str, int]:
        """Return the size of each regular file that is new or edited."""
        listed = self._git("ls-files", "-z", "--others", "--modified", "--exclude-standard")
        sizes = {}
        for name in git.names(listed.checked()):
            try:
                status = os.lstat(self._path(name))
            except OSError:
                continue  # It was deleted.
            if stat.S_ISREG(status.st_mode):
                sizes[name] = status.st_size
        return sizes

    def _refuse_tracked(self, unreadable: Sequence[str]) -> None:
        """Refuse to go on without a tracked file: the hash would miss an edit to it."""
        if not unreadable:
            return
        tracked = sorted(set(unreadable) & set(git.names(self._git("ls-files", "-z"))))
        if tracked:
            path = self._path(tracked[0])
            raise RatchetError(f"{path} is tracked, but cannot be read. Make it readable.")

    def _inner_worktrees(self) -> list[str]:
        inside = self._checkout.root + os.sep
        return [root for root in self._checkout.linked_roots() if root.startswith(inside)]

    def _path(self, name: str) -> str:
        return os.path.join(self._checkout.root, name)

    def _git(self, *args: str, stdin: bytes = b"") -> process.Result:
        options = ("--literal-pathspecs", *_SETTINGS)
        return git.run(self._checkout.root, *options, *args, env=self._env, stdin=stdin)


def _nul_separated(names: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\0" for name in names)
