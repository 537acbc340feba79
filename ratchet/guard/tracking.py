"""What git tracks and ignores in a checkout, read from its files because starting git is slow.

Wherever the set-up is out of the ordinary, git itself is asked.
"""

import os

from ratchet import wildcard
from ratchet.checkout import Checkout
from ratchet.shell import UNKNOWN, WRITE, Touch, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MAX_LOOKED_AT = 2000
_UNUSUAL_SETTINGS = (b"excludesfile", b"[include", b"ignorecase = true", b"[extensions", b"sparse")
_OPERATIONS = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Tracking:
    """Answers for paths as git spells them: from the checkout's root, with forward slashes."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._patterns: dict[str, list[str]] = {}
        self._answers: dict[str, bool] = {}
        self._unusual: bool | None = None
        self._index = _read(checkout.git_dir, "index")
        self._user_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")

    def may_track(self, path: str) -> bool:
        """False only if git is sure to track nothing at or under the path."""
        # Index versions 2 and 3 hold each path whole. A split index holds only some.
        if self._index[4:8] not in (b"\0\0\0\2", b"\0\0\0\3") or b"link\0\0" in self._index:
            return True
        name = os.fsencode(path)
        return not name or self._lists(name) or name + b"/" in self._index

    def ignores(self, path: str) -> bool:
        if path not in self._answers:
            self._answers[path] = bool(path) and self._ignores(path)
        return self._answers[path]

    def files_changed_by(self, touch: Touch) -> "Iterator[str]":
        """What the touch would create, change or remove, of all that git does not ignore."""
        root = self._checkout.root
        is_missing = UNKNOWN not in touch.path and not os.path.lexists(touch.path)
        if touch.path.endswith(paths.FOUND) or (
            is_missing and (touch.verb != WRITE or touch.match)
        ):
            return
        waiting = [paths.relative(touch.path, root)]
        for seen, path in enumerate(waiting):
            if path.partition("/")[0] == ".git" or self.ignores(path):
                continue
            full = os.path.join(root, path)
            goes_whole = touch.verb != WRITE and os.path.isdir(full) and not os.path.islink(full)
            if goes_whole and seen < _MAX_LOOKED_AT:
                waiting += [f"{path}/{name}".lstrip("/") for name in os.listdir(full)]
            else:
                yield path

    def has_commits(self) -> bool:
        branch = self._checkout.branch()
        if branch is None or _read(self._checkout.common_dir, "refs", "heads", branch):
            return True
        if b" refs/heads/" in _read(self._checkout.common_dir, "packed-refs"):
            return True
        from ratchet import git

        return git.has_commits(self._checkout.root)

    def is_mid_operation(self) -> bool:
        """Whether a merge, a rebase or the like has stopped half way."""
        return any(os.path.exists(os.path.join(self._checkout.git_dir, n)) for n in _OPERATIONS)

    def in_conflict(self, path: str) -> bool:
        if not self.is_mid_operation():
            return False
        from ratchet import git

        return path in git.conflicted_files(self._checkout.root)

    def _lists(self, name: bytes) -> bool:
        """An index entry ends with the path's length, the path and a NUL."""
        return any(
            bytes([len(name) & 0xFF]) + extended + name + b"\0" in self._index
            for extended in (b"", b"\x20\0", b"\x40\0")
        )

    def _ignores(self, path: str) -> bool:
        if not self._is_unusual():
            if not self._excluded(path):
                return False
            if not self.may_track(path):
                return True
        from ratchet import git

        return git.is_ignored(self._checkout.root, path)

    def _is_unusual(self) -> bool:
        if self._unusual is None:
            files = (
                (self._checkout.common_dir, "config"),
                (os.path.expanduser("~"), ".gitconfig"),
                (self._user_folder, "git", "config"),
                ("/etc", "gitconfig"),
            )
            settings = b"".join(_read(*parts) for parts in files).lower()
            self._unusual = "GIT_CONFIG_GLOBAL" in os.environ or any(
                setting in settings for setting in _UNUSUAL_SETTINGS
            )
        return self._unusual

    def _excluded(self, path: str) -> bool:
        """By the rules of gitignore(5): what an ignored folder holds cannot be taken back."""
        names = path.split("/")
        for end in range(1, len(names) + 1):
            is_folder = end < len(names) or os.path.isdir(os.path.join(self._checkout.root, path))
            if self._last_match(names[:end], is_folder):
                return True
        return False

    def _last_match(self, names: list[str], is_folder: bool) -> bool:
        for start in reversed(range(len(names))):
            inside = "/".join(names[start:])
            for line in reversed(self._patterns_in("/".join(names[:start]))):
                pattern = line.removeprefix("!")
                if pattern.endswith("/") and not is_folder:
                    continue
                pattern = pattern.removesuffix("/")
                if (
                    wildcard.matches_path(pattern.removeprefix("/"), inside)
                    if "/" in pattern
                    else wildcard.matches(pattern, names[-1])
                ):
                    return not line.startswith("!")
        return False

    def _patterns_in(self, folder: str) -> list[str]:
        if folder not in self._patterns:
            files = [(self._checkout.root, folder, ".gitignore")]
            if not folder:
                shared = (self._checkout.common_dir, "info", "exclude")
                files = [(self._user_folder, "git", "ignore"), shared, *files]
            text = "\n".join(os.fsdecode(_read(*parts)).lstrip("\ufeff") for parts in files)
            lines = [line for line in text.splitlines() if line and not line.startswith("#")]
            self._patterns[folder] = [
                line if line.endswith("\\ ") else line.rstrip(" ") for line in lines
            ]
        return self._patterns[folder]


def _read(*parts: str) -> bytes:
    path = os.path.join(*parts)
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
