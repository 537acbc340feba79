"""What is kept of a transcript: its responses, and the place to go on reading from.

The log stores these by position. Add a field only at the end of its class, with a default, and
never change a default.
"""

import msgspec

from ratchet.usage.tokens import Tokens

UNKNOWN_MODEL = "unknown"


class Thread(msgspec.Struct, gc=False, array_like=True):
    """A session's main conversation or, with `agent`, a subagent's, as one file holds it."""

    session: str
    agent: str
    role: str
    cwd: str
    begun: float
    modified: float
    is_headless: bool = False
    is_relayed: bool = False
    """It comes from `progress` records, the parent's copies of a subagent's messages."""


class Response(msgspec.Struct, gc=False, array_like=True, omit_defaults=True):
    id: str
    request: int  # A checksum of its id, which takes less memory; 0 if it has none.
    at: float
    model: str
    tokens: Tokens
    advice: tuple[tuple[str, Tokens], ...] = ()
    is_work: bool = False  # It is the session's first dispatch or edit.
    is_partial: bool = False  # Its usage is from before it finished.

    @property
    def total(self) -> int:
        return self.tokens.total + sum(tokens.total for _, tokens in self.advice)

    def absorb(self, other: "Response") -> None:
        """Take in another record of the same response. The largest usage is the final one."""
        self.is_work |= other.is_work
        self.is_partial &= other.is_partial
        is_unchanged = other.tokens == self.tokens and other.advice == self.advice
        if not is_unchanged and other.total > self.total:
            self.tokens, self.advice = other.tokens, other.advice


class LastBlock(msgspec.Struct, gc=False, array_like=True):
    """A thread's latest record that had no request id. The next may continue its response."""

    message: str
    started_at: float
    sent: int
    may_be_last: bool


class Bookmark(msgspec.Struct, array_like=True):
    """The end of the last whole line that was read, and what the lines up to it established."""

    offset: int = 0
    checksum: int = 0  # Of the bytes just before `offset`, to tell a file that was rewritten.
    skipped: int = 0
    partial: int = 0
    version: str | None = None
    begun: float = 0.0
    latest: float = 0.0
    # Claude Code
    has_worked: bool = False
    last_blocks: dict[str, LastBlock] = {}  # By agent.
    # Codex
    model: str = UNKNOWN_MODEL
    turn: str = ""
    running_total: Tokens | None = None
    has_usage_records: bool = False


class TranscriptScan(msgspec.Struct, array_like=True):
    """The responses in a transcript, or in what it has gained. The counts are the whole file's."""

    threads: list[tuple[Thread, list[Response]]] = []
    skipped: int = 0
    partial: int = 0
    version: str | None = None
    is_readable: bool = True
    size: int = 0
    modified: float = 0.0
    bookmark: Bookmark | None = None


def joined(parts: list[TranscriptScan]) -> TranscriptScan:
    """Return what one scan of a file would have given, from its scans in order."""
    if len(parts) == 1:
        return parts[0]
    threads: dict[tuple[str, str, bool], tuple[Thread, list[Response]]] = {}
    last = TranscriptScan()
    for part in parts:
        if part.bookmark:
            last = part
        for thread, responses in part.threads:
            key = (thread.session, thread.agent, thread.is_relayed)
            first, found = threads.setdefault(key, (thread, []))
            first.role = first.role or thread.role
            found += responses
    for thread, _ in threads.values():
        thread.modified = last.modified
    is_readable = all(part.is_readable for part in parts)
    return msgspec.structs.replace(last, threads=list(threads.values()), is_readable=is_readable)
