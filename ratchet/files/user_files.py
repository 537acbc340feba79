"""Change files that belong to the user, without ever leaving half of one."""

import itertools
import os
import shutil
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import text


def replace(path: Path, data: bytes, *, executable: bool = False) -> None:
    """Write a file in one step. A link stays a link, and an existing file keeps its mode."""
    target = Path(os.path.realpath(path))
    require_writable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    aside = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        aside.touch(0o777 if executable else 0o666)
        if target.exists():
            shutil.copymode(target, aside)
        aside.write_bytes(data)
        aside.replace(target)
    finally:
        aside.unlink(missing_ok=True)


def append(path: Path, lines: str, *, blank_lines: int) -> None:
    """Add lines at the end of a file, in its own encoding and with its own line ends."""
    data = path.read_bytes() if path.exists() else b""
    present = text.decode(data)
    encoding = text.encoding_of(data)
    newline = "\r\n" if "\r\n".encode(encoding) in data else "\n"
    trailing_newlines = len(present) - len(present.rstrip("\n"))
    gap = "\n" * (1 + blank_lines - trailing_newlines) if present else ""
    with path.open("ab") as file:
        file.write((gap + lines).replace("\n", newline).encode(encoding))


def add_instructions(path: Path, paragraph: str) -> None:
    """Add a paragraph to a `CLAUDE.md`, which is created if need be."""
    # Claude Code reads AGENTS.md only while there is no CLAUDE.md.
    if not path.exists() and path.with_name("AGENTS.md").is_file():
        paragraph = f"@AGENTS.md\n\n{paragraph}"
    append(path, paragraph, blank_lines=1)


def mentions(path: Path, word: str) -> bool:
    return path.is_file() and word in text.decode(path.read_bytes())


def require_writable(path: Path) -> None:
    """A rename would replace even a read-only file, which its owner did not want changed."""
    if path.exists() and not os.access(path, os.W_OK):
        raise RatchetError(f"{path} is read-only. Make it writable and run the command again.")


def backup_name(path: Path) -> Path:
    """The first backup name beside a file that holds nothing, or just what the file holds."""
    data = path.read_bytes()
    names = (path.with_name(f"{path.name}.ratchet-backup-{n}") for n in itertools.count(1))
    return next(name for name in names if not name.exists() or name.read_bytes() == data)


def back_up(path: Path, backup: Path) -> None:
    backup.touch(0o600)  # Settings may hold keys.
    replace(backup, path.read_bytes())
