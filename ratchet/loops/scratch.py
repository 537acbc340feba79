"""Scratch worktrees. All that a loop tries happens in one, never in the user's checkout."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

import platformdirs

from ratchet import home, process
from ratchet.board.runner import Origin, Runner
from ratchet.board.worktrees import dependencies, environment
from ratchet.board.worktrees.preparation import SETUP_SECONDS, run_setup
from ratchet.board.worktrees.scratch import bare_checkout, discard
from ratchet.files import folders, lock
from ratchet.proof import Proof
from ratchet.vcs import checkout, commits, git


class FileChange(NamedTuple):
    """A changed file. `status` is A, M, D or T, and a rename is a deletion and an addition."""

    status: str
    path: str


class Workspace:
    """Where one run makes its worktrees.

    `repo` is a git checkout. `source` is the folder whose dependencies are lent, unless `setup`
    installs them afresh.
    """

    def __init__(self, repo: str, folder: str, source: str, setup: str) -> None:
        self.repo = repo
        self.folder = folder
        self.source = source
        self.copies = f"{folder}-dependencies"
        self.setup = setup

    @contextmanager
    def scratch(self, commit: str) -> Iterator["Scratch"]:
        with self.bare_worktree(commit) as path:
            yield Scratch(self, path, commit)

    @contextmanager
    def bare_worktree(self, commit: str) -> Iterator[str]:
        """Yield a worktree of the commit, with no dependencies lent or installed."""
        path = os.path.realpath(tempfile.mkdtemp(prefix="try-", dir=self.folder))
        with bare_checkout(self.repo, path, commit):
            yield path

    def remove(self, path: str) -> None:
        discard(self.repo, path)

    def commit(self, tree: str, parent: str, message: str) -> str:
        """Make a commit that no branch holds yet. No hook runs, and no checkout changes."""
        return commits.commit(self.repo, tree, parent, message)

    def patch(self, old: str, new: str) -> bytes:
        """Return the patch that turns one commit or tree into another."""
        diff = ("diff-tree", "-r", "--patch", "--binary", "--no-ext-diff", old, new)
        return git.run(self.repo, *diff).checked().stdout

    def count_lines(self, old: str, new: str) -> tuple[int, int]:
        """Return how many lines were added, and how many removed, between two commits or trees."""
        listed = git.run(self.repo, "diff-tree", "-r", "-z", "--numstat", "--no-renames", old, new)
        rows = [row.split("\t") for row in git.names(listed.checked())]
        of_text = [row for row in rows if row[0] != "-"]
        return sum(int(row[0]) for row in of_text), sum(int(row[1]) for row in of_text)

    def commit_files(self, parent: str, files: Mapping[str, bytes], message: str) -> str:
        """Make a commit on top of another, in which these files have this content."""
        blobs = {path: commits.blob(self.repo, data, saved_as=path) for path, data in files.items()}
        return self.commit(commits.tree_with(self.repo, parent, blobs), parent, message)


@contextmanager
def workspace(
    repo: str, name: str, *, source: str | None = None, setup: str = ""
) -> Iterator[Workspace]:
    """Take the lock for a target or a lever's name, and clear away what a killed run left."""
    source = source or repo
    key = home.key(source, name)
    folder = os.path.join(platformdirs.user_cache_dir("ratchet"), "scratch", key)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    found = checkout.find(source)
    if found:
        git.exclude(found.common_dir, ".ratchet.lock", ".ratchet-state.json")
    lock_file = os.path.join(source, ".ratchet.lock")
    with lock.held(lock_file, wait=0, doing=f"running a loop on {name}", slot=int(key[:6], 16)):
        opened = Workspace(repo, folder, source, setup)
        for leftover in os.listdir(folder):
            opened.remove(os.path.realpath(os.path.join(folder, leftover)))
        yield opened


class Scratch:
    """A worktree at `base`. Commands in it need `env`, so that they test its own code."""

    def __init__(self, space: Workspace, path: str, base: str) -> None:
        self.path = path
        self.base = base
        self._space = space
        # An agent may break the worktree's link to the repo, or stage and commit what it likes.
        self._git_env = {"GIT_DIR": checkout.git_dir_of(path) or "", "GIT_WORK_TREE": path}
        self.env: dict[str, str] = {}
        if space.setup:
            run_setup(self.runner(SETUP_SECONDS), space.setup, "[loop] setup")
            self.env = environment.for_scratch(Path(path), Path(path))
        else:
            self.env = dependencies.lend(space.source, space.copies, path)
        self._untracked_at_start = self._untracked()

    def at_base(self) -> AbstractContextManager["Scratch"]:
        """Return another worktree, as this one was before any change."""
        return self._space.scratch(self.base)

    def runner(self, timeout: float) -> Runner:
        """Return the runner for this worktree. A loop's commands are settled before it starts."""
        return Runner(None, self.path, Origin.OWNER, timeout, self.env)

    def run(self, command: str, *, timeout: float, content: str = "") -> Proof:
        """Run a command whose result is not kept, such as a probe."""
        return self.runner(timeout).run(command, content=content)

    def freeze(self) -> str:
        """Write what is in the worktree now as a git tree, and return its hash.

        Ignored files that have appeared are deleted and the dependencies are put back, so that
        judges see only what would be kept.
        """
        if not self._space.setup:
            dependencies.refresh(self._space.source, self._space.copies)
        self._git("read-tree", self.base)
        self._git("add", "--all")
        if self._untracked_at_start:
            paths = b"\0".join(map(os.fsencode, self._untracked_at_start))
            restore = ("reset", "-q", self.base, "--pathspec-from-file=-", "--pathspec-file-nul")
            self._git("--literal-pathspecs", *restore, stdin=paths)
        for name in self._untracked() - self._untracked_at_start:
            stray = os.path.join(self.path, name.rstrip("/"))
            if os.path.isdir(stray) and not folders.is_link(Path(stray)):
                folders.remove(stray)
            else:
                os.unlink(stray)
        return self._git("write-tree").text

    def changes(self, tree: str) -> list[FileChange]:
        listed = git.names(
            self._git("diff-tree", "-r", "-z", "--name-status", "--no-renames", self.base, tree)
        )
        return [FileChange(*pair) for pair in zip(listed[::2], listed[1::2], strict=True)]

    def read(self, tree: str, path: str) -> bytes | None:
        """Return a file's content in a tree or a commit, or None if it is not there."""
        found = git.run(self.path, "cat-file", "blob", f"{tree}:{path}", env=self._git_env)
        return found.stdout if found.ok else None

    def _untracked(self) -> set[str]:
        """Return the untracked paths, ignored or not. A wholly untracked folder is one entry."""
        return set(git.names(self._git("ls-files", "-z", "--others", "--directory")))

    def _git(self, *args: str, stdin: bytes = b"") -> process.Result:
        return git.run(self.path, *args, stdin=stdin, env=self._git_env).checked()
