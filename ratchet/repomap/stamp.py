"""The line that says which commit a map describes. Session start reads it, so no git is run."""

import os

from ratchet.repomap import MAP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.vcs.checkout import Checkout

NO_COMMIT = "none"
_LEAD = "Commit: "


def line(commit: str) -> str:
    return _LEAD + commit


def described_commit(checkout: "Checkout") -> str | None:
    """Return the commit that the checkout's map describes, or None if ratchet wrote no map."""
    path = os.path.join(checkout.root, MAP)
    if not os.path.isfile(path) or os.path.islink(path):
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            start = file.read(512).decode(errors="replace").replace("\r", "")
    except OSError:
        return None
    commit = start.partition("\n" + _LEAD)[2].partition("\n")[0]
    is_hash = len(commit) in (40, 64) and not commit.strip("0123456789abcdef")
    if is_hash or commit == NO_COMMIT:
        return commit
    return None


def stale_line(checkout: "Checkout") -> str:
    """Return the briefing's warning if the map describes another commit, or else nothing."""
    commit = described_commit(checkout)
    if commit is None or checkout.head() in (commit, None):
        return ""
    return "map: stale; `ratchet map` refreshes it"
