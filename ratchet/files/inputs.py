"""Reading a user's file or standard input. Endless or garbled input is refused with its cause."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from typing import IO

from ratchet.errors import RatchetError
from ratchet.files import text

MAX_BYTES = 64 * 2**20
STANDARD_INPUT = "Standard input"
_CHUNK_BYTES = 2**20


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Return a file's bytes. It may be a pipe or a device, but not an endless one."""
    with open(path, "rb") as file:
        return _bounded(file, os.fspath(path))


def read_text(path: str | os.PathLike[str]) -> str:
    """Return a file's text with Unix line ends."""
    return as_text(read_bytes(path), os.fspath(path))


def stdin_bytes() -> bytes:
    """Return all of standard input. A closed one is empty."""
    if sys.stdin is None:
        return b""
    return _bounded(sys.stdin.buffer, STANDARD_INPUT)


def stdin_text() -> str:
    """Return standard input as text with Unix line ends."""
    return as_text(stdin_bytes(), STANDARD_INPUT)


def as_text(data: bytes, name: str) -> str:
    """Return the text of these bytes, unless no one encoding can read them."""
    return text.decode_strict(data, lambda problem: RatchetError(f"{name}: {problem}"))


def lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, with their numbers, from a stream of any length."""
    chunk = stream.read(_CHUNK_BYTES)
    encoding = text.encoding_of(chunk)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    number = 0
    pending = ""
    bytes_since_line = 0
    while True:
        try:
            pending += decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            line = number + error.object.count(b"\n", 0, error.start) + 1
            raise RatchetError(
                f"{name}, line {line}: this is not {encoding}. Save the file as UTF-8."
            ) from None
        bytes_since_line += len(chunk)
        if bytes_since_line > MAX_BYTES:
            raise _too_long(name)
        if not chunk:
            pending += "\n"
        whole, newline, pending = pending.rpartition("\n")
        if whole.strip():
            for at, each in enumerate(whole.split("\n"), number + 1):
                stripped = each.lstrip("\ufeff").rstrip("\x1a").strip()
                if stripped:
                    yield at, stripped
            bytes_since_line = 0
        if not chunk:
            return
        number += whole.count("\n") + len(newline)
        chunk = stream.read(_CHUNK_BYTES)


def _bounded(stream: IO[bytes], name: str) -> bytes:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_long(name)
    return data


def _too_long(name: str) -> RatchetError:
    return RatchetError(
        f"{name} goes on for more than {MAX_BYTES // 2**20} MB. Check that it is what you meant."
    )
