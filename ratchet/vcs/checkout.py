"""Which checkout a path is in, read from git's files: hooks have no time to start git."""

import os
import sys

CONFIG_NAME = "ratchet.toml"
# A file in a git directory that is not `MAIN/.git`. It holds the path to the main checkout.
MAIN_NOTE = "ratchet-main"
# Windows ignores case too, but there `os.path` already allows for it.
DISK_MAY_IGNORE_CASE = sys.platform == "darwin"
# What the file HEAD holds in a repo that keeps its refs in a reftable.
_REFTABLE_HEAD = "ref: refs/heads/.invalid"


class Checkout:
    """A working tree. `main` is the real path of its repo's main checkout.

    A bare repo has none, so one of its worktrees stands in.
    """

    __slots__ = ("common_dir", "git_dir", "main", "root")

    def __init__(self, root: str, git_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir
        shared = first_line(os.path.join(git_dir, "commondir"))
        if not shared and os.path.basename(os.path.dirname(git_dir)) == "worktrees":
            self.git_dir = git_dir = _moved_record(root, git_dir)
            shared = first_line(os.path.join(git_dir, "commondir"))
        self.common_dir = git_dir
        if shared:
            self.common_dir = real_path(os.path.join(git_dir, shared))
        parent, name = os.path.split(self.common_dir)
        if name == ".git":
            self.main = parent if shared else root
        elif shared or self.is_bare:
            self.main = self.recorded_main() or self._main_around() or root
        else:
            self.main = root

    @property
    def is_bare(self) -> bool:
        """Return whether the repo has no main checkout of its own."""
        if os.path.basename(self.common_dir) == ".git":
            return False
        if not self.is_linked and os.path.exists(os.path.join(self.git_dir, "index")):
            return False  # This spares a hook in a submodule the read below.
        try:
            with open(os.path.join(self.common_dir, "config"), "rb", buffering=0) as file:
                return b"bare=true" in file.readall().replace(b" ", b"").split()
        except OSError:
            return False

    @property
    def has_unknown_main(self) -> bool:
        """Return whether `main` is this checkout only because the real one cannot be found."""
        return self.main == self.root and self.is_linked != self.is_bare

    def recorded_main(self) -> str | None:
        """Return the main checkout that is noted in the git directory, if it is still there."""
        noted = first_line(os.path.join(self.common_dir, MAIN_NOTE))
        if not noted:
            return None
        main = os.path.normpath(os.path.join(self.common_dir, noted))
        git_dir = git_dir_of(main)
        if git_dir is None or not self.may_follow(main):
            return None
        if git_dir == self.common_dir:
            return main
        records = os.path.dirname(_moved_record(main, git_dir))
        if os.path.dirname(records) == self.common_dir:
            return main
        return None

    def may_follow(self, main: str) -> bool:
        """Return whether `main` can be the main checkout without switching the guard off here."""
        if os.path.lexists(os.path.join(main, CONFIG_NAME)):
            return True
        return not os.path.lexists(os.path.join(self.root, CONFIG_NAME))

    def _main_around(self) -> str | None:
        """Return the main checkout if this worktree is inside it."""
        for folder in _folders_above(self.root):
            git_dir = git_dir_of(folder)
            if git_dir is None or not self.may_follow(folder):
                continue
            if self.is_bare:
                git_dir = os.path.dirname(os.path.dirname(git_dir))
            if git_dir == self.common_dir:
                return folder
        return None

    @property
    def is_linked(self) -> bool:
        """Return whether `git worktree add` made this checkout."""
        return self.git_dir != self.common_dir

    @property
    def opted_in(self) -> bool:
        return os.path.lexists(os.path.join(self.main, CONFIG_NAME))

    def branch(self) -> str | None:
        """Return the branch that is checked out, or None on a detached HEAD."""
        _, found, name = self._head_ref().partition("refs/heads/")
        if not found:
            return None
        return name

    def head(self) -> str | None:
        """Return the current commit, or None if there is none or only git can read the refs."""
        head = self._head_ref()
        if not head.startswith("ref: "):
            return head or None
        return self.commit_of(head.removeprefix("ref: "))

    def commit_of(self, ref: str) -> str | None:
        """Return the commit of a ref that is given by its full name; None if there is none."""
        loose = first_line(os.path.join(self.common_dir, ref))
        if not loose:
            loose = _table_ref(self.common_dir, ref)
        if loose.startswith("ref: "):
            return None
        if loose:
            return loose
        try:
            with open(os.path.join(self.common_dir, "packed-refs"), "rb", buffering=0) as file:
                before, found, _ = file.readall().partition(os.fsencode(f" {ref}\n"))
        except OSError:
            return None
        if not found:
            return None
        return os.fsdecode(before.rpartition(b"\n")[2])

    def linked_roots(self) -> list[str]:
        """Return the roots of the repo's linked worktrees that still exist."""
        records = os.path.join(self.common_dir, "worktrees")
        if not os.path.isdir(records):
            return []
        roots = []
        for name in os.listdir(records):
            record = os.path.join(records, name)
            dot_git = os.path.join(record, first_line(os.path.join(record, "gitdir")))
            if os.path.isfile(dot_git):
                roots.append(real_path(os.path.dirname(dot_git)))
        return roots

    def _head_ref(self) -> str:
        head = first_line(os.path.join(self.git_dir, "HEAD"))
        if head == _REFTABLE_HEAD:
            return _table_ref(self.git_dir, "HEAD")
        return head


def real_path(path: str) -> str:
    """Return the one spelling of a path: links resolved, and in the case that the disk has."""
    return in_disk_case(os.path.realpath(path))


def in_disk_case(path: str) -> str:
    """Return an absolute path in the case that the disk has."""
    if not DISK_MAY_IGNORE_CASE:
        return path
    from ratchet.files import letter_case

    return letter_case.as_on_disk(path)


def find(path: str) -> Checkout | None:
    """Return the innermost checkout that holds a path, which need not exist."""
    return enclosing(real_path(path))


def governing(path: str) -> Checkout | None:
    """Return the nearest checkout that has opted in, such as the repo around a submodule."""
    found = find(path)
    while found and not found.opted_in:
        parent = os.path.dirname(found.root)
        if parent == found.root:
            return None
        found = enclosing(parent)
    return found


def enclosing(real_path: str) -> Checkout | None:
    """Return the innermost checkout that holds a path whose links are already resolved."""
    folder = real_path
    while True:
        git_dir = git_dir_of(folder)
        if git_dir:
            return Checkout(folder, git_dir)
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent


def git_dir_of(folder: str) -> str | None:
    """Return the git directory, if this very folder is a checkout's root."""
    dot_git = os.path.join(folder, ".git")
    if not os.path.exists(dot_git):
        return None
    if os.path.isdir(dot_git):
        if os.path.exists(os.path.join(dot_git, "HEAD")):
            return dot_git
        return None
    _, found, target = first_line(dot_git).partition("gitdir: ")
    if not found:
        return None
    return real_path(os.path.join(folder, target))


def _moved_record(root: str, record: str) -> str:
    """Find git's record of a worktree that was moved together with its repo.

    The worktree still names the old place. The record is now as far below some folder around the
    worktree as it was below that folder's old path.
    """
    if os.path.isdir(record):
        return record
    parts = record.split(os.sep)
    for folder in _folders_above(root):
        for start in range(1, len(parts) - 2):
            candidate = os.path.join(folder, *parts[start:])
            old_root = os.sep.join([*parts[:start], os.path.relpath(root, folder)])
            back_link = first_line(os.path.join(candidate, "gitdir"))
            if os.path.normpath(back_link) == os.path.join(old_root, ".git"):
                return candidate
    return record


def _folders_above(path: str) -> list[str]:
    """Return the folders around a path, the nearest first."""
    folders = []
    while os.path.dirname(path) != path:
        path = os.path.dirname(path)
        folders.append(path)
    return folders


def _table_ref(git_dir: str, name: str) -> str:
    if not os.path.isdir(os.path.join(git_dir, "reftable")):
        return ""
    from ratchet.vcs import reftable

    return reftable.read_ref(git_dir, name)


def first_line(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read(4096)).partition("\n")[0].rstrip("\r")
    except OSError:
        return ""


def base_refs(base: str) -> tuple[str, str]:
    """Return the refs that count as a base: the branch here, and as last fetched."""
    return f"refs/heads/{base}", f"refs/remotes/origin/{base}"
