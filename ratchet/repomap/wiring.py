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
    """Return the line that each file still lacks. Raises if one of them cannot be written."""
    lacking = {}
    for name, spellings in _WIRES.items():
        path = user_files.inside(root, name)
        if _entries(path).isdisjoint(spellings):
            user_files.require_writable(path)
            lacking[path] = spellings[0]
    return lacking


def _entries(path: Path) -> set[str]:
    """Return the words of a `CLAUDE.md`, or the lines of a `.gitignore`."""
    if not path.exists():
        return set()
    content = text.decode(path.read_bytes())
    if path.name == "CLAUDE.md":
        return set(content.split())
    return {line.strip() for line in content.split("\n")}


def wire(path: Path, line: str) -> None:
    if path.name == "CLAUDE.md":
        user_files.add_instructions(path, f"{line}\n")
    else:
        user_files.append(path, f"{line}\n", blank_lines=0)
