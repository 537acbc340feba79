"""A scratch repository that holds the project as it is now: committed or not, in git or not."""

import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from ratchet import home
from ratchet.errors import RatchetError
from ratchet.files import folders
from ratchet.loops.lever.place import Place
from ratchet.loops.scratch import Workspace, workspace
from ratchet.vcs import checkout, git

_NOT_COPIED = (".git", ".venv", "venv", "node_modules", "__pycache__", ".ratchet.lock")
_MOST_LOOSE_FILES = 20_000
_MOST_LOOSE_BYTES = 1024**3
# Every byte goes in and comes out as it is, whatever the project's own attributes say.
_VERBATIM = "* -text -filter -ident -working-tree-encoding\n"
_IDENTITY = ("-c", "user.name=Ratchet", "-c", "user.email=ratchet@localhost")


@contextmanager
def locked(place: Place, setup: str = "") -> Iterator[Workspace]:
    """Hold the name's lock, with an empty folder for the repository."""
    key = home.key(str(place.root), place.name)
    repo = os.path.join(platformdirs.user_cache_dir("ratchet"), "levers", key)
    os.makedirs(repo, mode=0o700, exist_ok=True)
    with workspace(repo, f"lever {place.name}", source=str(place.root), setup=setup) as space:
        folders.remove(repo)  # A run that was killed leaves its repository behind.
        os.mkdir(repo, mode=0o700)
        try:
            yield space
        finally:
            folders.remove(repo)


def fill(space: Workspace, place: Place, lever: str, needed: Iterable[str]) -> tuple[str, str]:
    """Commit the project, with the `needed` files even if git ignores them.

    Returns the commit, and the hash of everything in it but the lever.
    """
    git.run(space.repo, "init", "-q", "--template=").checked()
    git_dir = Path(space.repo, ".git")
    (git_dir / "info").mkdir(exist_ok=True)
    (git_dir / "info" / "attributes").write_text(_VERBATIM)
    config = os.path.join(place.repo, checkout.CONFIG_NAME)
    if os.path.isfile(config):
        shutil.copy(config, space.repo)  # The guard looks for it in a worktree's main checkout.
    env = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(place.root)}

    def tree_with(paths: Iterable[str]) -> str:
        listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
        add = ("update-index", "--add", "-z", "--stdin")
        git.run(str(place.root), *add, stdin=listed, env=env, timeout=1800).checked()
        return git.run(space.repo, "write-tree").checked().text

    project = tree_with(
        name
        for name in sorted({*_files(place.root), *needed} - {lever})
        if _is_copied(place, place.root / name)
    )
    commit = (*_IDENTITY, "commit-tree", "-m", "The project", tree_with([lever]))
    return git.run(space.repo, *commit).checked().text, project


def _is_copied(place: Place, path: Path) -> bool:
    return (os.path.isfile(path) or path.is_symlink()) and not place.is_withheld(path)


def _files(root: Path) -> list[str]:
    if checkout.git_dir_of(str(root)):
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return git.names(git.run(str(root), *listing).checked())
    found = list(itertools.islice(_loose_files(root), _MOST_LOOSE_FILES + 1))
    if len(found) > _MOST_LOOSE_FILES or sum(p.lstat().st_size for p in found) > _MOST_LOOSE_BYTES:
        raise RatchetError(
            f"{root} is too large to copy for each attempt. Move the lever to a folder of its own."
        )
    return [path.relative_to(root).as_posix() for path in found]


def _loose_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name in _NOT_COPIED:
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _loose_files(path)
        else:
            yield path
