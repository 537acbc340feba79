"""Where checkpoints are kept, and how a folder's are found with or without its repo.

`undo/stores/STORE` holds one repo's blobs, and `trees/KEY` in it the log of each of its checkouts.
"""

import os

from ratchet import clock, config, fast_startup, home
from ratchet.files import lock
from ratchet.undo import log, objects
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from typing import Any

STORES = ("undo", "stores")
DAMAGED = ("undo", "damaged")
MB = 1024 * 1024


class Store:
    """The blobs that a repo's checkouts share."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = home.path(*STORES, name)

    def locked(self, wait: float) -> "AbstractContextManager[None]":
        """Keep out other saves and restores. The lock is outside, so the store can be moved."""
        path = os.path.join(home.make_folder("undo", "locks"), self.name)
        return lock.held(path, wait=wait, doing="saving or restoring a checkpoint")

    def trees(self) -> "list[Tree]":
        found = []
        for key in home.names(*STORES, self.name, "trees"):
            tree = Tree(self, "", key)
            tree.root = tree.about().get("root", "")
            found.append(tree)
        return found

    def prepare(self) -> None:
        """Make the store if it is new, and mend the parts that hold no data."""
        home.make_folder("undo")
        home.make_folder(*STORES)
        home.make_folder(*STORES, self.name)
        has_head = home.read(*STORES, self.name, "HEAD").startswith(b"ref: refs/")
        folders = [os.path.join(self.folder, name) for name in ("refs", "objects/pack")]
        if not has_head or not all(map(os.path.isdir, folders)):
            objects.create(self.folder)

    def set_aside(self, problem: str) -> str:
        """Move a damaged store out of the way. Returns the line that is left for the user."""
        aside = os.path.join(home.make_folder(*DAMAGED), f"{self.name}-{os.urandom(4).hex()}")
        os.rename(self.folder, aside)
        os.utime(aside)
        notice = (
            f"A store of checkpoints was damaged ({problem}), so earlier steps cannot be undone. "
            f"It was moved to {aside}, and a new one takes its place. Your files are untouched."
        )
        home.leave_notice(notice)
        return notice


class Tree:
    """One checkout's checkpoints. The checkout need not exist any more."""

    def __init__(self, store: Store, root: str, key: str = "") -> None:
        self.store = store
        self.root = root
        self.parts = (*STORES, store.name, "trees", key or home.key(root))
        self.folder = home.path(*self.parts)

    def about(self) -> "dict[str, Any]":
        """Return what was last noted of the checkout: its `root`, `inode` and `main` checkout."""
        try:
            about = fast_startup.loads(home.read(*self.parts, "about").decode())
        except ValueError:
            return {}
        return about if isinstance(about, dict) else {}

    def note_place(self) -> None:
        about = self.about()
        inode = _inode(self.root) or about.get("inode")
        current = {"root": self.root, "inode": inode, "main": self.main()}
        if current != about:
            home.write(*self.parts, "about", data=fast_startup.dumps(current).encode())

    def checkout(self) -> checkout.Checkout | None:
        git_dir = checkout.git_dir_of(self.root)
        if git_dir is None:
            return None
        return checkout.Checkout(self.root, git_dir)

    def main(self) -> str:
        found = self.checkout()
        if found is not None:
            return found.main
        return str(self.about().get("main", self.root))

    def head(self) -> str | None:
        found = self.checkout()
        if found is None:
            return None
        return found.head()

    def config(self) -> config.Config:
        return config.load(self.main())

    def age_in_days(self) -> float:
        """Return how long ago the last checkpoint was saved."""
        path = os.path.join(self.folder, "log")
        if not os.path.exists(path):
            path = self.folder
        return (clock.now() - os.path.getmtime(path)) / 86400

    def relative(self, path: str) -> str | None:
        """Return a path as the tree names it, or None if it is outside. A link stays itself."""
        folder, name = os.path.split(os.path.normpath(os.path.join(self.root, path)))
        full = os.path.join(checkout.real_path(folder), name)
        if not os.path.islink(full):
            full = checkout.in_disk_case(full)
        inside = self.root + os.sep
        if full.startswith(inside):
            return full.removeprefix(inside).replace(os.sep, "/")
        if self.root in (full, checkout.real_path(full)):
            return ""
        return None


def stores() -> list[Store]:
    return [Store(name) for name in home.names(*STORES) if "." not in name]


def at(root: str) -> Tree:
    """Return the tree of the checkout with this root. It has no checkpoints if it is new."""
    root = checkout.real_path(root)
    found = _existing(root)
    if found is not None:
        return found
    main = Tree(Store(home.key(root)), root).main()
    sibling = _existing(main)
    if sibling:
        return Tree(sibling.store, root)
    return Tree(Store(home.key(main)), root)


def find(path: str) -> Tree | None:
    """Return the innermost tree with checkpoints that holds a path, which need not exist."""
    folder = checkout.real_path(path)
    while True:
        found = _existing(folder)
        if found is not None:
            return found
        parent = os.path.dirname(folder)
        if parent == folder or is_linked_worktree(folder):
            return None
        folder = parent


def is_linked_worktree(folder: str) -> bool:
    """Return whether `git worktree add` made this folder, which is then a tree of its own."""
    git_dir = checkout.git_dir_of(folder)
    return git_dir is not None and os.path.basename(os.path.dirname(git_dir)) == "worktrees"


def _existing(root: str) -> Tree | None:
    for store in stores():
        tree = Tree(store, root)
        if os.path.isdir(tree.folder):
            return tree
    return _renamed(root)


def _renamed(root: str) -> Tree | None:
    """Return the tree of a checkout that had another name, and file it under this one."""
    inode = _inode(root)
    for store in stores():
        for old in store.trees():
            if inode is None or old.about().get("inode") != inode or _inode(old.root) == inode:
                continue
            # A deleted checkout's inode number is soon given to another folder.
            if not log.has_file_in(old, root):
                continue
            tree = Tree(store, root)
            with store.locked(wait=2):
                if os.path.isdir(old.folder):
                    os.rename(old.folder, tree.folder)
                    tree.note_place()
            return tree
    return None


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
