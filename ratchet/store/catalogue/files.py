"""The events that hold the files which other events cite."""

from typing import TypedDict

from ratchet.store.catalogue.declare import kind


@kind("file.stored", "file")
class FileStored(TypedDict):
    """`bytes` is the file's content, compressed with zlib and written in base64."""

    bytes: str
