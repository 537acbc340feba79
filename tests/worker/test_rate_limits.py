"""Usage limits and overload, in the words of each host."""

import json
import random
import time

import pytest

from ratchet import clock
from ratchet.worker import rate_limits
from ratchet.worker.rate_limits import Backoff, RateLimit, recognise

NOW = "2026-12-26T10:00:00Z"
USAGE, RATE, OVERLOAD = "usage limit", "rate limit", "overload"
HIT = "You've hit your limit · resets 1pm (UTC)"
CODEX_HIT = "You\u2019ve hit your usage limit. Upgrade to Pro, or try again"
GEMINI_HIT = """Error when talking to Gemini API Full report available at: /tmp/report.json \
TerminalQuotaError: You have exhausted your capacity on this model. Your quota will reset after \
2h7m23s.
    at classifyGoogleError (file:///bundle.js:1:1) {
  cause: {
    code: 429,
  },
}
An unexpected critical error occurred:[object Object]
"""


@pytest.fixture(autouse=True)
def _in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("RATCHET_NOW", NOW)
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


def stream(*records):
    return "\n".join(map(json.dumps, records)).encode()


def result(said, **more):
    return {"type": "result", "subtype": "success", "is_error": True, "result": said, **more}


def event(status):
    return {"type": "rate_limit_event", "rate_limit_info": {"status": status, "resetsAt": 18e8}}


@pytest.mark.parametrize(
    ("notice", "kind", "reset"),
    [
        (HIT, USAGE, "2026-12-26T13:00"),
        (f"\x1b[31m{HIT}\x1b[0m\r\n", USAGE, "2026-12-26T13:00"),
        ("You've hit your 5-hour limit · resets 12:30am (Europe/Paris)", USAGE, "2026-12-26T23:30"),
        ("You've hit your weekly limit · resets Jan 2, 9:07pm (UTC)", USAGE, "2027-01-02T21:07"),
        ("You've hit your limit · resets 9:50am (UTC)", USAGE, "2026-12-26T09:50"),
        ("You've hit your limit · resets 1pm (Mars/Olympus)", USAGE, None),
        ("You're out of extra usage · resets Dec 28 at 4am (UTC)", USAGE, "2026-12-28T04:00"),
        ("5-hour limit reached ∙ resets 2am\n  /upgrade for more", USAGE, "2026-12-26T17:00"),
        ("Claude AI usage limit reached|1798290000", USAGE, "2026-12-26T13:00"),
        (f"ERROR: {CODEX_HIT} at Dec 29th, 2026 9:07 PM.", USAGE, "2026-12-29T12:07"),
        (f"ERROR: {CODEX_HIT} at 8:00 PM.\ntokens used\n1,234", USAGE, "2026-12-26T11:00"),
        (f"{CODEX_HIT} in 2 days 3 hours 4 minutes.", USAGE, "2026-12-28T13:04"),
        (f"{CODEX_HIT} later.", USAGE, None),
        (GEMINI_HIT, USAGE, "2026-12-26T12:07:23"),
        ('✕ [API Error: {"error":{"code":429,"status":"RESOURCE_EXHAUSTED"}}]', RATE, None),
        ("API Error: Request rejected (429) · Slow down.", RATE, None),
        ("ERROR: exceeded retry limit, last status: 429 Too Many Requests", RATE, None),
        ("openai.RateLimitError: Please try again in 20s.", RATE, "2026-12-26T10:00:20"),
        ("API Error: 529 Overloaded. This is a server-side issue", OVERLOAD, None),
        ("unexpected status 529 <unknown status code>: Overloaded", OVERLOAD, None),
        ("ERROR: Selected model is at capacity. Please try a different model.", OVERLOAD, None),
    ],
)
def test_a_notice_counts_only_as_the_end_of_a_failure(notice, kind, reset):
    expected = RateLimit(kind, reset and clock.parse(reset))
    assert recognise(f"Working.\n{notice}".encode(), 1) == expected
    assert recognise(f"Working.\n{notice}".encode(), 0) is None
    assert recognise(f"{notice}\n2 tests failed".encode(), 1) is None
    assert recognise(stream(result(notice, is_error=False)), 1) is None


@pytest.mark.parametrize(
    "said",
    [
        "",
        "I could not finish the rate limit middleware.",
        "Rate limit tests fail with 429 Too Many Requests",
        f"FAILED test_limits.py::test_notice - {HIT}",
        f'    "{HIT}",',
        f"+{HIT}",
        "Credit balance is too low",
        "Invalid API key · Please run /login",
        "API Error: 401 invalid x-api-key",
        "API Error: Request rejected (429) · Extra usage is required for long context requests.",
        "You've hit your monthly spend limit · raise it in your settings",
        "ERROR: Quota exceeded. Check your plan and billing details.",
        "openai.RateLimitError: Error code: 429 - {'code': 'insufficient_quota'}",
    ],
)
def test_other_failures_and_what_never_lifts_are_no_limit(said):
    assert recognise(said.encode(), 1) is None
    assert recognise(stream(result(said)), 1) is None


def test_a_pipe_may_hide_the_exit_code():
    assert recognise(HIT.encode(), 0).kind == USAGE


def test_records():
    assert recognise(stream(event("rejected"), result(HIT)), 1) == RateLimit(USAGE, 18e8)
    assert recognise(stream([event("rejected"), result(HIT)]), 1) == RateLimit(USAGE, 18e8)
    assert recognise(stream(result("New words", api_error_status=429)), 1) == RateLimit(RATE)
    failed = {"type": "turn.failed", "error": {"message": f"{CODEX_HIT} later."}}
    assert recognise(stream(failed) + b"\nA warning", 1) == RateLimit(USAGE)
    retrying = {"type": "system", "subtype": "api_retry", "error_status": 529}
    assert recognise(stream(retrying), None) == RateLimit(OVERLOAD)
    assert recognise(stream(retrying, {"type": "assistant"}), None) is None
    assert recognise(stream(event("allowed_warning")), 1) is None
    assert recognise(stream(event("rejected"), result("Prompt is too long")), 1) is None
    assert recognise(stream({"type": "user", "message": {"content": HIT}}), 1) is None


def test_damaged_notices_raise_nothing():
    chance = random.Random(1)
    for _ in range(1000):
        notice = bytearray(b"You've hit your limit - resets Dec 29, 2026 9:07pm (Asia/Tokyo)")
        for _ in range(3):
            notice[chance.randrange(30, len(notice))] = chance.choice(b"0139/ (\xff")
        assert recognise(bytes(notice), 1).kind == USAGE


def test_a_wait_lasts_until_the_reset_unless_that_is_weeks_away():
    assert Backoff().seconds(RateLimit(USAGE, clock.now() + 3600)) == 3602
    assert Backoff().seconds(RateLimit(USAGE, clock.now() - 60)) == 10
    assert Backoff().seconds(RateLimit(USAGE, clock.now() + 20 * 86400)) is None


def test_pauses_double_and_end_after_a_day():
    backoff = Backoff()
    pauses = list(iter(lambda: backoff.seconds(RateLimit(OVERLOAD)), None))
    assert pauses[:9] == [10, 20, 40, 80, 160, 320, 640, 900, 900]
    assert 24 * 3600 < sum(pauses) < 26 * 3600
    backoff.clear()
    assert backoff.seconds(RateLimit(OVERLOAD)) == 10


def test_a_wait_is_told_in_local_time():
    told = [rate_limits.describe_wait(seconds) for seconds in (20, 3600, 86400)]
    assert told == ["for 20 s", "until 20:00", "until Sun 27 Dec 19:00"]
