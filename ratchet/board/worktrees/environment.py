"""The environment variables that make a command in a worktree run that worktree's own code."""

import os
import re
import sys
from pathlib import Path

from ratchet.vcs import checkout

DEPENDENCY_FOLDERS = (".venv", "venv", "node_modules")


def for_worktree(found: checkout.Checkout) -> dict[str, str]:
    """Return the variables that lead to the main checkout's code, aimed at a worktree instead.

    With the main checkout's venv active, a bare `pytest` would otherwise test the code there.
    """
    changed = {}
    for variable in ("PATH", "PYTHONPATH", "VIRTUAL_ENV"):
        entries = os.environ.get(variable, "").split(os.pathsep)
        own = [_counterpart(entry, found) for entry in entries]
        if own != entries:
            changed[variable] = os.pathsep.join(own)
    # Without these, the code is found only through an install, which may be the main checkout's.
    code = [
        str(folder)
        for folder in _code_folders(Path(found.root))
        if _is_safe_to_import(folder, Path(found.root))
    ]
    if code:
        inherited = changed.get("PYTHONPATH", os.environ.get("PYTHONPATH", "")).split(os.pathsep)
        changed["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, inherited + code)))
    return changed


def for_scratch(origin: Path, copy: Path) -> dict[str, str]:
    """Return the variables that make commands in the worktree `copy` use its venv and code."""
    # An editable install points at the user's checkout. PYTHONPATH comes before it.
    inherited = [Path(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    venvs = _venvs(copy)
    editable = [own_code_in(path, origin, copy) for venv in venvs for path in _editable_paths(venv)]
    usual = _code_folders(copy)
    paths = [
        *filter(None, editable),
        *usual,
        *(own_code_in(p, origin, copy) or p for p in inherited),
    ]
    env = {
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(map(str, paths))),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    if venvs:
        scripts_folder = "Scripts" if os.name == "nt" else "bin"
        programs = venvs[0] / scripts_folder
        env["PATH"] = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
        env["VIRTUAL_ENV"] = str(venvs[0])
        env["UV_NO_SYNC"] = "1"  # A sync would point the shared copy at the scratch worktree.
    return env


def own_code_in(path: Path, origin: Path, copy: Path) -> Path | None:
    """Return the worktree's copy of a path, if it is the checkout's own code."""
    if not path.is_relative_to(origin):
        return None
    inside = path.relative_to(origin)
    if set(inside.parts) & set(DEPENDENCY_FOLDERS):
        return None
    return copy / inside


def _code_folders(root: Path) -> list[Path]:
    """Return the folders that a Python project's code is usually imported from."""
    return [root / "src", root] if (root / "src").is_dir() else [root]


def _is_safe_to_import(folder: Path, root: Path) -> bool:
    """Return whether a folder holds Python code that hides nothing, once it is on the path.

    It could hide the standard library, or a build of itself in the worktree's own venv.
    """
    names = {path.stem for path in folder.glob("*.py")}
    names |= {path.parent.name for path in folder.glob("*/__init__.py")}
    installed = {
        path.stem for venv in _venvs(root) for site in _sites(venv) for path in site.iterdir()
    }
    return bool(names) and names.isdisjoint({"__init__", *sys.stdlib_module_names, *installed})


def _venvs(root: Path) -> list[Path]:
    return [root / name for name in (".venv", "venv") if (root / name).is_dir()]


def _sites(venv: Path) -> list[Path]:
    return [*venv.glob("lib/*/site-packages"), *venv.glob("Lib/site-packages")]


def _counterpart(entry: str, found: checkout.Checkout) -> str:
    if not Path(entry).is_relative_to(found.main):
        return entry
    ours = Path(found.root, Path(entry).relative_to(found.main))
    if ours.exists():
        return str(ours)
    return entry


def _editable_paths(venv: Path) -> list[Path]:
    found: list[Path] = []
    for site in _sites(venv):
        for listing in site.glob("*.pth"):
            found += map(
                Path, filter(os.path.isabs, listing.read_text(errors="replace").splitlines())
            )
        for finder in site.glob("__editable__*finder.py"):  # setuptools maps names to folders.
            mapping = re.search(r"^MAPPING.*", finder.read_text(errors="replace"), re.MULTILINE)
            if mapping:
                found += [Path(path).parent for path in re.findall(r": '([^']+)'", mapping[0])]
    return [path.resolve() for path in found]
