"""What a host spent, from what it printed and its transcripts. A killed host counts too."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from ratchet.hosts import transcripts
from ratchet.usage import records, rollouts, spend
from ratchet.usage.records import Count
from ratchet.usage.scan import UNKNOWN_MODEL, Response, scan
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens
from ratchet.worker import prices
from ratchet.worker.growing_files import GrowingFiles

# Without `--json`, Codex names its session in a banner.
_CODEX_BANNER = re.compile(rb"session id: ([0-9a-f-]{36})\s*")
_SESSION_FLAGS = ("--session-id", "--resume", "-r", "--continue", "-c", "--no-session-persistence")


class Reading(NamedTuple):
    spend: Spend
    model: str | None
    """The model that used the most tokens."""
    tokens_in: int
    """As the host counts `input_tokens`: Codex includes cached tokens, and Claude Code does not."""
    tokens_out: int


class HostSession(NamedTuple):
    host: str
    id: str
    """The host's own id for the session, which names its transcripts."""


class _ModelUsage(msgspec.Struct, rename="camel"):
    input_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cache_read_input_tokens: Count = None
    output_tokens: Count = None

    def tokens(self) -> Tokens:
        return Tokens(*(amount or 0 for amount in msgspec.structs.astuple(self)))


class _Partial(msgspec.Struct):
    """An event of the Messages API, as `--include-partial-messages` passes it on."""

    message: records.Message | None = None
    usage: records.MessageUsage | None = None


class _HostLine(msgspec.Struct, rename={"models": "modelUsage"}):
    """A line that either host prints."""

    type: str
    # Claude Code
    session_id: str | None = None
    message: records.Message | str | None = None
    event: _Partial | None = None
    api_message_id: str | None = None
    total_cost_usd: float | None = None
    models: dict[str, _ModelUsage] = {}  # Unlike `usage`, it includes subagents and compaction.
    # Codex
    thread_id: str | None = None
    usage: rollouts.CodexUsage | None = None

    @property
    def has_usage(self) -> bool:
        if self.event:
            return bool(self.event.message or self.event.usage)
        return self.type in ("assistant", "result", "turn.completed")


def own_session_flag(argv: Sequence[str], session: str) -> list[str]:
    """Return the flag that names Claude Code's session, if it would not print one as it starts.

    By that name its transcript is found. A command that chooses its own session gets no flag.
    """
    if host_of(argv) != "claude":
        return []
    parts = {part for word in argv for part in word.split("=", 1)}
    if "stream-json" in parts or not parts.isdisjoint(_SESSION_FLAGS):
        return []
    return [f"--session-id={session}"]


def host_of(argv: Sequence[str]) -> str:
    """Return the name of the program that a command starts, such as `claude`."""
    return os.path.basename(argv[0]).removesuffix(".exe")


def can_count(argv: Sequence[str]) -> bool:
    """Return whether a command line starts a host in a way that `read` can count."""
    programs = {os.path.splitext(os.path.basename(word))[0] for word in argv}
    if "codex" in programs or own_session_flag(argv, "any"):
        return True
    values = {word.removeprefix("--output-format=") for word in argv}
    return "claude" in programs and not values.isdisjoint({"json", "stream-json"})


class Meter:
    """Counts a host's spend while it runs. A reading is cheap when nothing new was written.

    `env` is the host's environment, which says where its transcripts are. A resumed session's
    transcript holds earlier runs too, so only what came after `since` counts. `model` is used
    when the host names none, and `session` when Claude Code prints none.
    """

    def __init__(
        self,
        *,
        env: Mapping[str, str],
        since: float,
        model: str | None = None,
        session: str | None = None,
    ) -> None:
        self._claude = _ClaudeMeter(env, since, session)
        self._codex = _CodexMeter(env, since, model)
        self._unfinished_line = b""
        self._reading: Reading | None = None
        self._has_news = False

    def feed(self, printed: bytes) -> None:
        """Take the next bytes that the host printed. They may end in the middle of a line."""
        *lines, rest = (self._unfinished_line + printed).split(b"\n")
        self._unfinished_line = rest[-records.MAX_LINE_BYTES :]
        for line in lines:
            self.add_line(line)

    def add_line(self, raw: bytes) -> None:
        banner = _CODEX_BANNER.fullmatch(raw)
        if banner and not self._codex.session:
            self._codex.session = banner[1].decode()
        for line in _decode(raw):
            self._claude.add(line)
            self._codex.add(line)
            self._has_news |= line.has_usage

    def reading(self) -> Reading | None:
        """Return what the host has spent so far, or None if there is no way to tell yet."""
        self._has_news |= self._claude.read_transcripts()
        self._has_news |= self._codex.read_rollouts()
        if self._has_news:
            self._reading = self._claude.reading() or self._codex.reading()
            self._has_news = False
        return self._reading

    def host_session(self) -> HostSession | None:
        """Return the session that is being counted, once it has had a response."""
        if self._claude.session and self._claude.reading():
            return HostSession("claude", self._claude.session)
        if self._codex.session and self._codex.reading():
            return HostSession("codex", self._codex.session)
        return None

    def last_reading(self) -> Reading | None:
        """Return what the host spent in all, once it has ended."""
        self.feed(b"\n")
        self._claude.files.search_again()
        self._codex.files.search_again()
        return self.reading()

    def is_running_past(self, limit: float) -> bool:
        """Return whether the host has spent this much, and has not yet given its result."""
        if self._claude.has_finished or self._codex.has_finished:
            return False
        reading = self.reading()
        return reading is not None and reading.spend.dollars >= limit


