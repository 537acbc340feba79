"""Lends a checkout's installed dependencies to a worktree, which must test its own code.

They are always copied, because an agent may install, patch or delete what it finds there. A
worktree gets a copy of its own from `copy_into`. A loop's many short-lived ones share one,
through `lend`.
"""

import os
import shutil
import threading
from collections.abc import Mapping
from pathlib import Path

from ratchet.board.worktrees import environment
from ratchet.board.worktrees.repointing import repoint
from ratchet.files import folders, wildcard
from ratchet.vcs import checkout, git

# An editable install writes these into the package, which then cannot be imported without them.
_VERSION_FILES = ("_version.py", "__version__.py", "version.py")
_COPYING = threading.Lock()


def copy_into(source: str, root: str, spare: str) -> None:
    """Give the worktree its own copy of each dependency folder that it lacks.

    Each is built in `spare` and then moved in, so that an interruption leaves no half of one.
    """
    ignored = _ignored(source)
    for name in _folders(source, ignored):
        theirs = os.path.join(source, name)
        ours = os.path.join(root, name)
        if os.path.lexists(ours) or not os.path.isdir(os.path.dirname(ours)):
            continue
        copy = os.path.join(spare, name)
        moves = {source: root, os.path.realpath(theirs): ours}
        links = _sync(theirs, copy, moves)
        repoint(copy, moves)
        if folders.USES_JUNCTIONS:  # A junction cannot be made before its target is in place.
            shutil.move(copy, ours)
            _make_links(ours, links)
        else:
            _make_links(copy, links)
            shutil.move(copy, ours)
        keep_ignored(root, name)
    for name in ignored:
        target = Path(root, name)
        if target.name in _VERSION_FILES and target.parent.is_dir() and not target.exists():
            shutil.copy2(os.path.join(source, name), target)
            keep_ignored(root, name)


def take_back(root: str, spare: str) -> None:
    """Move a scratch checkout's copies to `spare`, where the next `copy_into` finds them."""
    for name in _folders(root, _ignored(root)):
        copy = Path(spare, name)
        if not copy.exists() and not folders.is_link(Path(root, name)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).rename(copy)


def keep_ignored(root: str, name: str) -> None:
    """Keep a lent path out of `git status`, even if this commit's ignore rules do not name it."""
    found = checkout.find(root)
    if found and not git.is_ignored(root, name):
        git.exclude(found.common_dir, f"/{wildcard.escape(name)}")


def lend(source: str, copies: str, scratch: str) -> dict[str, str]:
    """Link the shared copies into a worktree. Returns what to add to the environment."""
    origin = Path(source)
    worktree = Path(scratch)
    for name in refresh(source, copies):
        ours = worktree / name
        copy = Path(copies, name)
        if ours.parent.is_dir() and not ours.exists():
            if ours.name == "node_modules":
                _mirror(origin / name, copy, ours, origin, worktree)
            else:
                folders.link(ours, copy)
    return environment.for_scratch(origin, worktree)


def refresh(source: str, copies: str) -> list[str]:
    """Make the copies equal to the user's folders again. Returns their names."""
    names = _folders(source, _ignored(source))
    with _COPYING:
        for name in names:
            theirs = os.path.join(source, name)
            copy = os.path.join(copies, name)
            moves = {theirs: copy, os.path.realpath(theirs): copy}
            _make_links(copy, _sync(theirs, copy, moves))
            repoint(copy, moves)
    return names


def _ignored(source: str) -> list[str]:
    return [name.rstrip("/") for name in git.ignored_paths(source)]


def _folders(source: str, ignored: list[str]) -> list[str]:
    """Return the dependency folders that git does not track, at any depth."""
    names = [name for name in ignored if Path(name).name in environment.DEPENDENCY_FOLDERS]
    for name in environment.DEPENDENCY_FOLDERS:
        if name in names or not Path(source, name).is_dir():
            continue
        is_installed = name == "node_modules" or Path(source, name, "pyvenv.cfg").exists()
        if is_installed and not git.attempt(source, "ls-files", "--", name).stdout:
            names.append(name)
    return [name for name in names if Path(source, name).is_dir()]


def _sync(theirs: str, copy: str, moves: Mapping[str, str]) -> dict[str, str]:
    """Copy a folder but for its links. Return each link's path in it, with its new target.

    Only what differs in kind or in time is copied, so every run but the first is quick.
    """
    os.makedirs(copy, exist_ok=True)
    wanted = {entry.name: entry for entry in os.scandir(theirs)}
    present = set()
    for entry in list(os.scandir(copy)):
        if entry.name in wanted and _stamp(entry) == _stamp(wanted[entry.name]):
            present.add(entry.name)
        elif entry.is_dir() and not folders.is_link(entry):
            folders.remove(entry.path)
        else:
            os.unlink(entry.path)
    links = {}
    for name, entry in wanted.items():
        if folders.is_link(entry):
            links[name] = _link_target(entry.path, moves)
        elif entry.is_dir():
            inner = _sync(entry.path, os.path.join(copy, name), moves)
            links |= {os.path.join(name, path): target for path, target in inner.items()}
        elif name not in present and entry.is_file():
            shutil.copy2(entry.path, os.path.join(copy, name))
    return links


def _make_links(folder: str, links: Mapping[str, str]) -> None:
    for path, target in links.items():
        folders.link(Path(folder, path), target)


def _stamp(entry: os.DirEntry[str]) -> object:
    if folders.is_link(entry):
        return object()  # It is always made again, since its target may need moving.
    if entry.is_dir():
        return None
    return entry.stat().st_mtime_ns


def _link_target(link: str, moves: Mapping[str, str]) -> str:
    """Return where a link's copy leads: to the worktree's own files, or else to the same place."""
    written = folders.target_of(link)
    target = Path(os.path.normpath(Path(link).parent.resolve() / written))
    for old in sorted(moves, key=len, reverse=True):
        if not target.is_relative_to(old):
            continue
        if not os.path.isabs(written):
            return written
        moved = Path(moves[old], target.relative_to(old))
        # The dependency folder itself is not in place yet.
        if moved.exists() or Path(moves[old]).name in environment.DEPENDENCY_FOLDERS:
            return str(moved)
    return str(target)


def _mirror(theirs: Path, copy: Path, ours: Path, origin: Path, worktree: Path) -> None:
    """Link each package of a `node_modules`. A workspace's own package links to the worktree."""
    ours.mkdir()
    for entry in theirs.iterdir():
        if entry.name.startswith("@") and entry.is_dir() and not folders.is_link(entry):
            _mirror(entry, copy / entry.name, ours / entry.name, origin, worktree)
        else:
            own = environment.own_code_in(entry.resolve(), origin, worktree)
            folders.link(ours / entry.name, own or copy / entry.name)
