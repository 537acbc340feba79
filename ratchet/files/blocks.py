"""A marked block of ratchet's in a file of the user's. Every byte outside the block is kept."""

import re
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import marks, user_files
from ratchet.files.text import encoding_of


def put(path: Path, name: str, text: str, *, heading: bytes = b"") -> bool:
    """Replace the block, or add it at the end. Returns whether the file changed.

    A new or empty file gets the heading first.
    """
    data = path.read_bytes() if path.exists() else b""
    wanted = with_block(data or heading, path, name, text)
    if wanted != data:
        user_files.replace(path, wanted)
    return wanted != data


def read_block(data: bytes, path: Path, name: str) -> str | None:
    """Return the block's text with Unix line ends, or None if there is no such block."""
    source = _MarkedFile(data, path, name)
    if not source.span:
        return None
    lines = re.split(r"\r\n|\r|\n", source.text[slice(*source.span)].rstrip("\r\n"))
    return "".join(f"{line}\n" for line in lines[1:-1])


def with_block(data: bytes, path: Path, name: str, text: str) -> bytes:
    """Return a file's bytes with the block replaced, or added at the end."""
    source = _MarkedFile(data, path, name)
    lines = text.strip("\n").split("\n")
    if any(line.strip() in source.marks for line in lines):
        raise RatchetError(f"The text for {path} holds the block's own mark. Take that line out.")
    block = source.newline.join([source.marks[0], *lines, source.marks[1], ""])
    if source.span:
        return source.spliced(*source.span, block)
    end = len(source.text.rstrip("\x1a"))
    # One line end is added whatever the file ends in, so that removal can take just that one back.
    if source.text[:end].lstrip("\ufeff"):
        block = source.newline + block
    return source.spliced(end, end, block)


def without_block(data: bytes, path: Path, name: str) -> bytes:
    """Return a file's bytes without the block and the line end that was added before it."""
    source = _MarkedFile(data, path, name)
    if not source.span:
        return data
    start, end = source.span
    gap = source.newline
    if source.text[end:].rstrip("\x1a"):
        gap += source.newline  # With text after the block, only a blank line may go.
    if source.text[:start].endswith(gap):
        start -= len(source.newline)
    return source.spliced(start, end, "")


class _MarkedFile:
    """A file as text that encodes back to the same bytes, and where the block is in it."""

    def __init__(self, data: bytes, path: Path, name: str) -> None:
        self.data = data
        self.encoding = encoding_of(data)
        # Windows-1252 leaves five bytes undefined, and UTF-16 may hold half of a pair.
        self.errors = "surrogateescape"
        if self.encoding.startswith("utf"):
            self.errors = "surrogatepass"
        try:
            self.text = data.decode(self.encoding, self.errors)
        except UnicodeDecodeError:
            raise RatchetError(f"{path} is not text. Save it as UTF-8 and try again.") from None
        first_end = re.search(r"\r\n|\r|\n", self.text)
        self.newline = first_end[0] if first_end else "\n"
        self.marks = marks.block_edges(name, path.suffix)
        self.span = self._span(path)

    def _span(self, path: Path) -> tuple[int, int] | None:
        line = r"(?<![^\r\n\ufeff])[ \t]*{}[ \t]*(?:\r\n|\r|\n|\Z)"
        begins, ends = (
            list(re.finditer(line.format(re.escape(mark)), self.text)) for mark in self.marks
        )
        if not begins and not ends:
            return None
        if len(begins) == len(ends) == 1 and begins[0].start() < ends[0].start():
            return begins[0].start(), ends[0].end()
        raise RatchetError(
            f"{path} needs one `{self.marks[0]}` and, after it, one `{self.marks[1]}`. "
            "Put them right, or delete the block."
        )

    def spliced(self, start: int, end: int, new: str) -> bytes:
        # The old bytes are reused, since Shift-JIS has two spellings of some characters.
        first = len(self.text[:start].encode(self.encoding, self.errors))
        last = len(self.text[:end].encode(self.encoding, self.errors))
        return self.data[:first] + new.encode(self.encoding, "replace") + self.data[last:]
