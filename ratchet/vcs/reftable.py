"""Reads one ref from git's reftable format, so that a hook need not start git for it.

The format is described in git's `Documentation/technical/reftable`.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_DELETED, _OBJECT, _PEELED_TAG, _SYMBOLIC = range(4)


def read_ref(git_dir: str, name: str) -> str:
    """Return a ref as a loose file would hold it: an id, or `ref: NAME`. Empty if it is unknown."""
    folder = os.path.join(git_dir, "reftable")
    wanted = os.fsencode(name)
    try:
        for table in reversed(_read(folder, "tables.list").split()):  # The newest is listed last.
            for found, value in _refs(_read(folder, os.fsdecode(table))):
                if found == wanted:
                    return value
                if found > wanted:
                    break
    except (OSError, IndexError):
        pass  # Git is compacting the tables, or one is damaged.
    return ""


def _read(folder: str, name: str) -> bytes:
    with open(os.path.join(folder, name), "rb", buffering=0) as file:
        return file.readall()


def _refs(table: bytes) -> "Iterator[tuple[bytes, str]]":
    """Yield each ref of a table with its value, in order of name."""
    block_size = int.from_bytes(table[5:8])
    id_size = 32 if table[24:28] == b"s256" else 20
    start = 0  # The first block includes the file's header.
    at = 24 if table[4] == 1 else 28
    while table[at : at + 1] == b"r":
        end = start + int.from_bytes(table[at + 1 : at + 4])
        restart_count = int.from_bytes(table[end - 2 : end])
        yield from _records(table[at + 4 : end - 2 - 3 * restart_count], id_size)
        is_padded = table[end] == 0
        if is_padded:
            start += block_size
        else:
            start = end
        if start <= at:
            return
        at = start


def _records(block: bytes, id_size: int) -> "Iterator[tuple[bytes, str]]":
    name = b""
    at = 0
    while at < len(block):
        shared_length, at = _varint(block, at)
        length_and_kind, at = _varint(block, at)
        length, kind = divmod(length_and_kind, 8)
        name = name[:shared_length] + block[at : at + length]
        _update_index, at = _varint(block, at + length)
        if kind == _DELETED:
            yield name, ""
        elif kind == _SYMBOLIC:
            length, at = _varint(block, at)
            yield name, "ref: " + os.fsdecode(block[at : at + length])
            at += length
        else:
            yield name, block[at : at + id_size].hex()
            at += id_size
            if kind == _PEELED_TAG:
                at += id_size  # The id of the commit that the tag points at.


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Return the number that starts at an offset, and the offset after it."""
    value = data[at] & 0x7F
    while data[at] & 0x80:
        at += 1
        value = ((value + 1) << 7) | (data[at] & 0x7F)
    return value, at + 1
