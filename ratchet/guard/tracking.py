"""What git tracks and ignores in a checkout, read from its files because starting git is slow.

Wherever the set-up is out of the ordinary, git itself is asked.
"""

import os

from ratchet.files import wildcard
from ratchet.shell import UNKNOWN, WRITE, Touch, paths
from ratchet.vcs.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MAX_LOOKED_AT = 2000
# A search or a question to git takes time in proportion to the index. Past these limits, one
# listing answers all the rest.
_MAX_BYTES_SEARCHED = 20_000_000
_MAX_SINGLE_QUESTIONS = 16
_UNUSUAL_SETTINGS = (b"excludesfile", b"[include", b"worktreeconfig", b"sparse")
_OPERATIONS = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Tracking:
    """Answers for paths as git spells them: from the checkout's root, with forward slashes."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._patterns: dict[str, list[str]] = {}
        self._answers: dict[str, bool] = {}
        self._config: tuple[bool, bool] | None = None
        self._index: bytes | None = None
        self._searches = 0
        self._questions = 0
        self._has_listed = False
        self._tracked: set[str] | None = None
        self._ignored: set[str] | None = None
        self._conflicted: set[str] | None = None
        self._user_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")

    def may_track(self, path: str) -> bool:
        """Return False only if git is sure to track nothing at or under the path."""
        if not path:
            return True
        index = self._searchable_index()
        self._searches += 1
        if index is None:
            is_worth_listing = self._searches >= _MAX_SINGLE_QUESTIONS
        else:
            is_worth_listing = self._searches * len(index) > _MAX_BYTES_SEARCHED
        if is_worth_listing and not self._has_listed:
            self._has_listed = True
            self._tracked = self._list_tracked()
        if self._tracked is not None:
            return self._folded(path) in self._tracked
        if index is None or is_worth_listing:
            return True
        return self._is_in(index, os.fsencode(path))

    def ignores(self, path: str) -> bool:
        if path not in self._answers:
            self._answers[path] = bool(path) and self._ignores(path)
        return self._answers[path]

    def files_changed_by(self, touch: Touch) -> "Iterator[str]":
        """Yield the files that the touch would create, change or remove, except ignored ones."""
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
            takes_whole_folder = (
                touch.verb != WRITE and os.path.isdir(full) and not os.path.islink(full)
            )
            if takes_whole_folder and seen < _MAX_LOOKED_AT:
                waiting += [f"{path}/{name}".lstrip("/") for name in os.listdir(full)]
            else:
                yield path

    def has_commits(self) -> bool:
        if self._checkout.branch() is None or self._checkout.head():
            return True
        if b" refs/heads/" in _read(self._checkout.common_dir, "packed-refs"):
            return True
        from ratchet.vcs import git

        return git.attempt(self._checkout.root, "rev-parse", "--quiet", "--verify", "HEAD").ok

    def is_mid_operation(self) -> bool:
        """Return whether a merge, a rebase or the like has stopped half way."""
        return any(os.path.exists(os.path.join(self._checkout.git_dir, n)) for n in _OPERATIONS)

    def in_conflict(self, path: str) -> bool:
        if not self.is_mid_operation():
            return False
        if self._conflicted is None:
            from ratchet.vcs import git

            self._conflicted = set(git.conflicted_files(self._checkout.root))
        return path in self._conflicted

    def _searchable_index(self) -> bytes | None:
        """Return the index, in lower case if git ignores case; None if only git can read it."""
        if self._searches == 0:
            index = _read(self._checkout.git_dir, "index")
            # Index versions 2 and 3 hold each path whole. A split index holds only some.
            if index[4:8] in (b"\0\0\0\2", b"\0\0\0\3") and b"link\0\0" not in index:
                if self._ignores_case():
                    index = index.lower()
                self._index = index
        return self._index

    def _is_in(self, index: bytes, name: bytes) -> bool:
        # An entry ends with the path's length, the path and a NUL.
        length = bytes([len(name) & 0xFF])
        endings = [length + extended + name + b"\0" for extended in (b"", b"\x20\0", b"\x40\0")]
        wanted = [*endings, name + b"/"]
        if self._ignores_case():
            wanted = [text.lower() for text in wanted]
        return any(text in index for text in wanted)

    def _list_tracked(self) -> set[str] | None:
        """Return the tracked files and the folders that hold them; None if git cannot answer."""
        from ratchet.errors import RatchetError
        from ratchet.vcs import git

        try:
            files = git.tracked_files(self._checkout.root)
        except RatchetError:
            return None
        tracked = set()
        for path in map(self._folded, files):
            while path and path not in tracked:
                tracked.add(path)
                path = path.rpartition("/")[0]
        return tracked

    def _ignores(self, path: str) -> bool:
        if not self._is_unusual():
            if not self._excluded(path):
                return False
            if not self.may_track(path):
                return True
            if self._tracked is not None:
                return False
        return self._git_ignores(path)

    def _git_ignores(self, path: str) -> bool:
        from ratchet.vcs import git

        root = self._checkout.root
        self._questions += 1
        if self._questions < _MAX_SINGLE_QUESTIONS:
            return git.is_ignored(root, path)
        if not os.path.isfile(os.path.join(root, path)):  # Git's listing has only what exists.
            return not self.may_track(path) and git.matches_ignore_rule(root, path)
        if self._ignored is None:
            self._ignored = {name.rstrip("/") for name in git.ignored_paths(root)}
        while path and path not in self._ignored:
            path = path.rpartition("/")[0]
        return bool(path)

    def _is_unusual(self) -> bool:
        return self._read_config()[0]

    def _ignores_case(self) -> bool:
        return self._read_config()[1]

    def _folded(self, text: str) -> str:
        """Return the text as git compares it. With `core.ignorecase`, git folds only ASCII."""
        if self._ignores_case():
            return os.fsdecode(os.fsencode(text).lower())
        return text

    def _read_config(self) -> tuple[bool, bool]:
        """Return whether git's settings are out of the ordinary, and whether git ignores case."""
        if self._config is None:
            files = (
                ("/etc", "gitconfig"),
                (self._user_folder, "git", "config"),
                (os.path.expanduser("~"), ".gitconfig"),
                (self._checkout.common_dir, "config"),
            )
            settings = b"\n".join(_read(*parts) for parts in files).lower()
            is_unusual = "GIT_CONFIG_GLOBAL" in os.environ or any(
                setting in settings for setting in _UNUSUAL_SETTINGS
            )
            last_value = settings.rpartition(b"ignorecase = ")[2]
            self._config = (is_unusual, last_value.startswith(b"true"))
        return self._config

    def _excluded(self, path: str) -> bool:
        """Apply the rules of gitignore(5), by which all that an ignored folder holds is ignored."""
        names = path.split("/")
        for end in range(1, len(names) + 1):
            is_folder = end < len(names) or os.path.isdir(os.path.join(self._checkout.root, path))
            if self._last_match(names[:end], is_folder):
                return True
        return False

    def _last_match(self, names: list[str], is_folder: bool) -> bool:
        for start in reversed(range(len(names))):
            inside = self._folded("/".join(names[start:]))
            for line in reversed(self._patterns_in("/".join(names[:start]))):
                pattern = line.removeprefix("!")
                if pattern.endswith("/") and not is_folder:
                    continue
                pattern = pattern.removesuffix("/")
                if "/" in pattern:
                    is_match = wildcard.matches_path(pattern.removeprefix("/"), inside)
                else:
                    is_match = wildcard.matches(pattern, inside.rpartition("/")[2])
                if is_match:
                    return not line.startswith("!")
        return False

    def _patterns_in(self, folder: str) -> list[str]:
        if folder not in self._patterns:
            files = [(self._checkout.root, folder, ".gitignore")]
            if not folder:
                shared = (self._checkout.common_dir, "info", "exclude")
                files = [(self._user_folder, "git", "ignore"), shared, *files]
            text = "\n".join(os.fsdecode(_read(*parts)).lstrip("\ufeff") for parts in files)
            text = self._folded(text)
            patterns = []
            for line in text.splitlines():
                if not line or line.startswith("#"):
                    continue
                if not line.endswith("\\ "):
                    line = line.rstrip(" ")
                patterns.append(line)
            self._patterns[folder] = patterns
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
