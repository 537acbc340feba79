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
BUFFER_BYTES = 128 * 1024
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
        written = self.cache_creation_input_tokens or 0
        for_an_hour = 0
        split = self.cache_creation
        if split:
            for_an_hour = split.ephemeral_1h_input_tokens or 0
            written = max(written, for_an_hour + (split.ephemeral_5m_input_tokens or 0))
        read = self.cache_read_input_tokens or 0
        output = self.output_tokens or 0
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
    stop_reason: str | None = ""  # It is null until the response has finished.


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
    entrypoint: str | None = None
    api_block_index: int | None = None
    data: msgspec.Raw = msgspec.Raw(b"{}")


class _Progress(msgspec.Struct, rename="camel", gc=False):
    agent_id: str | None = None
    message: TranscriptRecord | None = None


class _Block(msgspec.Struct, gc=False):
    type: str = ""
    name: str = ""


_decoder = msgspec.json.Decoder(TranscriptRecord)
_decode_blocks = msgspec.json.Decoder(list[_Block]).decode


def is_long_user_record(line: bytes) -> bool:
    """Return whether a line is a whole tool result. Those are most lines, and hold no usage."""
    return (
        len(line) > _LONG_LINE_BYTES
        and line.find(_USER_MESSAGE, 0, 400) > 0
        and line.endswith(b"}\n")
    )


def decode(line: bytes) -> TranscriptRecord | None:
    """Return a line's record, or None if it is torn or invalid."""
    try:
        return _decoder.decode(line)
    except (ValueError, RecursionError):
        return _decode_leniently(line)


def relayed_by(progress: TranscriptRecord) -> TranscriptRecord | None:
    """Return the subagent's response that a `progress` record passes on, if it holds one."""
    for data in decode_lines([bytes(progress.data)], _Progress):
        inner = data.message
        if inner and inner.type == "assistant":
            return msgspec.structs.replace(
                progress,
                message=inner.message,
                request_id=inner.request_id,
                timestamp=inner.timestamp or progress.timestamp,
                uuid=inner.uuid or progress.uuid,
                api_block_index=inner.api_block_index,
                agent_id=data.agent_id or inner.agent_id,
                attribution_agent=inner.attribution_agent,
                is_sidechain=True,
            )
    return None


def lines_of(path: str) -> Iterator[bytes]:
    """Yield a file's lines, an endless one in pieces. A file that cannot be read has none."""
    with suppress(OSError), open(path, "rb", buffering=BUFFER_BYTES) as file:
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
    return any(block.name in tools and block.type == "tool_use" for block in _blocks(message))


def block_type(message: Message) -> str:
    """Return the type of a record's content block, such as `text`. The host writes one in each."""
    return next((block.type for block in _blocks(message)), "")


def _blocks(message: Message) -> list[_Block]:
    try:
        return _decode_blocks(message.content)
    except (ValueError, RecursionError):
        return []


def _decode_leniently(line: bytes) -> TranscriptRecord | None:
    """Decode a line with a lone surrogate, which a host writes when it cuts an emoji in two."""
    try:
        value = json.loads(line.decode("utf-8-sig", "replace"))
        # Other kinds of record may use our fields' names as they please.
        if value.get("type") not in ("assistant", "progress"):
            return TranscriptRecord()
        return _decoder.decode(_mended(value))
    except (ValueError, RecursionError, AttributeError):
        return None
