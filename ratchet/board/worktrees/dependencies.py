"""Lends a checkout's installed dependencies to a scratch worktree, which must test its own code."""

import os
import re
import shutil
import threading
from pathlib import Path

from ratchet.vcs import git

_LENT = (".venv", "venv", "node_modules")
_MAX_SCRIPT_BYTES = 64 * 1024
_COPYING = threading.Lock()


def lend(source: str, copies: str, scratch: str) -> dict[str, str]:
    """Link copies of the ignored dependency folders in. Returns what to add to the environment.

    They are copies because an agent may install, patch or delete what it finds there.
    """
    origin, worktree = Path(source), Path(scratch)
    for name in refresh(source, copies):
        ours, copy = worktree / name, Path(copies, name)
        if ours.parent.is_dir() and not ours.exists():
            if ours.name == "node_modules":
                _mirror(origin / name, copy, ours, origin, worktree)
            else:
                ours.symlink_to(copy, target_is_directory=True)
    return environment(origin, worktree)


def refresh(source: str, copies: str) -> list[str]:
    """Make the copies equal to the user's folders again. Returns their names."""
    ignored = [name.rstrip("/") for name in git.ignored_paths(source)] or _LENT
    names = [name for name in ignored if Path(name).name in _LENT and Path(source, name).is_dir()]
    with _COPYING:
        for name in names:
            theirs, copy = os.path.join(source, name), os.path.join(copies, name)
            _sync(theirs, copy)
            _repoint_scripts(theirs, copy)
    return names


def _sync(theirs: str, copy: str) -> None:
    """Only what differs in kind or in time is copied, so every run but the first is quick."""
    os.makedirs(copy, exist_ok=True)
    wanted = {entry.name: entry for entry in os.scandir(theirs)}
    present = set()
    for entry in list(os.scandir(copy)):
        if entry.name in wanted and _stamp(entry) == _stamp(wanted[entry.name]):
            present.add(entry.name)
        elif entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry.path)
        else:
            os.unlink(entry.path)
    for name, entry in wanted.items():
        if entry.is_dir(follow_symlinks=False):
            _sync(entry.path, os.path.join(copy, name))
        elif name not in present and (entry.is_symlink() or entry.is_file()):
            shutil.copy2(entry.path, os.path.join(copy, name), follow_symlinks=False)


def _stamp(entry: os.DirEntry[str]) -> object:
    if entry.is_symlink():
        return os.readlink(entry.path)
    return None if entry.is_dir() else entry.stat().st_mtime_ns


def _repoint_scripts(theirs: str, copy: str) -> None:
    """A venv's `pip` and `activate` name their venv in full, and would act on the user's."""
    old, new = os.fsencode(theirs), os.fsencode(copy)
    for script in Path(copy).glob("bin/*"):
        if script.is_symlink() or not script.is_file() or script.stat().st_size > _MAX_SCRIPT_BYTES:
            continue
        text, was = script.read_bytes(), script.stat()
        if old in text and b"\0" not in text:
            script.write_bytes(text.replace(old, new))
            os.utime(script, ns=(was.st_atime_ns, was.st_mtime_ns))


def _mirror(theirs: Path, copy: Path, ours: Path, origin: Path, worktree: Path) -> None:
    """A link for each package. One that is the repo's own, as in a workspace, leads to ours."""
    ours.mkdir()
    for entry in theirs.iterdir():
        if entry.name.startswith("@") and entry.is_dir() and not entry.is_symlink():
            _mirror(entry, copy / entry.name, ours / entry.name, origin, worktree)
        else:
            own = _own(entry.resolve(), origin, worktree)
            (ours / entry.name).symlink_to(own or copy / entry.name)


def _own(path: Path, origin: Path, copy: Path) -> Path | None:
    """Our copy of a path, if it is the checkout's own code."""
    if not path.is_relative_to(origin):
        return None
    inside = path.relative_to(origin)
    return None if set(inside.parts) & set(_LENT) else copy / inside


def environment(origin: Path, copy: Path) -> dict[str, str]:
    """What makes commands in the worktree `copy` use its venv and its own code."""
    # An editable install points at the user's checkout. PYTHONPATH comes before it.
    inherited = [Path(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    venvs = [copy / name for name in (".venv", "venv") if (copy / name).is_dir()]
    editable = [_own(path, origin, copy) for venv in venvs for path in _editable_paths(venv)]
    usual = [copy / "src", copy] if (copy / "src").is_dir() else [copy]
    paths = [*filter(None, editable), *usual, *(_own(p, origin, copy) or p for p in inherited)]
    env = {
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(map(str, paths))),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    if venvs:
        programs = venvs[0] / ("Scripts" if os.name == "nt" else "bin")
        env["PATH"] = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
        env["VIRTUAL_ENV"] = str(venvs[0])
        env["UV_NO_SYNC"] = "1"  # A sync would point the shared copy at the scratch worktree.
    return env


def _editable_paths(venv: Path) -> list[Path]:
    found: list[Path] = []
    for site in (*venv.glob("lib/*/site-packages"), *venv.glob("Lib/site-packages")):
        for listing in site.glob("*.pth"):
            found += map(
                Path, filter(os.path.isabs, listing.read_text(errors="replace").splitlines())
            )
        for finder in site.glob("__editable__*finder.py"):  # setuptools maps names to folders.
            mapping = re.search(r"^MAPPING.*", finder.read_text(errors="replace"), re.MULTILINE)
            found += [
                Path(p).parent for p in re.findall(r": '([^']+)'", mapping[0] if mapping else "")
            ]
    return [path.resolve() for path in found]
