"""Fetching from `origin` and pushing to it. Git logs in by its own means, never with our token."""

from ratchet import process
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.github.credentials import Credentials
from ratchet.vcs import git

_NETWORK_SECONDS = 300


def fetch(found: Credentials, folder: str, branch: str, tip: str) -> str:
    """Bring in a branch that GitHub says is at `tip`. Returns that, or where it has since gone."""
    tracking = f"refs/remotes/origin/{branch}"
    if git.resolve(folder, tracking) == tip:
        return tip
    refspec = f"+refs/heads/{branch}:{tracking}"
    ran = git.run(folder, "fetch", "--quiet", "--", "origin", refspec, timeout=_NETWORK_SECONDS)
    # Of two workers that fetch at once, one cannot move the tracking ref, but has the commit.
    commit = git.resolve(folder, f"{tip}^{{commit}}")
    if not commit and ran.ok:
        commit = git.resolve(folder, tracking)
    if not commit:
        raise _failure(found, f"fetch {branch} from", ran)
    return commit


def push(found: Credentials, folder: str, commit: str, branch: str) -> None:
    """Push a commit to a branch of `origin`, never by force."""
    refspec = f"{commit}:refs/heads/{branch}"
    ran = git.run(folder, "push", "--quiet", "--", "origin", refspec, timeout=_NETWORK_SECONDS)
    if not ran.ok:
        raise _failure(found, f"push {branch} to", ran)


def _failure(found: Credentials, action: str, ran: process.Result) -> RatchetError:
    lines = found.hide(ran.stderr.decode(errors="replace")).splitlines()
    said = " ".join(line for line in lines if not line.startswith("hint:")).strip(". ")
    step = "Mend that, and try again."
    if "[rejected]" in said:
        step = "Merge what origin has into the branch, and try again."
    return RatchetError(f"Git cannot {action} origin: {one_line(said, 400) or 'timed out'}. {step}")
