"""Change files that belong to the user, without ever leaving half of one."""

import itertools
import os
import shutil
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import text


def inside(root: str | Path, name: str) -> Path:
    """Return a path under a folder that is free or a regular file, and leads through no link.

    Ask this before any write into a checkout: a cloned repo's link may point at any file.
    """
    path = folder_inside(root, os.path.dirname(name)) / os.path.basename(name)
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise RatchetError(f"{path} is not a regular file. Replace it with one and try again.")
    return path


def folder_inside(root: str | Path, name: str) -> Path:
    """Return a path under a folder that is free or a folder, and leads through no link."""
    path = Path(root)
    for part in Path(name).parts:
        path = path / part
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            raise RatchetError(f"{path} is not a plain folder. Move it away and try again.")
    return path


def replace(path: Path, data: bytes, *, executable: bool = False) -> None:
    """Write a file in one step. A link stays a link, and an existing file keeps its mode."""
    target = Path(os.path.realpath(path))
    require_writable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    aside = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        aside.unlink(missing_ok=True)  # A link under this name must not be followed.
        mode = 0o777 if executable else 0o666
        aside.touch(mode, exist_ok=False)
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
    if present:
        trailing_newlines = len(present) - len(present.rstrip("\n"))
        missing_newlines = 1 + blank_lines - trailing_newlines
        lines = "\n" * missing_newlines + lines
    with path.open("ab") as file:
        file.write(lines.replace("\n", newline).encode(encoding, "replace"))


def add_instructions(path: Path, paragraph: str) -> None:
    """Add a paragraph to a `CLAUDE.md`, which is created if need be."""
    # Claude Code reads AGENTS.md only while there is no CLAUDE.md.
    if not path.exists() and path.with_name("AGENTS.md").is_file():
        paragraph = f"@AGENTS.md\n\n{paragraph}"
    append(path, paragraph, blank_lines=1)


def mentions(path: Path, word: str) -> bool:
    return path.is_file() and word in text.decode(path.read_bytes())


def require_writable(path: Path) -> None:
    """Refuse a read-only file, which a rename would otherwise replace against its owner's wish."""
    if path.exists() and not os.access(path, os.W_OK):
        raise RatchetError(f"{path} is read-only. Make it writable and run the command again.")


def backup_name(path: Path) -> Path:
    """Return the first backup name beside a file that is free, or already holds the same bytes."""
    data = path.read_bytes()
    names = (path.with_name(f"{path.name}.ratchet-backup-{n}") for n in itertools.count(1))
    names = (name for name in names if not name.is_symlink())
    return next(name for name in names if not name.exists() or name.read_bytes() == data)


def back_up(path: Path, backup: Path) -> None:
    backup.touch(0o600)  # Settings may hold keys.
    replace(backup, path.read_bytes())
