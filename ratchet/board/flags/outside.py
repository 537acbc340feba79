"""Proofs that reach from a task's worktree into the main checkout, and so test its code."""

import os
import re

from ratchet.board.flags.model import Finding
from ratchet.files.text import one_line
from ratchet.store.tasks import Task

# A quoted word may hold spaces, or be a whole script. So both it and its pieces are tried.
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_PIECE = re.compile(r"""(?:\\.|[^\s'"=:;&|<>(),`])+""")
_ASKS_GIT_FOR_MAIN = re.compile(r"--git-common-dir|\bgit worktree list\b")


def findings(task: Task) -> list[Finding]:
    if not task.worktree or task.worktree == task.repo:
        return []
    found = []
    for item in task.checklist:
        path = _path_into_main(item.proof or "", task.worktree, task.repo)
        if path:
            reason = f"the proof of item {item.n} uses the main checkout: {one_line(path, 120)}"
            found.append(Finding(reason, item.proof or ""))
    return found


def _path_into_main(command: str, worktree: str, main: str) -> str | None:
    """Return the first word that leads into the main checkout and out of the worktree."""
    asks_git = _ASKS_GIT_FOR_MAIN.search(command)
    if asks_git:
        return asks_git[0]
    command = re.sub(
        r"\$PWD\b|\$\{PWD\}|\$\(pwd\)|\$\(git rev-parse --show-toplevel\)", ".", command
    )
    command = re.sub(r"\$HOME\b|\$\{HOME\}", "~", command)
    quoted = [single or double for single, double in _QUOTED.findall(command)]
    folder = worktree
    previous = ""
    for word in _PIECE.findall(re.sub(r"""["'](?=/)(?<=[.~]["'])""", "", command)):
        path = _resolved(word, folder)
        if _is_within(path, main) and not _is_within(path, worktree):
            return str(word)
        if previous in ("cd", "pushd"):
            folder = path
        previous = word
    for word in quoted:
        path = _resolved(word, worktree)
        if _is_within(path, main) and not _is_within(path, worktree):
            return str(word)
    return None


def _resolved(word: str, folder: str) -> str:
    """Return a word as a path. Links in the worktree are not followed: `.venv` may be one."""
    word = re.sub(r"^-\w(?=[./~])", "", re.sub(r"\\(.)", r"\1", word))
    path = os.path.normpath(os.path.join(folder, os.path.expanduser(word)))
    if _is_within(path, folder):
        return path
    # The last part stays as it is, since a venv's `python` is a link to somewhere else.
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)
