"""Copies of this project, as a user would have them: without its `.venv`."""

import hashlib
import os
import shutil
import sys
import zipfile
from pathlib import Path

from ratchet import runtime
from tests.support.run import ROOT

_NOT_SHIPPED = shutil.ignore_patterns(
    ".git",
    ".venv",
    ".hosts",
    ".worktrees",
    ".hypothesis",
    ".*_cache",
    "__pycache__",
    "dist",
    "tests",
)


def copy_plugin(folder):
    return Path(shutil.copytree(ROOT, folder, ignore=_NOT_SHIPPED))


def use_bare_python(scratch, monkeypatch, wheelhouse):
    """Leave a `python3` with no dependencies in `tools/`, whose pip sees only the wheelhouse."""
    (scratch / "tools").mkdir()
    (scratch / "tools" / "python3").symlink_to(os.path.realpath(sys.executable))
    monkeypatch.delenv("RATCHET_PYTHON")
    for name, value in {
        "PATH": f"{scratch / 'tools'}:/usr/bin:/bin",
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": wheelhouse.as_uri(),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }.items():
        monkeypatch.setenv(name, value)


def pin_small_wheel(plugin, wheelhouse):
    """Make a copy depend on one tiny wheel, which has an empty package for each dependency."""
    wheel = wheelhouse / "small-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for package in runtime.PACKAGES:
            archive.writestr(f"{package}/__init__.py", "")
        info = "small-1.dist-info"
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: small\nVersion: 1\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/RECORD", "")
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    (plugin / "requirements" / "runtime.txt").write_text(f"small==1 --hash=sha256:{digest}\n")
    return wheel


def files_under(folder):
    """Every path below a folder, with each file's bytes."""
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path
