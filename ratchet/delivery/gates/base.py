"""The branch that a change is judged by, and the files as it has them."""

import re
import tempfile
from pathlib import Path

from ratchet import config
from ratchet.board.checks.lines import FILE, decoded
from ratchet.errors import RatchetError, UsageError
from ratchet.files import text
from ratchet.vcs import content, git
from ratchet.vcs.checkout import CONFIG_NAME, Checkout

_COMMIT_ID = re.compile(r"[0-9a-f]{40,64}")


class BaseBranch:
    """The branch whose `tip` sets the rules. The change is all that was done since `fork`."""

    def __init__(self, checkout: Checkout, name: str) -> None:
        self._checkout = checkout
        self.name = name[:12] if _COMMIT_ID.fullmatch(name) else name
        self.tip = _commit_of(checkout.root, name) or ""
        if not self.tip:
            raise UsageError(f"There is no commit {name!r} here. Fetch it, or name another base.")
        self.fork = content.ask(checkout, "merge-base", "HEAD", self.tip).text
        if not self.fork:
            raise RatchetError(
                f"This checkout shares no history with {self.name}. "
                "If the clone is shallow, run `git fetch --unshallow`."
            )

    def read(self, path: str) -> str | None:
        return read_at(self._checkout, self.tip, path)

    def is_edited(self, path: str, versions: list[str]) -> bool:
        """Return whether any of these versions of the change has edited the file."""
        was = read_at(self._checkout, self.fork, path)
        return any(read_at(self._checkout, version, path) != was for version in versions)

    def config(self) -> config.Config:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, CONFIG_NAME).write_bytes((self.read(CONFIG_NAME) or "").encode())
            return config.read(folder)


def read_at(checkout: Checkout, version: str, path: str) -> str | None:
    """Return a file's text in a commit or tree. A link is followed only within that version."""
    asking = ("cat-file", "--batch", "--follow-symlinks")
    answer = content.ask(checkout, *asking, stdin=f"{version}:{path}\n".encode())
    header, _, data = answer.checked().stdout.partition(b"\n")
    if b" blob " not in header:
        return None
    if path == FILE:
        return decoded(data[:-1])
    return text.decode(data[:-1])


def _commit_of(root: str, name: str) -> str | None:
    """Return the commit that a name stands for, preferring a branch to a tag.

    Git would prefer the tag, and anyone who can push may make one.
    """
    if not (_COMMIT_ID.fullmatch(name) or name.startswith(("HEAD", "refs/"))):
        branches = (f"refs/remotes/{name}", f"refs/heads/{name}", f"refs/remotes/origin/{name}")
        present = git.refs(root, *branches)
        name = next((present[ref][0] for ref in branches if ref in present), name)
    return git.resolve(root, f"{name}^{{commit}}")
