"""How far a map is from the commit that is checked out."""

from typing import NamedTuple

from ratchet.repomap import stamp
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout


class Freshness(NamedTuple):
    state: str
    commit: str | None
    behind: int | None

    @property
    def line(self) -> str:
        if self.behind:
            return f"map: {self.behind} commits {self.state}"
        return f"map: {self.state}"


def check(checkout: Checkout) -> Freshness:
    """Compare the commit that the map describes with the one that is checked out."""
    commit = stamp.described_commit(checkout)
    if commit is None:
        return Freshness("none", None, None)
    if commit == (git.resolve(checkout.root, "HEAD") or stamp.NO_COMMIT):
        return Freshness("current", commit, 0)
    if commit == stamp.NO_COMMIT:
        return Freshness("behind", commit, git.count_commits(checkout.root, "HEAD"))
    if git.is_ancestor(checkout.root, commit, "HEAD"):
        return Freshness("behind", commit, git.count_commits(checkout.root, f"{commit}..HEAD"))
    return Freshness("from another branch", commit, None)
