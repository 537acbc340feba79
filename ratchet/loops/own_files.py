"""Writes reports among the user's files, replacing only what the same command wrote before."""

import os
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import marks, text, user_files


def require_ours(path: Path, command: str) -> None:
    """Refuse a path that holds anything but that command's earlier report."""
    if not os.path.lexists(path):
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        if not nearest.is_dir():
            raise RatchetError(f"{path} needs a folder where there is a file. Move that file.")
        return
    if path.is_symlink() or not path.is_file() or not _is_signed(path.read_bytes(), command):
        raise RatchetError(
            f"{path} was not written by `ratchet {command}`, and is left as it is. "
            "Move it away, and run the command again."
        )
    user_files.require_writable(path)


def write(path: Path, command: str, data: bytes) -> None:
    require_ours(path, command)
    user_files.replace(path, data)


def write_markdown(path: Path, command: str, lines: list[str]) -> None:
    mark = marks.comment(f"{marks.signature(command)}.", ".md")
    write(path, command, "\n".join([mark, *lines, ""]).encode())


def _is_signed(data: bytes, command: str) -> bool:
    if data.startswith(b"%PDF-"):
        return f"/Creator ({marks.signature(command)})".encode() in data
    return marks.is_signed(text.decode(data), command)
