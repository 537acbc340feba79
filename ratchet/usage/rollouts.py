"""Codex's transcripts, which it calls rollouts: where they are, and the responses in them."""

import glob
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

import msgspec

from ratchet import clock
from ratchet.usage import records
from ratchet.usage.records import Count
from ratchet.usage.scan import UNKNOWN_MODEL, Response
from ratchet.usage.tokens import Tokens


class CodexUsage(msgspec.Struct):
    input_tokens: Count = None  # It includes both kinds of cached tokens.
    cached_input_tokens: Count = None
    cache_write_input_tokens: Count = None
    output_tokens: Count = None

    def tokens(self) -> Tokens:
        read = self.cached_input_tokens or 0
        written = self.cache_write_input_tokens or 0
        fresh = max(0, (self.input_tokens or 0) - read - written)
        return Tokens(fresh, written, read, self.output_tokens or 0)


class _Totals(msgspec.Struct):
    total_token_usage: CodexUsage
    last_token_usage: CodexUsage


class _Payload(msgspec.Struct):
    id: str | None = None
    session_id: str | None = None
    model: str | None = None
    response_id: str | None = None
    usage: CodexUsage | None = None
    info: _Totals | None = None


class _Line(msgspec.Struct):
    type: str
    timestamp: str
    payload: _Payload


def of_session(session: str, env: Mapping[str, str], since: float) -> list[str]:
    """Return the rollouts of a session and its subagents that were written to since then."""
    home = env.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    pattern = os.path.join(glob.escape(home), "sessions", "*", "*", "*", "rollout-*.jsonl")
    found = []
    for path in sorted(glob.iglob(pattern)):
        with suppress(OSError):
            if os.path.getmtime(path) >= since and _is_part_of(path, session):
                found.append(path)
    return found


def responses(path: str) -> Iterator[Response]:
    """Yield a rollout's responses. One that is repeated or copied keeps its id."""
    model = UNKNOWN_MODEL
    has_usage_records = False
    for line in _lines(path):
        payload = line.payload
        if line.type == "turn_context":
            model = payload.model or model
            continue
        if line.type == "token_usage_record" and payload.usage:
            has_usage_records = True
            name = payload.response_id or line.timestamp
            usage = payload.usage
        elif line.type == "event_msg" and payload.info and not has_usage_records:
            # An older Codex has only these. It writes one after the response's tool calls end,
            # and repeats it, so the running total names the response.
            name = repr(payload.info.total_token_usage)
            usage = payload.info.last_token_usage
        else:
            continue
        with suppress(ValueError, OverflowError):
            yield Response(name, 0, clock.parse(line.timestamp), model, usage.tokens())


def _is_part_of(path: str, session: str) -> bool:
    first = next(_lines(path), None)
    return first is not None and session in (first.payload.id, first.payload.session_id)


def _lines(path: str) -> Iterator[_Line]:
    return records.decode_lines(records.lines_of(path), _Line)
