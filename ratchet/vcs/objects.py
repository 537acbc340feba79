"""The git objects behind content hashes. They are kept in `content/` in the state folder."""

import os
import shutil
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ratchet import home
from ratchet.vcs.checkout import Checkout

_FOLDER = "content"
_TREE_MODE = b"40000"


def env_keeping(checkout: Checkout) -> dict[str, str]:
    """Return the environment in which git reads the repo's objects and ours, and writes to ours."""
    name = home.key(checkout.common_dir)
    alternates = (_FOLDER, name, "info", "alternates")
    wanted = os.fsencode(os.path.join(checkout.common_dir, "objects\n"))
    if home.read(*alternates) != wanted:
        home.write(*alternates, data=wanted)
    return {"GIT_OBJECT_DIRECTORY": home.path(_FOLDER, name)}


def env_discarding(checkout: Checkout, scratch: str) -> dict[str, str]:
    """Return the environment in which git reads the same objects, but writes to `scratch`."""
    stores = [os.path.join(checkout.common_dir, "objects"), _folder(checkout.common_dir)]
    readable = [_quoted(store) for store in stores if os.path.isdir(store)]
    return {
        "GIT_OBJECT_DIRECTORY": scratch,
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": os.pathsep.join(readable),
    }


def env_read_only(checkout: Checkout) -> dict[str, str]:
    """Return the environment in which git reads the same objects, and is to write none."""
    return env_discarding(checkout, os.path.join(checkout.common_dir, "objects"))


def follow(old_git_dir: str, new_git_dir: str) -> None:
    """Keep a repo's objects with it when its git directory moves."""
    old = _folder(old_git_dir)
    new = _folder(new_git_dir)
    if old == new or not os.path.isdir(old):
        return
    if os.path.isdir(new):
        shutil.copytree(old, new, dirs_exist_ok=True, copy_function=os.replace)
        shutil.rmtree(old)
    else:
        os.rename(old, new)


def prune(hashes: Iterable[str], *, older_than: float, dry_run: bool = False) -> int:
    """Delete the objects that none of the hashes needs. Returns the number of bytes freed.

    Pass the hashes of the approvals and checkpoints that are still open: they are compared file
    by file later. A proof needs no object, as only its hash is compared. An object that was used
    in the last `older_than` seconds stays, since its hash may be about to be recorded.
    """
    wanted = set(hashes)
    cutoff = time.time() - older_than
    freed = 0
    for store in Path(home.path(_FOLDER)).glob("*/"):
        needed = _reachable(store, wanted)
        # Git puts only a very large file in a pack, and those need not be kept.
        for file in [*store.glob("??/*"), *store.glob("pack/*"), *store.glob("index*")]:
            with suppress(FileNotFoundError):  # Another process is pruning too.
                status = file.stat()
                if file.parent.name + file.name in needed or status.st_mtime > cutoff:
                    continue
                if not dry_run:
                    file.unlink()
                freed += status.st_size
    return freed


def _reachable(store: Path, trees: set[str]) -> set[str]:
    """Return the trees and all that they hold. This needs no repo, which may have moved."""
    found = set(trees)
    waiting = list(trees)
    while waiting:
        for mode, name in _entries(store, waiting.pop()):
            if mode == _TREE_MODE and name not in found:
                waiting.append(name)
            found.add(name)
    return found


def _entries(store: Path, tree: str) -> Iterator[tuple[bytes, str]]:
    """Yield the mode and id of each entry of a tree. One that the repo holds yields nothing."""
    try:
        data = zlib.decompress((store / tree[:2] / tree[2:]).read_bytes())
    except (OSError, ValueError, zlib.error):
        return
    if not data.startswith(b"tree "):
        return
    at = data.index(b"\0") + 1
    while at < len(data):
        mode = data[at : data.index(b" ", at)]
        start = data.index(b"\0", at) + 1
        at = start + len(tree) // 2
        yield mode, data[start:at].hex()


def _folder(git_dir: str) -> str:
    return home.path(_FOLDER, home.key(git_dir))


def _quoted(path: str) -> str:
    """Quote a path as an entry in git's list of paths, as it may itself hold the separator."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
