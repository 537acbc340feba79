"""Optional dependencies, which join the runtime when a command first needs them."""

import importlib.util
import shutil
import sys
from collections.abc import Callable

from ratchet import runtime
from ratchet.errors import RatchetError
from ratchet.runtime import build

PACKAGES = {
    "mcp": ("mcp", "mcp_types"),
    "pdf": ("liteparse", "reportlab"),
    "ui": ("jinja2", "starlette", "uvicorn"),
}


def require(extra: str, *, announce: Callable[[str], None]) -> None:
    """Make an extra importable. Ratchet installs it only into a runtime that it built itself."""
    if _importable(extra):
        return
    if runtime.folder() not in sys.path:
        raise RatchetError(f"The {extra} extra is not installed. Run: {_install_line(extra)}")
    folder = runtime.folder(extra)
    sys.path.insert(0, folder)
    runtime.mark_used(folder)
    if _importable(extra):
        return
    announce(f"ratchet: installing the {extra} extra, once…")
    try:
        build.build(extra)
    except RatchetError as error:
        raise RatchetError(f"The {extra} extra is missing: {error}") from error
    importlib.invalidate_caches()
    if not _importable(extra):
        raise RatchetError(f"The {extra} extra is damaged. Delete {folder}, then try again.")


def _importable(extra: str) -> bool:
    return all(map(importlib.util.find_spec, PACKAGES[extra]))


def _install_line(extra: str) -> str:
    # An environment that uv made has no pip.
    if shutil.which("uv"):
        tool = f'uv pip install --python "{sys.executable}"'
    else:
        tool = f'"{sys.executable}" -m pip install'
    return f'{tool} --require-hashes -r "{runtime.requirements(extra)}"'
