"""Read rows from the pages of a damaged SQLite file, as sqlite.org/fileformat2.html lays them out.

SQLite finds a row by way of the schema and of its table's inner pages, so one bad page can hide
them all. Its own recovery code is not part of Python. This module reads each leaf page by itself.
"""

import mmap
import os
import struct
from collections.abc import Iterator
from contextlib import suppress

_MAGIC = b"SQLite format 3\0"
_FILE_HEADER_BYTES = 100
_DEFAULT_PAGE_BYTES = 4096
_TABLE_LEAF = 13
# The sizes of a record's values, by their serial type. From 12 on, the type encodes the size.
_FIXED_SIZES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)
_MALFORMED = (IndexError, ValueError, struct.error)

Row = tuple[int, list[object]]


def rows(path: str) -> Iterator[Row]:
    """Yield the rowid and the values of every whole row, of whichever table."""
    if os.path.getsize(path) <= _FILE_HEADER_BYTES:
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield from _DatabaseFile(data).rows()


class _DatabaseFile:
    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self._has_header = data[:16] == _MAGIC
        size = int.from_bytes(data[16:18])
        if size == 1:
            size = 65536
        if not self._has_header or size < 512 or size.bit_count() != 1:
            size = _DEFAULT_PAGE_BYTES
        self._page_bytes = size
        self._page_count = len(data) // size + 1  # The last one may be cut short.

    def rows(self) -> Iterator[Row]:
        free = self._free_pages()
        for number in range(2, self._page_count + 1):
            page = self._page(number)
            if number in free or len(page) < 8 or page[0] != _TABLE_LEAF:
                continue
            for index in range(min(int.from_bytes(page[3:5]), len(page) // 2)):
                with suppress(*_MALFORMED):
                    [offset] = struct.unpack_from(">H", page, 8 + 2 * index)
                    yield self._cell(page, offset)

    def _page(self, number: int) -> bytes:
        if number < 1:
            return b""
        return self._data[(number - 1) * self._page_bytes : number * self._page_bytes]

    def _free_pages(self) -> set[int]:
        """Return the unused pages. They may hold rows of a transaction that was rolled back."""
        free: set[int] = set()
        if not self._has_header:
            return free
        trunk = int.from_bytes(self._data[32:36])
        with suppress(*_MALFORMED):
            while trunk and trunk not in free:
                page = self._page(trunk)
                following, count = struct.unpack_from(">II", page)
                free.update([trunk], struct.unpack_from(f">{count}I", page, 8))
                trunk = following
        return free

    def _cell(self, page: bytes, offset: int) -> Row:
        size, offset = _varint(page, offset)
        rowid, offset = _varint(page, offset)
        if size > len(self._data):
            raise ValueError("the row is longer than the file")
        local = self._bytes_on_leaf(size)
        payload = bytearray(page[offset : offset + local])
        following = int.from_bytes(page[offset + local : offset + local + 4])
        while len(payload) < size:
            overflow = self._page(following)
            if len(overflow) <= 4:
                raise ValueError("an overflow page is missing")
            following = int.from_bytes(overflow[:4])
            payload += overflow[4:]
        return rowid, _record(bytes(payload[:size]))

    def _bytes_on_leaf(self, size: int) -> int:
        most = self._page_bytes - 35
        if size <= most:
            return size
        least = (self._page_bytes - 12) * 32 // 255 - 23
        local = least + (size - least) % (self._page_bytes - 4)
        if local > most:
            return least
        return local


def _record(payload: bytes) -> list[object]:
    header_end, position = _varint(payload, 0)
    start = header_end
    values = []
    while position < header_end:
        serial_type, position = _varint(payload, position)
        end = start + _size(serial_type)
        values.append(_value(serial_type, payload[start:end]))
        start = end
    if start != len(payload):
        raise ValueError("the values do not fill the record")
    return values


def _size(serial_type: int) -> int:
    if serial_type >= 12:
        return (serial_type - 12) // 2
    return _FIXED_SIZES[serial_type]


def _value(serial_type: int, data: bytes) -> object:
    """Return null, a whole number or text. Other types, which the log never has, stay bytes."""
    if serial_type == 0:
        return None
    if serial_type <= 6:
        return int.from_bytes(data, signed=True)
    if serial_type in (8, 9):
        return serial_type - 8
    if serial_type >= 13 and serial_type % 2:
        return data.decode()
    return data


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """Return the number that starts here, and the position after it."""
    value = 0
    for position in range(start, start + 8):
        value = value << 7 | data[position] & 0x7F
        if data[position] < 0x80:
            return value, position + 1
    return value << 8 | data[start + 8], start + 9
