"""The events that keep what a transcript's responses used."""

from typing import TypedDict

from ratchet.store.catalogue.declare import kind


@kind("usage.rolled_up", "transcript")
class RolledUp(TypedDict):
    """`packed` is a `TranscriptScan` as MessagePack, compressed with zlib and written in base64."""

    packed: str
