"""A transcript's lines, decoded as far as counting needs. All other fields are passed over."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, TypeVar

import msgspec

from ratchet.usage.tokens import Tokens

# No response comes near this. A longer line is not held in memory.
MAX_LINE_BYTES = 32 * 1024 * 1024
_BUFFER_BYTES = 128 * 1024
_LONG_LINE_BYTES = 1024
_USER_MESSAGE = b'"message":{"role":"user"'

Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)] | None

T = TypeVar("T")


class _CacheWrites(msgspec.Struct, gc=False):
    ephemeral_5m_input_tokens: Count = None
    ephemeral_1h_input_tokens: Count = None


class _Counts(msgspec.Struct, gc=False):
    input_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cache_read_input_tokens: Count = None
    output_tokens: Count = None
    cache_creation: _CacheWrites | None = None

    def tokens(self) -> Tokens:
        written, for_an_hour = self.cache_creation_input_tokens or 0, 0
        split = self.cache_creation
        if split:
            for_an_hour = split.ephemeral_1h_input_tokens or 0
            written = max(written, for_an_hour + (split.ephemeral_5m_input_tokens or 0))
        read, output = self.cache_read_input_tokens or 0, self.output_tokens or 0
        return Tokens(self.input_tokens or 0, written, read, output, for_an_hour)


class Iteration(_Counts, gc=False):
    type: str | None = None
    model: str | None = None


class MessageUsage(_Counts, gc=False):
    iterations: list[Iteration] | None = None


class Message(msgspec.Struct, gc=False):
    id: str | None = None
    model: str | None = None
    usage: MessageUsage | None = None
    content: msgspec.Raw = msgspec.Raw(b"[]")


class TranscriptRecord(msgspec.Struct, rename="camel", gc=False):
    type: str | None = None
    timestamp: str | None = None
    uuid: str | None = None
    message: Message | None = None
    request_id: str | None = None
    session_id: str | None = None
    # On a fork's copy, the session that made the request.
    request_session_id: str | None = None
    is_sidechain: bool | None = None
    agent_id: str | None = None
    attribution_agent: str | None = None
    cwd: str | None = None
    version: str | None = None


class _Block(msgspec.Struct, gc=False):
    type: str = ""
    name: str = ""


_decoder = msgspec.json.Decoder(TranscriptRecord)
_decode_blocks = msgspec.json.Decoder(list[_Block]).decode


def read(path: str) -> Iterator[TranscriptRecord | None]:
    """Each line's record; None for a line that is torn, invalid or too long.

    Tool results are most of a transcript and hold nothing to count, so a long user record that
    looks whole is passed over. The first line is always read, for the time at which it all began.
    """
    with open(path, "rb", buffering=_BUFFER_BYTES) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b"")):
            if len(line) > _LONG_LINE_BYTES:
                if len(line) == MAX_LINE_BYTES:
                    while line and not line.endswith(b"\n"):
                        line = file.readline(_BUFFER_BYTES)
                    yield None
                    continue
                if number and line.find(_USER_MESSAGE, 0, 400) > 0 and line.endswith(b"}\n"):
                    continue
            try:
                yield _decoder.decode(line)
            except (ValueError, RecursionError):
                if not line.isspace():
                    yield _decode_leniently(line)


def lines_of(path: str) -> Iterator[bytes]:
    """Yield a file's lines, an endless one in pieces. A file that cannot be read has none."""
    with suppress(OSError), open(path, "rb", buffering=_BUFFER_BYTES) as file:
        yield from iter(partial(file.readline, MAX_LINE_BYTES), b"")


def decode_lines(lines: Iterable[bytes], kind: type[T]) -> Iterator[T]:
    """Yield the lines that are JSON of this kind, and pass over the rest."""
    for line in lines:
        try:
            yield msgspec.json.decode(line, type=kind)
        except msgspec.ValidationError:
            continue
        except (ValueError, RecursionError):
            with suppress(ValueError, RecursionError):
                yield msgspec.json.decode(_mended(json.loads(line)), type=kind)


def _mended(value: object) -> bytes:
    """Return the value as JSON that msgspec reads, with each lone surrogate replaced."""
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def calls_any(message: Message, tools: set[str]) -> bool:
    try:
        for block in _decode_blocks(message.content):
            if block.name in tools and block.type == "tool_use":
                return True
    except (ValueError, RecursionError):
        pass
    return False


def _decode_leniently(line: bytes) -> TranscriptRecord | None:
    """msgspec refuses a lone surrogate, which the host writes when it cuts an emoji in two."""
    try:
        value = json.loads(line.decode("utf-8-sig", "replace"))
        if value.get("type") != "assistant":
            return (
                TranscriptRecord()
            )  # Other kinds of record may use our fields' names as they please.
        return _decoder.decode(_mended(value))
    except (ValueError, RecursionError, AttributeError):
        return None
