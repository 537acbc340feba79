"""Which checkout a path is in, read from git's files: hooks have no time to start git."""

import os
import sys

CONFIG_NAME = "ratchet.toml"
# Windows ignores case too, but there `os.path` already allows for it.
DISK_MAY_IGNORE_CASE = sys.platform == "darwin"
# What the file HEAD holds in a repo that keeps its refs in a reftable.
_REFTABLE_HEAD = "ref: refs/heads/.invalid"


class Checkout:
    """A working tree. `main`, the main checkout's real path, is the repo's identity."""

    __slots__ = ("common_dir", "git_dir", "main", "root")

    def __init__(self, root: str, git_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir
        shared = _first_line(os.path.join(git_dir, "commondir"))
        self.common_dir = real_path(os.path.join(git_dir, shared)) if shared else git_dir
        parent, name = os.path.split(self.common_dir)
        # A worktree of a bare repo has no main checkout, so it stands for itself.
        self.main = parent if shared and name == ".git" else root

    @property
    def is_linked(self) -> bool:
        """Whether `git worktree add` made it."""
        return self.git_dir != self.common_dir

    @property
    def opted_in(self) -> bool:
        return os.path.lexists(os.path.join(self.main, CONFIG_NAME))

    def branch(self) -> str | None:
        """The branch checked out; None on a detached HEAD."""
        _, found, name = self._head_ref().partition("refs/heads/")
        return name if found else None

    def head(self) -> str | None:
        """The commit checked out; None before the first, or if only git can read the refs."""
        head = self._head_ref()
        if not head.startswith("ref: "):
            return head or None
        ref = head.removeprefix("ref: ")
        loose = _first_line(os.path.join(self.common_dir, ref)) or _table_ref(self.common_dir, ref)
        if loose:
            return None if loose.startswith("ref: ") else loose
        try:
            with open(os.path.join(self.common_dir, "packed-refs"), "rb", buffering=0) as file:
                before, found, _ = file.readall().partition(os.fsencode(f" {ref}\n"))
        except OSError:
            return None
        return os.fsdecode(before.rpartition(b"\n")[2]) if found else None

    def linked_roots(self) -> list[str]:
        """The roots of the repo's linked worktrees that still exist."""
        records = os.path.join(self.common_dir, "worktrees")
        roots = []
        for name in os.listdir(records) if os.path.isdir(records) else []:
            record = os.path.join(records, name)
            dot_git = os.path.join(record, _first_line(os.path.join(record, "gitdir")))
            if os.path.isfile(dot_git):
                roots.append(real_path(os.path.dirname(dot_git)))
        return roots

    def _head_ref(self) -> str:
        head = _first_line(os.path.join(self.git_dir, "HEAD"))
        return _table_ref(self.git_dir, "HEAD") if head == _REFTABLE_HEAD else head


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
    """The innermost checkout that holds a path, which need not exist."""
    return enclosing(real_path(path))


def governing(path: str) -> Checkout | None:
    """The nearest checkout that has opted in: a submodule is governed by the repo around it."""
    found = find(path)
    while found and not found.opted_in:
        parent = os.path.dirname(found.root)
        found = enclosing(parent) if parent != found.root else None
    return found


def enclosing(real_path: str) -> Checkout | None:
    """`find`, for a path whose links are already resolved."""
    folder = real_path
    while True:
        if git_dir := git_dir_of(folder):
            return Checkout(folder, git_dir)
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent


def git_dir_of(folder: str) -> str | None:
    """The git directory, if this very folder is a checkout's root."""
    dot_git = os.path.join(folder, ".git")
    if not os.path.exists(dot_git):
        return None
    if os.path.isdir(dot_git):
        return dot_git if os.path.exists(os.path.join(dot_git, "HEAD")) else None
    _, found, target = _first_line(dot_git).partition("gitdir: ")
    return real_path(os.path.join(folder, target)) if found else None


def _table_ref(git_dir: str, name: str) -> str:
    if not os.path.isdir(os.path.join(git_dir, "reftable")):
        return ""
    from ratchet.vcs import reftable

    return reftable.read_ref(git_dir, name)


def _first_line(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read(4096)).partition("\n")[0].rstrip("\r")
    except OSError:
        return ""
