"""The map's wiring into `.gitignore` and `CLAUDE.md`."""

from pathlib import Path

from ratchet.files import text, user_files
from ratchet.repomap import FOLDER, MAP

# For each file, the line to add and then its other spellings.
_WIRES = {
    ".gitignore": (f"{FOLDER}/", f"/{FOLDER}/", FOLDER, f"/{FOLDER}", f"{FOLDER}/*"),
    "CLAUDE.md": (f"@{MAP}", f"@./{MAP}"),
}


def unwired(root: str) -> dict[Path, str]:
    """The line that each file still lacks. It refuses before anything has been changed."""
    lacking = {}
    for name, spellings in _WIRES.items():
        path = user_files.inside(root, name)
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
