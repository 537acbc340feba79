"""The links between a repo and its worktrees, which git writes as absolute paths."""

import os
from contextlib import suppress

from ratchet.vcs import checkout
from ratchet.vcs.checkout import Checkout


def repair(repo: Checkout, old_main: str, old_git_dir: str) -> dict[str, str]:
    """Link a moved repo and its worktrees again. Returns those that moved, by their old roots.

    `git worktree repair` writes the same two files. It also rewrites whatever it finds at a
    worktree's old path, where another repo's worktree may be by now.
    """
    records = os.path.join(repo.common_dir, "worktrees")
    if not os.path.isdir(records):
        return {}
    moved = {}
    for name in os.listdir(records):
        record = os.path.join(records, name)
        old_record = os.path.join(old_git_dir, "worktrees", name)
        recorded = os.path.join(old_record, checkout.first_line(os.path.join(record, "gitdir")))
        old_root = os.path.dirname(os.path.normpath(recorded))
        carried = os.path.normpath(os.path.join(repo.main, os.path.relpath(old_root, old_main)))
        for root in (carried, old_root):
            if checkout.git_dir_of(root) not in (old_record, record):
                continue
            with suppress(OSError):  # Git cannot use a read-only worktree either.
                _link(record, root)
            if root != old_root:
                moved[old_root] = root
            break
    return moved


def record_main(repo: Checkout) -> None:
    """Note the main checkout in a git directory that does not say where that is."""
    if repo.common_dir == os.path.join(repo.main, ".git") or repo.has_unknown_main:
        return
    if repo.is_bare and repo.main == repo.root:
        repo.main = _best_worktree(repo)
    note = os.path.join(repo.common_dir, checkout.MAIN_NOTE)
    # A relative path still holds when a folder around both is moved.
    relative = os.path.relpath(repo.main, repo.common_dir)
    if checkout.first_line(note) != relative:
        with suppress(OSError):
            write_line(note, relative)


def write_line(path: str, line: str) -> None:
    """Replace a one-line file in one step."""
    aside = f"{path}.{os.getpid()}.tmp"
    with open(aside, "wb") as file:
        file.write(os.fsencode(line) + b"\n")
    os.replace(aside, path)


def _best_worktree(repo: Checkout) -> str:
    """Return the worktree that stands in for a bare repo's main checkout."""
    if repo.recorded_main() == repo.root:
        return repo.root
    default_branch = Checkout(repo.common_dir, repo.common_dir).branch()
    for root in repo.linked_roots():
        other = checkout.find(root)
        if other and other.branch() == default_branch and repo.may_follow(root):
            return root
    return repo.root


def _link(record: str, root: str) -> None:
    """Make a worktree and git's record of it point at each other. A link that holds is kept."""
    dot_git = os.path.join(root, ".git")
    if checkout.git_dir_of(root) != record:
        write_line(dot_git, f"gitdir: {record}")
    back_link = os.path.join(record, "gitdir")
    if os.path.normpath(os.path.join(record, checkout.first_line(back_link))) != dot_git:
        write_line(back_link, dot_git)
