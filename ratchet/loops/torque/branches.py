"""Moving a branch, which never costs the user a file."""

import os

from ratchet import git
from ratchet.errors import RatchetError


def tip(repo: str, branch: str) -> str | None:
    return git.resolve(repo, f"refs/heads/{branch}")


def checkout_of(repo: str, branch: str) -> str | None:
    """The worktree that has the branch checked out, if any."""
    ref = f"refs/heads/{branch}"
    return git.run(repo, "for-each-ref", "--format=%(worktreepath)", ref).text or None


def move(repo: str, branch: str, commit: str, *, expected: str | None) -> None:
    """Point a branch at a commit, if it is still where it was left. None: it must not exist.

    One that is checked out is fast-forwarded with its files, and only if those are all committed.
    """
    if tip(repo, branch) != expected:
        raise RatchetError(f"The branch {branch} has moved meanwhile.")
    no_hooks = ("-c", f"core.hooksPath={os.devnull}")
    if folder := checkout_of(repo, branch):
        if git.uncommitted_files(folder):
            raise RatchetError(
                f"{branch} is checked out in {folder}, with uncommitted files. Commit them first."
            )
        forward = ("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore")
        git.run(folder, *no_hooks, *forward, commit).checked()
    else:
        update = ("update-ref", "-m", "ratchet torque", f"refs/heads/{branch}")
        git.run(repo, *no_hooks, *update, commit, expected or "").checked()
