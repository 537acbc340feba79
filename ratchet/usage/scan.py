"""The responses in one transcript, before any are compared with another file's."""

import os
import zlib
from datetime import datetime

import msgspec

from ratchet import clock
from ratchet.hosts import transcripts
from ratchet.usage import records
from ratchet.usage.records import Message, MessageUsage, TranscriptRecord
from ratchet.usage.tokens import Tokens

UNKNOWN_MODEL = "unknown"
_DISPATCH_OR_EDIT = {"Agent", "Task", "Edit", "Write", "MultiEdit", "NotebookEdit"}
_NO_MESSAGE = Message()


class Thread(msgspec.Struct, gc=False, array_like=True):
    """A session's main conversation or, with `agent`, a subagent's, as one file holds it."""

    session: str
    agent: str
    role: str
    cwd: str
    begun: float
    modified: float


class Response(msgspec.Struct, gc=False, array_like=True):
    id: str
    request: int  # A checksum of its id, which takes less memory; 0 if it has none.
    at: float
    model: str
    tokens: Tokens
    advice: tuple[tuple[str, Tokens], ...] = ()
    is_work: bool = False  # It is the session's first dispatch or edit.

    @property
    def total(self) -> int:
        return self.tokens.total + sum(tokens.total for _, tokens in self.advice)


class TranscriptScan(msgspec.Struct, array_like=True):
    threads: list[tuple[Thread, list[Response]]] = []
    skipped: int = 0
    partial: int = 0
    version: str | None = None
    is_readable: bool = True


def scan(path: str) -> TranscriptScan:
    try:
        return _Scanner(path).run()
    except FileNotFoundError:
        return TranscriptScan()  # The host has just cleaned it away.
    except OSError:
        return TranscriptScan(is_readable=False)


class _Scanner:
    def __init__(self, path: str) -> None:
        self._path = path
        self._session, self._agent = transcripts.owner(path)
        self._modified = self._latest = os.path.getmtime(path)
        self._begun = 0.0
        self._threads: dict[tuple[str, str], tuple[Thread, list[Response]]] = {}

    def run(self) -> TranscriptScan:
        found = TranscriptScan()
        previous, response = None, None
        is_orienting = not self._agent
        for number, record in enumerate(records.read(self._path)):
            if record is None:
                found.skipped += 1
                continue
            found.version = record.version or found.version
            if not self._begun and record.timestamp:
                self._begun = self._time_of(record)
            message = record.message or _NO_MESSAGE
            if record.type != "assistant" or message.model == "<synthetic>":
                continue
            usage = message.usage
            if usage is None or (usage.input_tokens is None and usage == MessageUsage()):
                found.partial += 1
                continue
            name = message.id or record.uuid or f"{self._path!a}:{number}"
            # Most records are one more block of the response before, and add no tokens.
            identity = (name, record.request_id, record.session_id, usage)
            if response is None or identity != previous:
                previous, response = identity, self._add(name, record, message, usage)
            if is_orienting and records.calls_any(message, _DISPATCH_OR_EDIT):
                response.is_work = True
                # Only a session's own first counts, so content need not be decoded after it.
                is_copy = record.request_session_id or response.at < self._begun
                is_orienting = bool(is_copy or record.is_sidechain)
        found.threads = list(self._threads.values())
        return found

    def _add(
        self, name: str, record: TranscriptRecord, message: Message, usage: MessageUsage
    ) -> Response:
        request = zlib.crc32(record.request_id.encode()) + 1 if record.request_id else 0
        model = message.model or UNKNOWN_MODEL
        response = Response(name, request, self._time_of(record), model, usage.tokens())
        if usage.iterations:
            response.advice = tuple(
                (step.model or UNKNOWN_MODEL, step.tokens())
                for step in usage.iterations
                if step.type == "advisor_message"
            )
        session = record.request_session_id or record.session_id or self._session
        agent = self._agent or ((record.agent_id or "side") if record.is_sidechain else "")
        if (session, agent) not in self._threads:
            self._threads[session, agent] = self._thread(session, agent, record), []
        self._threads[session, agent][1].append(response)
        return response

    def _thread(self, session: str, agent: str, first: TranscriptRecord) -> Thread:
        role = agent and (transcripts.subagent_role(self._path) or first.attribution_agent or "")
        begun = self._begun if self._begun and agent == self._agent else self._latest
        # A file's name, or the note beside it, may hold bytes that are not text.
        session, agent, role = (s.encode(errors="replace").decode() for s in (session, agent, role))
        return Thread(session, agent, role, first.cwd or "", begun, self._modified)

    def _time_of(self, record: TranscriptRecord) -> float:
        """A record with no time takes that of the one before it, or the file's."""
        try:
            stamp = record.timestamp or ""
            # The host's own format needs none of `clock.parse`'s leniency, and this runs often.
            is_utc = stamp.endswith("Z")
            self._latest = (
                datetime.fromisoformat(stamp).timestamp() if is_utc else clock.parse(stamp)
            )
        except (ValueError, OverflowError):
            pass
        return self._latest
