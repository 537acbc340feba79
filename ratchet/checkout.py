"""Which checkout a path is in, read from git's files: hooks have no time to start git."""

import os

CONFIG_NAME = "ratchet.toml"


class Checkout:
    """A working tree. `main`, the main checkout's real path, is the repo's identity."""

    __slots__ = ("common_dir", "git_dir", "main", "root")

    def __init__(self, root: str, git_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir
        shared = _first_line(os.path.join(git_dir, "commondir"))
        self.common_dir = os.path.realpath(os.path.join(git_dir, shared)) if shared else git_dir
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
        _, found, name = _first_line(os.path.join(self.git_dir, "HEAD")).partition("refs/heads/")
        return name if found else None

    def head(self) -> str | None:
        """The commit checked out; None before the first, or if only git can read the refs."""
        head = _first_line(os.path.join(self.git_dir, "HEAD"))
        if not head.startswith("ref: "):
            return head or None
        ref = head.removeprefix("ref: ")
        if loose := _first_line(os.path.join(self.common_dir, ref)):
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
                roots.append(os.path.realpath(os.path.dirname(dot_git)))
        return roots


def find(path: str) -> Checkout | None:
    """The innermost checkout that holds a path, which need not exist."""
    return enclosing(os.path.realpath(path))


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
    return os.path.realpath(os.path.join(folder, target)) if found else None


def _first_line(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read(4096)).partition("\n")[0].rstrip("\r")
    except OSError:
        return ""
