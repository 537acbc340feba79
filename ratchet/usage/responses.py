"""Counting each of the model's responses once, however often it was written or copied."""

import os
import sys
from collections.abc import Callable, Iterable

import msgspec

from ratchet import clock, transcripts
from ratchet.usage import records
from ratchet.usage.records import Message, Record, Usage
from ratchet.usage.tokens import Tokens

UNKNOWN_MODEL = "unknown"
_DISPATCH_OR_EDIT = {"Agent", "Task", "Edit", "Write", "MultiEdit", "NotebookEdit"}


class Thread(msgspec.Struct, gc=False):
    """A session's main conversation or, with `agent`, a subagent's, as one file holds it."""

    session: str
    agent: str
    role: str
    cwd: str
    begun: float
    # Of two threads that hold a response with the same time, the lesser made it.
    seniority: tuple[float, float]


class Response(msgspec.Struct, gc=False):
    thread: Thread
    at: float
    request: int  # The id's hash, which takes less memory; 0 if it has none.
    model: str
    tokens: Tokens
    advice: tuple[tuple[str, Tokens], ...]
    is_work: bool = False  # It dispatches or edits.

    @property
    def total(self) -> int:
        return self.tokens.total + sum(tokens.total for _, tokens in self.advice)


class Damage(msgspec.Struct):
    """What could not be counted, and the versions of the host that wrote those files."""

    skipped: int = 0
    partial: int = 0
    unreadable: list[str] = []
    versions: set[str] = set()


class Tally:
    """`registered_at` gives the time at which the board first saw a session, or 0."""

    def __init__(self, registered_at: Callable[[str], float]) -> None:
        self.damage = Damage()
        self._registered_at = registered_at
        # Nearly every id names one response. Any others have a key of two parts.
        self._seen: dict[str | tuple[str, int | str], Response] = {}

    @property
    def responses(self) -> Iterable[Response]:
        return self._seen.values()

    def read(self, path: str) -> None:
        try:
            self._read(_File(path, self._registered_at))
        except FileNotFoundError:
            pass  # The host has just cleaned it away.
        except OSError:
            self.damage.unreadable.append(path)

    def _read(self, file: "_File") -> None:
        skipped = partial = 0
        version = None
        for number, record in enumerate(records.read(file.path)):
            if record is None:
                skipped += 1
                continue
            version = record.version or version
            if not file.begun and record.timestamp:
                file.begun = file.time_of(record)
            if record.type != "assistant":
                continue
            message = record.message or Message()
            if message.model == "<synthetic>":
                continue
            usage = message.usage
            if usage is None or (usage.input_tokens is None and usage == Usage()):
                partial += 1
                continue
            name = message.id or record.uuid or f"{file.path}:{number}"
            self._count(name, file.response(record, message, usage))
        if skipped or partial:
            self.damage.skipped += skipped
            self.damage.partial += partial
            self.damage.versions |= {version} if version else set()

    def _count(self, name: str, new: Response) -> None:
        known = self._seen.setdefault(name, new)
        if known is not new and not _is_same(known, new):
            known = self._seen.setdefault((name, new.request or new.thread.session), new)
        if known is new:
            return
        known.is_work |= new.is_work
        if (new.tokens != known.tokens or new.advice) and new.total > known.total:
            known.tokens, known.advice = new.tokens, new.advice
        if new.thread is known.thread:
            known.at = min(known.at, new.at)
        elif _precedence(new) < _precedence(known):
            known.thread, known.at, known.request = new.thread, new.at, new.request


def _is_same(one: Response, other: Response) -> bool:
    """Whether two records with one message id are of one response. Gateways reuse ids."""
    if one.request and other.request:
        is_side_copy = one.thread is not other.thread and (one.thread.agent or other.thread.agent)
        return one.request == other.request or bool(is_side_copy)
    return one.thread.session == other.thread.session


def _precedence(response: Response) -> tuple[bool, float, tuple[float, float]]:
    return bool(response.thread.agent), response.at, response.thread.seniority


class _File:
    """One transcript while it is read."""

    def __init__(self, path: str, registered_at: Callable[[str], float]) -> None:
        self.path = path
        self.begun = 0.0
        self._registered_at = registered_at
        self._session, self._agent = transcripts.owner(path)
        self._modified = self._latest = os.path.getmtime(path)
        self._threads: dict[tuple[str, str], Thread] = {}

    def time_of(self, record: Record) -> float:
        """A record with no time takes that of the one before it, or the file's."""
        try:
            self._latest = clock.parse(record.timestamp or "")
        except (ValueError, OverflowError):
            pass
        return self._latest

    def response(self, record: Record, message: Message, usage: Usage) -> Response:
        thread = self._thread(record)
        model = sys.intern(message.model or UNKNOWN_MODEL)
        request = hash(record.request_id) if record.request_id else 0
        found = Response(thread, self.time_of(record), request, model, usage.tokens(), ())
        if usage.iterations:
            found.advice = tuple(
                (step.model or UNKNOWN_MODEL, step.tokens())
                for step in usage.iterations
                if step.type == "advisor_message"
            )
        found.is_work = not thread.agent and records.calls_any(message, _DISPATCH_OR_EDIT)
        return found

    def _thread(self, record: Record) -> Thread:
        session = record.request_session_id or record.session_id or self._session
        agent = self._agent or ((record.agent_id or "side") if record.is_sidechain else "")
        if thread := self._threads.get((session, agent)):
            return thread
        role = agent and (transcripts.subagent_role(self.path) or record.attribution_agent or "")
        begun = self.begun if self.begun and agent == self._agent else self.time_of(record)
        seniority = (max(begun, self._registered_at(session)), self._modified)
        thread = Thread(session, agent, role, record.cwd or "", begun, seniority)
        return self._threads.setdefault((session, agent), thread)
