"""Recognise that an agent was stopped by a usage limit or by overload, and say how long to wait.

Only the way in which an agent ended is read: its host's closing record, or else its last line,
which must start as a host's notice does. So an agent that works on rate limits is not mistaken
for one that met a limit. What no wait will cure, such as a bad key or no credit, is no limit.
"""

import re
import time
from dataclasses import dataclass
from typing import Literal

import msgspec

from ratchet import clock, process
from ratchet.usage import records
from ratchet.worker import reset_times

LimitKind = Literal["usage limit", "rate limit", "overload"]

FIRST_PAUSE = 10.0
LONGEST_PAUSE = 15 * 60.0
RESET_MARGIN = 2.0
"""Added to a reset, because the service's clock and this machine's differ a little."""
_FURTHEST_RESET = 8 * 86400  # A weekly limit is waited for, and a monthly one is not.
_LONGEST_BACKOFF = 25 * 3600  # A daily quota has lifted by then.
_TAIL_LINES = 200

_ENDINGS = ("result", "turn.failed", "turn.completed")
_OVERLOAD_STATUSES = (500, 502, 503, 504, 529)
_LABELS = re.compile(
    r"(?:[^\w\"'`#>+]|\[?\d{4}-\d\d-\d\dT[\d:.]+Z?\]?|error:|[\w.]+\.(?=\w+Error:)"
    r"|Error when talking to Gemini API.*?\.json|An unexpected critical error occurred:)*",
    re.I,
)
_USAGE_NOTICE = re.compile(
    r"you(?:.ve| have) (?:hit|reached) your [\w' -]{0,30}limit(?:$|\.| [·∙•-])"
    r"|you.re out of (?:extra )?usage"
    r"|claude (?:ai )?usage limit reached"
    r"|(?:5-hour|session|usage|(?:\w+ )?weekly) limit reached [·∙•-] resets"
    r"|TerminalQuotaError:|(?:API Error: )?you have exhausted your (?:daily quota|capacity)",
    re.I,
)
_RATE_NOTICE = re.compile(
    r"(?:Retryable)?QuotaError:|RateLimitError:"
    r"|(?:stream disconnected before completion: |API Error: )?rate limit reached(?:$| for )"
    r"|API Error: (?:Server is temporarily limiting|Resource (?:has been )?exhausted)",
    re.I,
)
_OVERLOAD_NOTICE = re.compile(
    r"OverloadedError:|selected model is at capacity|we.re currently experiencing high demand"
    r"|API Error: (?:Repeated 529|Overloaded|The model is overloaded|No capacity available)",
    re.I,
)
_STATUS_NOTICE = re.compile(
    r"(?:API Error:? \(?(?:Request rejected \(|got status: )?|API ?Error: .{0,400}?code\W{1,6}"
    r"|unexpected status |exceeded retry limit, last status: )(\d{3})\b",
    re.I,
)
# Services answer 429 to these too.
_PERMANENT = re.compile(
    r"credit balance|insufficient.(?:quota|credits|balance)|request too large|\blimit: 0\b"
    r"|(?:usage|credits) (?:is |are )?required|spend(?:ing)? (?:limit|cap)",
    re.I,
)
# What hosts print after a notice: a stack trace, a dump of the error, advice, a count of tokens.
_TRAILER = re.compile(
    r"\s*$|\s+at |\s+[\w'\"]+: |\s*[\[\]{}(),]+\s*$|\s*/(?:upgrade|extra-usage)|tokens used"
    r"|[\d,]+$|An unexpected critical error occurred:\s*\[object|Please wait and try again later"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class RateLimit:
    kind: LimitKind
    resets_at: float | None = None
    """When it lifts, in seconds since the epoch, if the service said."""


class _LimitInfo(msgspec.Struct, rename="camel"):
    status: str = ""
    resets_at: float | None = None


class _Complaint(msgspec.Struct):
    message: str = ""


class _HostRecord(msgspec.Struct):
    """A line that Claude Code, Codex or Gemini prints when it is asked for JSON."""

    type: str
    subtype: str = ""
    is_error: bool = False
    result: str | None = None
    error: _Complaint | str | None = None
    api_error_status: int | None = None
    error_status: int | None = None
    rate_limit_info: _LimitInfo | None = None


def recognise(output: bytes, exit_code: int | None) -> RateLimit | None:
    """Return the limit that ended an agent, or None if it ended in any other way.

    `output` is what one launch printed, or the end of that. `exit_code` is None if it was killed.
    """
    lines = output.splitlines()[-_TAIL_LINES:]
    printed = _records(lines)
    if any(each.type in _ENDINGS for each in printed):
        return _in_ending(printed)
    if printed and exit_code != 0:
        interrupted = _in_unfinished(printed)
        if interrupted:
            return interrupted
    lines = [line for line in lines if not line.startswith(b'{"')]
    text = [_COLOUR.sub("", line.decode(errors="replace")) for line in lines]
    words = [line for line in text if not _TRAILER.match(line)]
    if not words or exit_code is None:
        return None
    limit = _in_notice(words[-1])
    if exit_code != 0:
        return limit
    # A pipe hides the host's exit code. Then the notice must be all there is, and name its reset.
    if limit and limit.resets_at and len(words) == 1:
        return limit
    return None


def of_result(result: process.Result) -> RateLimit | None:
    """Return the limit that ended a program whose two streams were kept apart."""
    if result.was_stopped:
        return None
    if result.ok:
        return recognise(result.stdout + result.stderr, 0)
    exit_code = None if result.timed_out else result.exit_code
    return recognise(result.stderr, exit_code) or recognise(result.stdout, exit_code)


def of_status(status: int, message: str, resets_at: float | None = None) -> RateLimit | None:
    """Return the limit that an API's answer stands for, if it is one."""
    if _PERMANENT.search(message):
        return None
    if status == 429:
        return RateLimit("rate limit", resets_at)
    if status in _OVERLOAD_STATUSES:
        return RateLimit("overload", resets_at)
    return None


def _records(lines: list[bytes]) -> list[_HostRecord]:
    found = list(records.decode_lines(lines, _HostRecord))
    # With `--output-format json --verbose`, one line lists them all.
    for listed in records.decode_lines(lines, list[msgspec.Raw]):
        found.extend(records.decode_lines(map(bytes, listed), _HostRecord))
    return found


def _in_unfinished(printed: list[_HostRecord]) -> RateLimit | None:
    """Return the limit that a host was still waiting for when it was ended."""
    last = printed[-1]
    if last.subtype == "api_retry":
        return of_status(last.error_status or 0, "")
    return _rejection([last])


def _in_ending(printed: list[_HostRecord]) -> RateLimit | None:
    ending = [each for each in printed if each.type in _ENDINGS][-1]
    if isinstance(ending.error, _Complaint):
        return _in_notice(ending.error.message)
    if not ending.is_error:
        return None
    said = ending.result or ""
    limit = _in_notice(said) or of_status(ending.api_error_status or 0, said)
    rejection = _rejection(printed)
    # The event has the exact time. It does not prove a limit: paid extra usage goes on after it.
    if limit and limit.kind != "overload" and rejection and rejection.resets_at:
        return rejection
    return limit


def _rejection(printed: list[_HostRecord]) -> RateLimit | None:
    """Return the limit in Claude Code's latest `rate_limit_event`. Most of those only inform."""
    events = [each.rate_limit_info for each in printed if each.rate_limit_info]
    if events and events[-1].status == "rejected":
        return RateLimit("usage limit", events[-1].resets_at)
    return None


def _in_notice(line: str) -> RateLimit | None:
    notice = " ".join(line[:2000].split())
    labels = _LABELS.match(notice)
    if labels:
        notice = notice[labels.end() :]
    resets_at = reset_times.read(notice, clock.now())
    if _USAGE_NOTICE.match(notice) and resets_at:
        return RateLimit("usage limit", resets_at)
    if _PERMANENT.search(notice):
        return None
    if _USAGE_NOTICE.match(notice):
        return RateLimit("usage limit")
    if _RATE_NOTICE.match(notice):
        return RateLimit("rate limit", resets_at)
    if _OVERLOAD_NOTICE.match(notice):
        return RateLimit("overload")
    status = _STATUS_NOTICE.match(notice)
    if status:
        return of_status(int(status[1]), notice, resets_at)
    return None


class Backoff:
    """How long to wait for one agent's limits. Call `clear` when a launch meets none."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._pause = 0.0
        self._backed_off = 0.0

    def seconds(self, limit: RateLimit) -> float | None:
        """Return the next wait, or None if the limit will not lift soon enough to wait for it.

        It lasts until the reset. With none, or one that proved wrong, it doubles each time.
        """
        until_reset = (limit.resets_at or 0) - clock.now()
        if until_reset > _FURTHEST_RESET or self._backed_off > _LONGEST_BACKOFF:
            return None
        last_pause = self._pause
        self._pause = min(LONGEST_PAUSE, max(FIRST_PAUSE, 2 * last_pause))
        if until_reset > last_pause:
            return until_reset + RESET_MARGIN
        self._backed_off += self._pause
        return self._pause


def describe(agent: str, limit: RateLimit) -> str:
    """Say what happened, as the start of a sentence: "codex reached its usage limit"."""
    if limit.kind == "overload":
        return f"{agent} found its service overloaded"
    return f"{agent} reached its {limit.kind}"


def describe_wait(seconds: float) -> str:
    """Say how long a wait is: "for 20 s", or "until 13:00" in this machine's time."""
    if seconds < 120:
        return f"for {seconds:.0f} s"
    form = "until %H:%M" if seconds < 12 * 3600 else "until %a %d %b %H:%M"
    return time.strftime(form, time.localtime(clock.now() + seconds))
