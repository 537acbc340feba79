"""For `git-destructive`: what each destructive act is taken to lose, with no look at the work.

An answer is the rest of "This `git VERB` …", or None if nothing is lost.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.programs.git import Invocation

WHOLE_TREE = ":/"
DISCARDS = "discards uncommitted work. Commit it or `git stash` it instead, or ask the owner."
DELETES_FROM_REMOTE = "deletes from the remote. Ask the owner to do that instead."


class AssumedLosses:
    """The answers of the `strict` profile, which also stand wherever git cannot give one."""

    def __init__(self, git: "Invocation", default_branch: str) -> None:
        self.folder = git.folder
        self.default_branch = default_branch

    def is_revision(self, name: str) -> bool:
        """Return whether an operand is known to name a commit, and not a file."""
        return False

    def of_refused(self, apparent_harm: str) -> str | None:
        """Answer for a command that git will refuse."""
        return apparent_harm

    def of_reset(self, target: str) -> str | None:
        return DISCARDS

    def of_forced_switch(self, target: str) -> str | None:
        return DISCARDS

    def of_restoring(
        self, pathspecs: list[str], source: str, *, staged: bool = False, resolving: bool = False
    ) -> str | None:
        """Answer for files put back from a commit or, with no source, from the index."""
        return DISCARDS

    def of_removing(self, pathspecs: list[str]) -> str | None:
        return "removes files with their uncommitted edits. Run it without -f instead."

    def of_cleaning(self, options: list[str], pathspecs: list[str]) -> str | None:
        return "deletes untracked files for good. List them with -n, and remove yours by name."

    def of_removing_worktree(self, name: str) -> str | None:
        return "removes a worktree with its uncommitted work. Commit there, and drop --force."

    def of_deleting(self, branches: list[str]) -> str | None:
        return "deletes a branch even if it is not merged. Use `git branch -d` instead."

    def of_deleting_remote(self, remote: str, branches: list[str]) -> str | None:
        """Return what is lost by deleting these branches from a remote."""
        return DELETES_FROM_REMOTE

    def of_moving(self, branch: str, target: str) -> str | None:
        from ratchet.vcs import git

        if branch != self.default_branch and not is_branch(self.folder, branch):
            return None
        if os.path.isdir(self.folder) and git.is_ancestor(self.folder, branch, target):
            return None
        return "can drop commits that no other branch holds. Use a new branch name instead."


def is_branch(folder: str, name: str) -> bool:
    from ratchet.vcs import git

    return os.path.isdir(folder) and git.has_branch(folder, name)
