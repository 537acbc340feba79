"""Linking and removing folders, in ways that need no special rights on Windows."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

# Windows allows symbolic links only to administrators, and in Developer Mode. Anyone may make a
# junction, which leads to a folder that exists, by its absolute path.
USES_JUNCTIONS = sys.platform == "win32"
_JUNCTION_TAG = 0xA0000003


def link(path: Path, target: str | Path) -> None:
    """Make `path` lead to `target`, which may be relative to the link's folder.

    On Windows a file is copied instead, and nothing is made for a target that does not exist.
    """
    if not USES_JUNCTIONS:
        path.symlink_to(target)
        return
    absolute = os.path.abspath(path.parent / target)
    if os.path.isdir(absolute):
        _make_junction(absolute, str(path))
    elif os.path.isfile(absolute):
        shutil.copy2(absolute, path)


def _make_junction(target: str, path: str) -> None:
    if sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(target, path)


def is_link(path: "Path | os.DirEntry[str]") -> bool:
    """Return whether it is a symbolic link or a junction, such as npm and pnpm make on Windows."""
    if path.is_symlink():
        return True
    if not USES_JUNCTIONS or not os.path.lexists(path):
        return False
    return getattr(os.lstat(path), "st_reparse_tag", 0) == _JUNCTION_TAG


def target_of(path: str) -> str:
    """Return where a link leads, without the prefix that Windows puts before a drive."""
    return os.readlink(path).removeprefix("\\\\?\\")


def remove(root: str | Path) -> None:
    """Delete as much of a folder as can be deleted, read-only or not. No link is followed."""
    shutil.rmtree(root, ignore_errors=True)
    if os.path.isdir(root) and not is_link(Path(root)):
        _make_writable(root)
        shutil.rmtree(root, ignore_errors=True)


def _make_writable(folder: str | Path) -> None:
    """Open up read-only folders. Windows also refuses to delete read-only files, as git's are."""
    with suppress(OSError):
        os.chmod(folder, stat.S_IRWXU)
        for entry in list(os.scandir(folder)):
            if is_link(entry):
                continue
            if entry.is_dir():
                _make_writable(entry.path)
            elif sys.platform == "win32":
                os.chmod(entry.path, stat.S_IWRITE)
