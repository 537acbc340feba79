"""Where an install is read from: a checkout's files, or a commit. Neither follows a link."""

import os
from pathlib import Path, PurePosixPath
from typing import Protocol

from ratchet.vcs import git

_LINK = "120000"


class Obstructed(Exception):
    """A link, or a thing of the wrong kind, is at a path or on the way to it."""

    def __init__(self, path: str, *, link: str | None = None) -> None:
        self.path = path
        self.link = link
        self.why = "a link" if link else "not the kind of file that belongs there"
        super().__init__(f"{path} is {self.why}")


class FileSource(Protocol):
    def read(self, path: str) -> bytes | None:
        """Return a file's content, or None if nothing is there. Raises `Obstructed`."""


def _way_to(path: str) -> list[str]:
    return [*map(str, reversed(PurePosixPath(path).parents[:-1])), path]


class OnDisk:
    def __init__(self, root: str) -> None:
        self.root = Path(os.path.realpath(root))

    def read(self, path: str) -> bytes | None:
        for part in _way_to(path):
            found = self.root / part
            # The second test finds Windows' junctions.
            if found.is_symlink() or Path(os.path.realpath(found)) != found:
                raise Obstructed(part, link=os.path.relpath(os.path.realpath(found), self.root))
            if not found.exists():
                return None
            is_expected = found.is_file if part == path else found.is_dir
            if not is_expected():
                raise Obstructed(part)
        return (self.root / path).read_bytes()


class InCommit:
    def __init__(self, folder: str, commit: str) -> None:
        self._folder = folder
        rows = git.names(git.run(folder, "ls-tree", "-r", "-t", "-z", commit).checked())
        self._entries = {path: about.split() for about, path in (r.split("\t", 1) for r in rows)}

    def read(self, path: str) -> bytes | None:
        for part in _way_to(path):
            if part not in self._entries:
                return None
            mode, kind, _ = self._entries[part]
            if mode == _LINK:
                target = os.path.join(os.path.dirname(part), os.fsdecode(self._content(part)))
                raise Obstructed(part, link=os.path.normpath(target))
            expected = "blob" if part == path else "tree"
            if kind != expected:
                raise Obstructed(part)
        return self._content(path)

    def _content(self, path: str) -> bytes:
        return git.run(self._folder, "cat-file", "blob", self._entries[path][2]).checked().stdout
