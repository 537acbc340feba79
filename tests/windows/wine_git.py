"""A stand-in for Git for Windows under Wine: its git.exe and bash.exe run the Linux programs.

Run this with a folder to lay the stand-in out there. Wine starts a Linux program but can neither
wait for it nor hand it a pipe, so everything passes through files.
"""

import _winapi
import ctypes
import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def write_launcher(path, python, source):
    """Write a program that runs Python code, as pip does for a package's commands."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as script:
        script.writestr("__main__.py", source)
    # Each Python carries pip as a wheel, and pip carries the launcher.
    (wheel,) = Path(sys.base_prefix, "Lib", "ensurepip", "_bundled").glob("pip-*.whl")
    with zipfile.ZipFile(wheel) as pip:
        launcher = pip.read("pip/_vendor/distlib/t64.exe")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(launcher + f"#!{python}\n".encode() + archive.getvalue())


def install(folder):
    for program in ("cmd/git", "bin/bash"):
        write_launcher(folder / f"{program}.exe", sys.executable, Path(__file__).read_text())


def on_linux(text):
    """Return the text with its paths on drive Z as Linux spells them."""
    if re.search(r"\bZ:[\\/]", text):
        return re.sub(r"\bZ:(?=/)", "", text.replace("\\", "/"))
    return text


def object_stores():
    """Return the other folders of objects that git is to read, as Linux spells them."""
    stores = os.environ.get("GIT_ALTERNATE_OBJECT_DIRECTORIES", "").split(";")
    listed = Path(os.environ.get("GIT_OBJECT_DIRECTORY", ""), "info", "alternates")
    if listed.exists():
        stores += listed.read_text(encoding="utf-8").splitlines()
    return ":".join(map(on_linux, filter(None, stores)))


def forward(program, args):
    variables = [
        f"{name}={on_linux(value)}"
        for name, value in os.environ.items()
        if name.startswith(("GIT_", "RATCHET_", "HOME"))
    ]
    variables.append(f"GIT_ALTERNATE_OBJECT_DIRECTORIES={object_stores()}")
    command = ["env", "-i", "PATH=/usr/bin:/bin", *variables, program, *map(on_linux, args)]
    with tempfile.TemporaryDirectory(dir="Z:/tmp", ignore_cleanup_errors=True) as aside:
        folder, there = Path(aside), on_linux(aside)
        (folder / "in").write_bytes(sys.stdin.buffer.read())
        script = (
            f"cd {shlex.quote(on_linux(os.getcwd()))} && {shlex.join(command)} "
            f"<{there}/in >{there}/out 2>{there}/err; echo $? >{there}/c; mv {there}/c {there}/code"
        )
        (folder / "run").write_bytes(script.encode())
        start = subprocess.STARTUPINFO()
        _winapi.CreateProcess(None, f"Z:/bin/sh {there}/run", None, None, 0, 0, None, None, start)
        while not (folder / "code").exists():
            time.sleep(0.005)
        printed = (folder / "out").read_bytes()
        if "rev-parse" in args or "worktree" in args:
            printed = re.sub(rb"(^|\n|\0|worktree )/", rb"\1Z:/", printed)
        sys.stdout.buffer.write(printed)
        sys.stderr.buffer.write((folder / "err").read_bytes())
        return int((folder / "code").read_text())


if __name__ == "__main__":
    started = Path(sys.argv[0])
    if started.suffix == ".py":
        install(Path(sys.argv[1]))
    elif sys.argv[1:] == ["--exec-path"]:
        print((started.parent.parent / "mingw64/libexec/git-core").as_posix())
    else:
        sys.exit(forward(started.stem, sys.argv[1:]))
