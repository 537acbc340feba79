"""Lends a checkout's installed dependencies to a scratch worktree, which must test its own code."""

import os
import re
from pathlib import Path

from ratchet import git

_LENT = (".venv", "venv", "node_modules")


def lend(source: str, scratch: str) -> dict[str, str]:
    """Link the ignored dependency folders in. Returns what to add to the environment."""
    origin, copy = Path(source), Path(scratch)
    folders = [name.rstrip("/") for name in git.ignored_paths(source)] or list(_LENT)
    for name in folders:
        theirs, ours = origin / name, copy / name
        if theirs.name in _LENT and theirs.is_dir() and ours.parent.is_dir() and not ours.exists():
            if theirs.name == "node_modules":
                _mirror(theirs, ours, origin, copy)
            else:
                ours.symlink_to(theirs, target_is_directory=True)
    return _environment(origin, copy)


def _mirror(theirs: Path, ours: Path, origin: Path, copy: Path) -> None:
    """A link for each package. One that is the repo's own, as in a workspace, leads to our copy."""
    ours.mkdir()
    for entry in theirs.iterdir():
        if entry.name.startswith("@") and entry.is_dir() and not entry.is_symlink():
            _mirror(entry, ours / entry.name, origin, copy)
        else:
            (ours / entry.name).symlink_to(_own(entry.resolve(), origin, copy) or entry)


def _own(path: Path, origin: Path, copy: Path) -> Path | None:
    """Our copy of a path, if it is the checkout's own code."""
    if not path.is_relative_to(origin):
        return None
    inside = path.relative_to(origin)
    return None if set(inside.parts) & set(_LENT) else copy / inside


def _environment(origin: Path, copy: Path) -> dict[str, str]:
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
        env["UV_NO_SYNC"] = "1"  # A sync would point the user's venv at the scratch worktree.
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
