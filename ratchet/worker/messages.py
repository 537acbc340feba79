"""A client for the Messages API. It streams the reply, and tries again after a passing fault."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import httpx
import msgspec

from ratchet import clock
from ratchet.usage import records
from ratchet.usage.records import MessageUsage
from ratchet.worker import program, rate_limits
from ratchet.worker.jobs import Job
from ratchet.worker.rate_limits import RateLimit

# These bridge a blip, as each host does by itself. A longer wait is the loop's, which says so.
_PAUSES = (1, 4, 15)
# An error in the middle of a stream has a type, and no status.
_STATUS_OF_ERROR = {"rate_limit_error": 429, "api_error": 500, "overloaded_error": 529}
_NO_MESSAGE = "the API's answer is no message. Check ANTHROPIC_BASE_URL."


class RequestFailed(Exception):
    """The API gave no usable reply. `is_passing` says that the same request may well succeed."""

    def __init__(
        self, message: str, *, is_passing: bool = False, rate_limit: RateLimit | None = None
    ) -> None:
        super().__init__(message)
        self.is_passing = is_passing or rate_limit is not None
        self.rate_limit = rate_limit


class ContentBlock(msgspec.Struct):
    type: str
    text: str = ""
    input: dict[str, Any] = {}


class ApiReply(msgspec.Struct):
    content: list[ContentBlock]
    usage: MessageUsage
    model: str
    stop_reason: str | None = None


class _Delta(msgspec.Struct):
    text: str = ""
    partial_json: str = ""
    stop_reason: str | None = None


class _ApiFault(msgspec.Struct):
    type: str = ""
    message: str = ""


class _StreamEvent(msgspec.Struct):
    type: str
    message: ApiReply | None = None
    content_block: ContentBlock | None = None
    delta: _Delta | None = None
    usage: MessageUsage | None = None
    error: _ApiFault | None = None


class MessageRequest:
    """One request, within a job's time. `billed` also holds the replies that broke off."""

    def __init__(self, key: str, job: Job) -> None:
        self._key = key
        self._job = job
        self._deadline = time.monotonic() + job.timeout
        self.billed: list[ApiReply] = []

    def send(self, body: dict[str, Any]) -> ApiReply:
        """Return the whole reply, or raise RequestFailed."""
        for pause in _PAUSES:
            try:
                return self._send_once(body)
            except RequestFailed as failure:
                wait: float = pause
                if failure.rate_limit and failure.rate_limit.resets_at:
                    wait = max(0, failure.rate_limit.resets_at - clock.now())
                if not failure.is_passing or wait > min(_PAUSES[-1], self._seconds_left()):
                    raise
            time.sleep(wait)
        return self._send_once(body)

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _send_once(self, body: dict[str, Any]) -> ApiReply:
        base = os.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
        try:
            # Streamed, because a connection that is silent for minutes tends to be dropped.
            with httpx.stream(
                "POST",
                f"{base.rstrip('/')}/v1/messages",
                json=body | {"stream": True},
                headers={"x-api-key": self._key, "anthropic-version": "2023-06-01"},
                timeout=max(0.01, self._seconds_left()),
            ) as response:
                return self._read(response)
        except httpx.TimeoutException:
            raise RequestFailed(program.out_of_time("the API", self._job)) from None
        except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
            message = f"the connection to the API failed: {error}"
            raise RequestFailed(message, is_passing=True) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RequestFailed(f"the API cannot be reached: {error}") from None

    def _read(self, response: httpx.Response) -> ApiReply:
        if response.status_code != 200:
            raise _refusal(response)
        if "text/event-stream" in response.headers.get("content-type", ""):
            return self._assemble(records.decode_lines(self._data(response), _StreamEvent))
        # Some gateways answer in one piece.
        for reply in records.decode_lines([response.read()], ApiReply):
            self.billed.append(reply)
            return reply
        raise RequestFailed(_NO_MESSAGE)

    def _data(self, response: httpx.Response) -> Iterator[bytes]:
        """Yield each event's JSON. httpx's `iter_lines` would also split it at a U+2028."""
        unfinished = b""
        for chunk in response.iter_bytes():
            if self._seconds_left() < 0:
                raise RequestFailed(program.out_of_time("the API", self._job))
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            yield from (line.removeprefix(b"data:") for line in lines if line.startswith(b"data:"))

    def _assemble(self, events: Iterable[_StreamEvent]) -> ApiReply:
        reply = None
        pieces: list[_Delta] = []
        for event in events:
            if event.error:
                status = _STATUS_OF_ERROR.get(event.error.type, 400)
                limit = rate_limits.of_status(status, event.error.message)
                raise RequestFailed(f"the API broke off: {event.error.message}", rate_limit=limit)
            if event.message:
                reply = event.message
                self.billed.append(reply)
            elif reply is None:
                continue
            elif event.content_block:
                reply.content.append(event.content_block)
                pieces = []
            elif event.type == "content_block_delta" and event.delta:
                pieces.append(event.delta)
            elif event.type == "content_block_stop" and reply.content:
                _fill(reply.content[-1], pieces)
            elif event.type == "message_delta" and event.delta:
                reply.stop_reason = event.delta.stop_reason
                _update(reply.usage, event.usage or MessageUsage())
            elif event.type == "message_stop":
                return reply
        raise RequestFailed("the connection to the API closed during its reply", is_passing=True)


def _fill(block: ContentBlock, pieces: list[_Delta]) -> None:
    block.text += "".join(piece.text for piece in pieces)
    arguments = "".join(piece.partial_json for piece in pieces)
    with suppress(msgspec.DecodeError):  # A reply that was cut short ends in the middle of them.
        block.input = msgspec.json.decode(arguments, type=dict[str, Any])


def _update(usage: MessageUsage, later: MessageUsage) -> None:
    """Take the later counts, which are running totals. The API may leave any of them out."""
    for name, value in msgspec.structs.asdict(later).items():
        if value:
            setattr(usage, name, value)


def _refusal(response: httpx.Response) -> RequestFailed:
    status = response.status_code
    response.read()
    try:
        complaint = str(response.json()["error"]["message"])
    except (ValueError, KeyError, TypeError):
        complaint = response.reason_phrase
    asked = response.headers.get("retry-after", "")
    resets_at = None
    if asked.isdecimal():
        resets_at = clock.now() + float(asked)
    message = f"the API answered {status}: {complaint}"
    if status == 401:
        message += " Check ANTHROPIC_API_KEY."
    return RequestFailed(
        message,
        is_passing=status == 408,
        rate_limit=rate_limits.of_status(status, complaint, resets_at),
    )
