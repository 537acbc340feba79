"""The responses in one of Claude Code's transcripts, before any are compared with another's."""

import zlib

from ratchet.hosts import transcripts
from ratchet.usage import records
from ratchet.usage.records import Message, MessageUsage, TranscriptRecord
from ratchet.usage.responses import (
    UNKNOWN_MODEL,
    Bookmark,
    LastBlock,
    Response,
    Thread,
    TranscriptScan,
)
from ratchet.usage.scanner import LineScanner

__all__ = ["UNKNOWN_MODEL", "Response", "scan"]

_DISPATCH_OR_EDIT = {"Agent", "Task", "Edit", "Write", "MultiEdit", "NotebookEdit"}
_UNNAMED_AGENT = "side"
_NO_MESSAGE = Message()


def scan(path: str, bookmark: Bookmark | None = None) -> TranscriptScan:
    """Return the responses that come after the bookmark, or all of them."""
    return _ClaudeScanner(path).run(bookmark)


class _ClaudeScanner(LineScanner):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._session, self._agent = transcripts.owner(path)
        self._previous: tuple[object, Response] | None = None

    def take(self, line: bytes) -> None:
        state = self.state
        # The first line is always decoded, for the time at which it all began.
        if state.offset and records.is_long_user_record(line):
            return
        record = records.decode(line)
        if record is None:
            if not line.isspace():
                state.skipped += 1
            return
        state.version = record.version or state.version
        if not state.begun and record.timestamp:
            state.begun = self.time_of(record.timestamp)
        if record.type == "assistant":
            self._count(record, is_relayed=False)
        elif record.type == "progress":
            relayed = records.relayed_by(record)
            if relayed:
                self._count(relayed, is_relayed=True)

    def _count(self, record: TranscriptRecord, *, is_relayed: bool) -> None:
        message = record.message or _NO_MESSAGE
        if message.model == "<synthetic>":
            return
        usage = message.usage
        if usage is None or (usage.input_tokens is None and usage == MessageUsage()):
            self.state.partial += 1
            return
        # Most records are one more block of the response before, and add nothing to it.
        identity = (message.id, record.request_id, record.session_id, usage, message.stop_reason)
        if message.id and record.request_id and self._previous and self._previous[0] == identity:
            response = self._previous[1]
        else:
            response = self._add(record, message, usage, is_relayed)
            self._previous = identity, response
        if self._agent or self.state.has_worked:
            return
        if records.calls_any(message, _DISPATCH_OR_EDIT):
            response.is_work = True
            # Only a session's own first counts, so content need not be decoded after it.
            is_copy = record.request_session_id or response.at < self.state.begun
            self.state.has_worked = not (is_copy or record.is_sidechain)

    def _add(
        self, record: TranscriptRecord, message: Message, usage: MessageUsage, is_relayed: bool
    ) -> Response:
        name = message.id or record.uuid or f"{self.path!a}:{self.state.offset}"
        model = message.model or UNKNOWN_MODEL
        response = Response(name, 0, self.time_of(record.timestamp), model, usage.tokens())
        response.is_partial = message.stop_reason is None
        if usage.iterations:
            response.advice = tuple(
                (step.model or UNKNOWN_MODEL, step.tokens())
                for step in usage.iterations
                if step.type == "advisor_message"
            )
        agent = self._agent
        if is_relayed or (record.is_sidechain and not agent):
            agent = record.agent_id or _UNNAMED_AGENT
        if record.request_id:
            response.request = zlib.crc32(record.request_id.encode()) + 1
        else:
            response.at = self._start_of(response, record, agent)

        session = record.request_session_id or record.session_id or self._session
        key = (session, agent, is_relayed)
        if key not in self.threads:
            self.threads[key] = self._thread(key, record, response.at), []
        found = self.threads[key][1]
        if found and _is_next_block(found[-1], response):
            found[-1].absorb(response)
        else:
            found.append(response)
        return found[-1]

    def _start_of(self, response: Response, record: TranscriptRecord, agent: str) -> float:
        """Return when a response with no request id began, which is then what identifies it.

        A gateway may give every response the same id. The blocks of one response share an id too,
        and each has its own time.
        """
        kind = records.block_type(record.message or _NO_MESSAGE)
        sent = response.tokens.sent
        started_at = response.at
        last = self.state.last_blocks.get(agent)
        if last and last.message == response.id and _continues(last, record, kind, sent):
            started_at = last.started_at
        may_be_last = kind in ("text", "tool_use") and not response.is_partial
        self.state.last_blocks[agent] = LastBlock(response.id, started_at, sent, may_be_last)
        return started_at

    def _thread(self, key: tuple[str, str, bool], first: TranscriptRecord, at: float) -> Thread:
        session, agent, is_relayed = key
        is_files_own = agent == self._agent
        role = ""
        if agent and is_files_own:
            role = transcripts.subagent_role(self.path) or ""
        if agent and not role:
            role = first.attribution_agent or ""
        begun = at
        if self.state.begun and is_files_own:
            begun = self.state.begun
        # A file's name, or the note beside it, may hold bytes that are not text.
        session, agent, role = (s.encode(errors="replace").decode() for s in (session, agent, role))
        is_headless = (first.entrypoint or "").startswith("sdk")
        cwd = first.cwd or ""
        return Thread(session, agent, role, cwd, begun, self.modified, is_headless, is_relayed)


def _continues(last: LastBlock, record: TranscriptRecord, kind: str, sent: int) -> bool:
    """Return whether a record that repeats a message id is another block of that response."""
    if record.api_block_index is not None:
        return record.api_block_index > 0
    if last.sent and last.sent != sent:
        return False  # One response has one prompt.
    # A response thinks, then writes, then calls tools.
    return not (last.may_be_last and kind in ("thinking", "text"))


def _is_next_block(last: Response, response: Response) -> bool:
    if (last.id, last.request) != (response.id, response.request):
        return False
    return bool(response.request) or last.at == response.at
