"""Where a checkout's own work leaves a branch."""

from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout


def fork_point(checkout: Checkout, branch: str) -> str | None:
    """Return the newest commit that the checkout shares with a branch, here or on origin.

    The tips are read from git's files where they can be, since `task show` waits for this.
    """
    ref = f"refs/heads/{branch}"
    local = checkout.commit_of(ref) or git.resolve(checkout.root, ref)
    remote = checkout.commit_of(f"refs/remotes/origin/{branch}")
    tips = [tip for tip in (local, remote) if tip]
    if not tips:
        return None
    head = checkout.head()
    if head in tips:
        return head
    return git.merge_base(checkout.root, "HEAD", *tips)