def read(
    printed: Iterable[bytes], *, env: Mapping[str, str], since: float, model: str | None = None
) -> Reading | None:
    """Return what a host spent, given all its lines. The other arguments are those of `Meter`."""
    meter = Meter(env=env, since=since, model=model)
    for raw in printed:
        meter.add_line(raw)
    return meter.last_reading()


def _decode(raw: bytes) -> Iterator[_HostLine]:
    """Yield a line's records. With `--output-format json --verbose`, one line lists them all."""
    if not raw.startswith(b"["):
        yield from records.decode_lines([raw], _HostLine)
        return
    for listed in records.decode_lines([raw], list[msgspec.Raw]):
        yield from records.decode_lines(map(bytes, listed), _HostLine)


class _Responses:
    """Responses by id. A host writes each one several times, and its largest usage is the last."""

    def __init__(self) -> None:
        self.by_id: dict[str, Response] = {}

    def add(self, response: Response) -> None:
        known = self.by_id.get(response.id)
        if known is None or response.total > known.total:
            self.by_id[response.id] = response

    def used(self) -> list[tuple[str, Tokens]]:
        """Return each response's model and tokens, and those of its advisors."""
        found = []
        for response in self.by_id.values():
            found.append((response.model, response.tokens))
            found.extend(response.advice)
        return found


class _ClaudeMeter:
    def __init__(self, env: Mapping[str, str], since: float, session: str | None) -> None:
        self._projects = transcripts.projects_folder(env)
        self._since = since
        self.session = session
        self.files = GrowingFiles(self._find_transcripts)
        self._result: _HostLine | None = None
        self._since_result = _Responses()
        self._streaming = ""

    @property
    def has_finished(self) -> bool:
        return self._result is not None and not self._since_result.by_id

    def add(self, line: _HostLine) -> None:
        self.session = line.session_id or self.session
        if line.type == "result" and line.total_cost_usd is not None and line.total_cost_usd >= 0:
            self._result = line  # Its figures are running totals.
            self._since_result = _Responses()
        elif line.type == "assistant" and isinstance(line.message, records.Message):
            self._add_message(line.message)
        elif line.event and line.event.message:
            self._streaming = line.event.message.id or ""
            self._add_message(line.event.message)
        elif line.event and line.event.usage:
            self._add_output(line.api_message_id or self._streaming, line.event.usage)

    def _add_message(self, message: records.Message) -> None:
        if message.id and message.usage and message.model != "<synthetic>":
            model = message.model or UNKNOWN_MODEL
            self._since_result.add(Response(message.id, 0, 0, model, message.usage.tokens()))

    def _add_output(self, name: str, usage: records.MessageUsage) -> None:
        """Note a response's output tokens, which only the end of its stream gives."""
        response = self._since_result.by_id.get(name)
        if response:
            response.tokens.output = max(response.tokens.output, usage.output_tokens or 0)

    def reading(self) -> Reading | None:
        used = self._since_result.used()
        parts = []
        if used:
            parts.append(prices.of_responses(used))
        if self._result:
            reported = [(name, usage.tokens()) for name, usage in self._result.models.items()]
            parts.append(Spend(_sum(reported).total, self._result.total_cost_usd))
            used += reported
        if not parts:
            return None
        tokens = _sum(used)
        return Reading(spend.total(parts), _main_model(used), tokens.input, tokens.output)

    def read_transcripts(self) -> bool:
        """Add the transcripts' responses, and tell whether any transcript had grown.

        The printed responses lack most of their output tokens.
        """
        if self._result or not self.session:
            return False
        grown = self.files.grown()
        for path in grown:
            for _, responses in scan(path).threads:
                for response in responses:
                    if response.at >= self._since:
                        self._since_result.add(response)
        return bool(grown)

    def _find_transcripts(self) -> list[str]:
        return transcripts.files([], self._since, [self.session or ""], projects=self._projects)


class _CodexMeter:
    def __init__(self, env: Mapping[str, str], since: float, model: str | None) -> None:
        self._since = since
        self._model = model
        self.session: str | None = None
        self._total: Tokens | None = None
        self._in_rollouts = _Responses()
        self.files = GrowingFiles(lambda: rollouts.of_session(self.session or "", env, since))

    @property
    def has_finished(self) -> bool:
        return self._total is not None

    def add(self, line: _HostLine) -> None:
        if line.type == "thread.started":
            self.session = line.thread_id
        elif line.type == "turn.completed" and line.usage:
            self._total = line.usage.tokens()

    def reading(self) -> Reading | None:
        """Prefer the rollout: Codex prints no model, and no tokens until it has finished."""
        used = self._in_rollouts.used()
        if used:
            tokens = _sum(used)
            return Reading(prices.of_responses(used), _main_model(used), tokens.sent, tokens.output)
        if self._total is None:
            return None
        total = self._total
        return Reading(prices.of_total(self._model, total), self._model, total.sent, total.output)

    def read_rollouts(self) -> bool:
        """Add the rollouts' responses, and tell whether any rollout had grown."""
        if not self.session:
            return False
        grown = self.files.grown()
        for path in grown:
            for response in rollouts.responses(path):
                if response.at >= self._since:
                    self._in_rollouts.add(response)
        return bool(grown)


def _sum(used: Iterable[tuple[str, Tokens]]) -> Tokens:
    return Tokens.sum(tokens for _, tokens in used)


def _main_model(used: Iterable[tuple[str, Tokens]]) -> str | None:
    totals: dict[str, int] = {}
    for model, tokens in used:
        totals[model] = totals.get(model, 0) + tokens.total
    return max(totals, key=totals.__getitem__, default=None)
