"""Handing an agent a prompt that a command line cannot carry."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ratchet import windows

# Linux takes no single argument of 128 KiB or more.
_MAX_ARGUMENT_BYTES = 128 * 1024 - 1
# Windows takes 32,767 for the whole line. The rest is for the program's path.
_MAX_WINDOWS_CHARACTERS = 30_000
_IS_WINDOWS = sys.platform == "win32"
_FLAG = re.compile(r"(--[\w-]+=)?")
_POINTER = "Your instructions are on standard input, and in {path}. Read them all, and follow them."


def beside(log: Path) -> Path:
    return log.with_suffix(".prompt")


def is_needed(argv: Sequence[str], executable: str) -> bool:
    """Return whether this command line would be refused, or would not arrive as it is."""
    if not _IS_WINDOWS:
        return any(len(os.fsencode(word)) > _MAX_ARGUMENT_BYTES for word in argv)
    # A batch file's arguments end at the first line break.
    if windows.needs_cmd(executable):
        return True
    return len(subprocess.list2cmdline(argv).encode("utf-16-le")) // 2 > _MAX_WINDOWS_CHARACTERS


def move_out(argv: Sequence[str], briefing: str, path: Path) -> list[str]:
    """Write the prompt that holds this briefing to `path`, and return a command that names it."""
    path.touch(0o600)
    shortened = []
    for word in argv:
        if briefing in word:
            _, flag, prompt = _FLAG.split(word, maxsplit=1)
            path.write_bytes(prompt.encode(errors="replace"))
            word = (flag or "") + _POINTER.format(path=path)
        shortened.append(word)
    return shortened
