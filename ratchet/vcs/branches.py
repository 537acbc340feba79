"""Finding, moving and trial-merging branches, without ever losing a file of the user's."""

from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.vcs import checkout, git

_GIT_USAGE = 129


def tip(repo: str, branch: str) -> str | None:
    return git.resolve(repo, f"refs/heads/{branch}")


def checkout_of(repo: str, branch: str) -> str | None:
    """Return the worktree that has the branch checked out, if any."""
    ref = f"refs/heads/{branch}"
    listed = git.run(repo, "for-each-ref", "--format=%(worktreepath)", ref).text
    if not listed:
        return None
    return worktree_root(repo, listed)


def worktree_root(repo: str, listed: str) -> str:
    """Return the root of a worktree that git has listed.

    For a main checkout whose git directory is elsewhere, git lists that directory instead.
    """
    found = checkout.find(repo)
    if found and checkout.real_path(listed) == found.common_dir:
        return found.main
    return listed


def move(
    repo: str, branch: str, commit: str, *, expected: str | None, beside_edits: bool = False
) -> None:
    """Point a branch at a commit, if it is still at `expected`. None means that it must not exist.

    A branch that is checked out is fast-forwarded with its files, if those are all committed.
    With `beside_edits` it is enough that nothing uncommitted would be overwritten.
    """
    if tip(repo, branch) != expected:
        raise RatchetError(f"The branch {branch} has moved meanwhile. Check it, then try again.")
    folder = checkout_of(repo, branch)
    if not folder:
        update = ("update-ref", "-m", "ratchet", f"refs/heads/{branch}")
        git.run(repo, *git.NO_HOOKS, *update, commit, expected or "").checked()
        return
    uncommitted = [] if beside_edits else git.uncommitted_files(folder)
    if uncommitted:
        raise RatchetError(
            f"{branch} is checked out in {folder}, with uncommitted files: {some(uncommitted)}. "
            "Commit them first."
        )
    forward = ("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore")
    git.run(folder, *git.NO_HOOKS, *forward, commit).checked()


def fast_forward(repo: str, branch: str, commit: str) -> None:
    """Fast-forward a branch that is behind a commit. Any other stays where it is."""
    now = tip(repo, branch)
    if now and now != commit and git.is_ancestor(repo, now, commit):
        move(repo, branch, commit, expected=now, beside_edits=True)


def merged_tree(repo: str, ours: str, theirs: str) -> str | None:
    """Return the tree that a merge would give, or None on a conflict. No checkout is touched."""
    merged = git.run(repo, "merge-tree", "--write-tree", "--no-messages", ours, theirs)
    if merged.exit_code == _GIT_USAGE:
        raise RatchetError("Merging needs git 2.38 or later. Upgrade git.")
    if merged.exit_code == 1 and merged.stdout:
        return None
    return merged.checked().text


def conflicts(repo: str, ours: str, theirs: str) -> tuple[list[str], str]:
    """Return the files in which two commits conflict, and what git says of them."""
    merging = ("-c", "core.quotePath=false", "merge-tree", "--write-tree", "--name-only")
    listing, _, messages = git.run(repo, *merging, ours, theirs).text.partition("\n\n")
    return listing.split("\n")[1:], messages
