"""A checkout's files, read so that a stranger's repo cannot point the reader anywhere else."""

import json
import os
import stat
import tomllib
from collections.abc import Callable
from typing import Any

from ratchet.files import text
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout

_MANIFEST_BYTES = 1024 * 1024


class ProjectFiles:
    """Paths are relative to the root, with forward slashes. `files` are those that git tracks."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self._is_direct: dict[str, bool] = {}
        self._stats: dict[str, os.stat_result] = {}
        for path in git.tracked_files(checkout.root):
            found = self._stat(path)
            if found:
                self._stats[path] = found
        self.files = sorted(self._stats)

    def size(self, path: str) -> int:
        """Return a file's size in bytes, or 0 for a link, a `.env` file or what is no file."""
        found = self._stats.get(path) or self._stat(path)
        if not found or not stat.S_ISREG(found.st_mode) or _is_env(path):
            return 0
        return found.st_size

    def has(self, *paths: str) -> bool:
        """Return whether any of the paths exists, tracked or not."""
        return any(map(self._stat, paths))

    def read(self, path: str, limit: int = _MANIFEST_BYTES) -> str:
        """Return the start of a file, or nothing if its `size` is 0 or it cannot be read."""
        if not self.size(path):
            return ""
        try:
            with open(f"{self.checkout.root}/{path}", "rb", buffering=0) as file:
                data = file.read(limit)
        except OSError:
            return ""
        if len(data) == limit:
            data = data.rstrip(bytes(range(0x80, 0x100)))  # The cut may have split a character.
        return text.decode(data)

    def table(self, path: str, *keys: str) -> dict[str, Any]:
        """Return a table of a TOML or JSON manifest. A missing or damaged one is empty."""
        loads: Callable[[str], Any] = tomllib.loads
        if path.endswith(".json"):
            loads = json.loads
        try:
            value = loads(self.read(path))
            for key in keys:
                value = value[key]
        except (ValueError, RecursionError, LookupError, TypeError):
            return {}
        return value if isinstance(value, dict) else {}

    def _stat(self, path: str) -> os.stat_result | None:
        if not self._is_reached_directly(path.rpartition("/")[0]):
            return None
        try:
            return os.lstat(f"{self.checkout.root}/{path}")
        except OSError:
            return None

    def _is_reached_directly(self, folder: str) -> bool:
        """Return whether a folder is reached from the root through no link."""
        if not folder:
            return True
        if folder not in self._is_direct:
            found = self._stat(folder)
            self._is_direct[folder] = found is not None and stat.S_ISDIR(found.st_mode)
        return self._is_direct[folder]


Tree = ProjectFiles  # Its name in release 0.1.0.


def _is_env(path: str) -> bool:
    return path.rpartition("/")[2].lower().startswith(".env")
