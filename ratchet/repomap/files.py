"""Where the map may write, and its wiring into `.gitignore` and `CLAUDE.md`."""

import os
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import text, user_files
from ratchet.repomap import FOLDER, MAP

# For each file, the line to add and then its other spellings.
_WIRES = {
    ".gitignore": (f"{FOLDER}/", f"/{FOLDER}/", FOLDER, f"/{FOLDER}", f"{FOLDER}/*"),
    "CLAUDE.md": (f"@{MAP}", f"@./{MAP}"),
}


def own(root: str, name: str) -> Path:
    """A path that is free or a regular file. A cloned repo's link may point at any file."""
    path = Path(root, name)
    if path.parent != Path(root) and _is_other_than(path.parent, path.parent.is_dir()):
        raise RatchetError(f"{path.parent} is not a plain folder. Move it away and try again.")
    if _is_other_than(path, path.is_file()):
        raise RatchetError(f"{path} is not a regular file. Replace it with one and try again.")
    return path


def unwired(root: str) -> dict[Path, str]:
    """The line that each file still lacks. It refuses before anything has been changed."""
    lacking = {}
    for name, spellings in _WIRES.items():
        path = own(root, name)
        present = text.decode(path.read_bytes()) if path.exists() else ""
        entries = present.split() if name == "CLAUDE.md" else map(str.strip, present.split("\n"))
        if set(entries).isdisjoint(spellings):
            user_files.require_writable(path)
            lacking[path] = spellings[0]
    return lacking


def wire(path: Path, line: str) -> None:
    if path.name == "CLAUDE.md":
        user_files.add_instructions(path, f"{line}\n")
    else:
        user_files.append(path, f"{line}\n", blank_lines=0)


def _is_other_than(path: Path, is_expected_kind: bool) -> bool:
    return os.path.lexists(path) and (path.is_symlink() or not is_expected_kind)
