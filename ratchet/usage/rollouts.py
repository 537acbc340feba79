"""Codex's transcripts, which it calls rollouts: where they are, and the responses in them."""

import glob
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec

from ratchet.usage import records
from ratchet.usage.records import Count
from ratchet.usage.responses import Bookmark, Response, Thread, TranscriptScan
from ratchet.usage.scanner import LineScanner
from ratchet.usage.tokens import Tokens

_FOLDERS = (os.path.join("sessions", "*", "*", "*"), "archived_sessions")
# A fork writes its parent's history at once, and no response arrives this soon after it.
_REPLAY_SECONDS = 1.0
# A version 7 UUID starts with the time, in this many characters.
_UUID_TIME = 13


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


class RolloutHead(msgspec.Struct):
    """What a rollout's first line says. A subagent has its own `id`, and its parent's session."""

    id: str = ""
    session_id: str | None = None
    cwd: str = ""
    cli_version: str | None = None
    originator: str | None = None
    forked_from_id: str | None = None
    agent_role: str | None = None
    source: str | dict[str, Any] | None = None
    history_base: object = None
    """Set in a fork that refers to its parent's history, and does not copy it."""

    @property
    def session(self) -> str:
        return self.session_id or self.spawned_by or self.id

    @property
    def spawned_by(self) -> str | None:
        match self.source:
            case {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}:
                return parent
        return None


class _FirstLine(msgspec.Struct):
    payload: RolloutHead


class _Totals(msgspec.Struct):
    total_token_usage: CodexUsage
    last_token_usage: CodexUsage | None = None


class _Payload(msgspec.Struct):
    model: str | None = None
    turn_id: str | None = None
    thread_id: str | None = None
    response_id: str | None = None
    usage: CodexUsage | None = None
    info: _Totals | None = None


class _RolloutLine(msgspec.Struct):
    type: str = ""
    timestamp: str | None = None
    payload: msgspec.Raw = msgspec.Raw(b"{}")


def files(env: Mapping[str, str], since: float) -> Iterator[tuple[str, RolloutHead]]:
    """Yield the rollouts that were written to since then, each with its first line."""
    home = env.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    for folder in _FOLDERS:
        for path in sorted(glob.iglob(os.path.join(glob.escape(home), folder, "rollout-*.jsonl"))):
            with suppress(OSError):
                if os.path.getmtime(path) < since:
                    continue
                head = _head(path)
                if head:
                    yield path, head


def of_session(session: str, env: Mapping[str, str], since: float) -> list[str]:
    """Return the rollouts of a session and its subagents that were written to since then."""
    return [path for path, head in files(env, since) if session in (head.id, head.session)]


def scan(path: str, bookmark: Bookmark | None = None) -> TranscriptScan:
    """Return the responses that come after the bookmark, or all of them."""
    return _RolloutScanner(path).run(bookmark)


def responses(path: str) -> Iterator[Response]:
    """Yield a rollout's responses. One that is copied keeps its id."""
    for _, found in scan(path).threads:
        yield from found


def _head(path: str) -> RolloutHead | None:
    for line in records.decode_lines(islice(records.lines_of(path), 1), _FirstLine):
        return line.payload
    return None


class _RolloutScanner(LineScanner):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._head = _head(path) or RolloutHead()

    def take(self, line: bytes) -> None:
        state = self.state
        state.version = self._head.cli_version
        record = next(records.decode_lines([line], _RolloutLine), None)
        if record is None:
            if not line.isspace():
                state.skipped += 1
            return
        if not state.begun:
            state.begun = self.time_of(record.timestamp)
        if record.type not in ("turn_context", "token_usage_record", "event_msg"):
            return
        payload = next(records.decode_lines([bytes(record.payload)], _Payload), None)
        if payload is None:
            # Other events may use our fields' names as they please.
            if record.type != "event_msg" or b'"token_count"' in line:
                state.skipped += 1
            return
        state.turn = payload.turn_id or state.turn
        at = self.time_of(record.timestamp)
        if record.type == "turn_context":
            state.model = payload.model or state.model
        elif record.type == "token_usage_record" and payload.usage:
            state.has_usage_records = True
            if payload.thread_id in (None, self._head.id):
                self._add(payload.response_id, at, payload.usage.tokens())
        elif payload.info:
            self._count_rise(payload.info, at)

    def _count_rise(self, totals: _Totals, at: float) -> None:
        """Count by the running total, which is all that an older Codex writes. It repeats it."""
        total = totals.total_token_usage.tokens()
        before = self.state.running_total
        self.state.running_total = total
        if self.state.has_usage_records or self._head.history_base or self._is_inherited(at):
            return
        if before and total.sent >= before.sent and total.output >= before.output:
            used = total.less(before)
        elif totals.last_token_usage:
            # The first total may include a parent's, and one that fell has started again.
            used = totals.last_token_usage.tokens()
        else:
            used = total
        if used.total:
            self._add(None, at, used)

    def _is_inherited(self, at: float) -> bool:
        """Return whether a line is a copy of the parent's. A copy may carry a new time."""
        head = self._head
        turn = self.state.turn
        if not (head.forked_from_id or head.spawned_by):
            return False
        if _is_uuid7(turn) and _is_uuid7(head.id):
            return turn[:_UUID_TIME] < head.id[:_UUID_TIME]
        return at < self.state.begun + _REPLAY_SECONDS

    def _add(self, response_id: str | None, at: float, used: Tokens) -> None:
        head = self._head
        agent = ""
        if head.id != head.session:
            agent = head.id
        key = (head.session, agent, False)
        if key not in self.threads:
            role = head.agent_role or ""
            thread = Thread(head.session, agent, role, head.cwd, self.state.begun, self.modified)
            thread.is_headless = head.originator == "codex_exec"
            self.threads[key] = thread, []
        name = response_id or f"{head.id}:{at}:{self.state.running_total}"
        # Codex keeps no request id. The usage tells apart the responses of a gateway with one id.
        request = zlib.crc32(repr(used).encode()) + 1
        self.threads[key][1].append(Response(name, request, at, self.state.model, used))


def _is_uuid7(name: str) -> bool:
    return name[_UUID_TIME : _UUID_TIME + 2] == "-7"
