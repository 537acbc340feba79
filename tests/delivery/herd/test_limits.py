"""Spend limits, end times and rate limits. The real hosts are in tests/hosts/."""

import json
import time
from datetime import datetime

import pytest

from ratchet import clock
from ratchet.delivery.herd.limits import end_time
from ratchet.errors import UsageError
from ratchet.worker import rate_limits, user_commands
from tests.support.herd import is_running, until
from tests.support.run import ok

COST = {"usage": {"costUsd": r"cost \$([\d.]+)"}}
OVERLOADED = "echo 'API Error: 529 Overloaded'; exit 1"


def limited_for(seconds):
    return f"echo 'Claude AI usage limit reached|{int(time.time() + seconds)}'; exit 1"


def test_running_workers_stop_at_the_limit_and_a_restart_buys_no_more(herd):
    herd.configure(COST, pollSeconds=600, reworkCap=0)
    herd.plan("a", "b")
    herd.script("any", "claim; echo 'cost $0.60'; sleep 600")
    assert "--fresh --max-spend 1`" in herd.run("--max-spend", 1).out
    assert [event["ending"] for event in herd.events("worker-exit")] == ["spend-limit"] * 2
    inbox = ok("inbox", "--json", cwd=herd.repo.path).out
    assert '"ratchet herd run --fresh --max-spend 1"' in inbox
    assert ok("status", cwd=herd.repo.path).out.count("(ended)") == 2

    assert "$1.20 is carried over" in herd.run("--max-spend", 1).out
    assert (len(herd.launches()), len(herd.escalations())) == (2, 1)

    herd.script("any", f'echo "$RATCHET_MAX_SPEND" >> {herd.folder}/left; exit 1')
    herd.run("--max-spend", 2, "--once", "--max", 1, code=1)
    herd.run("--max-spend", 1, "--once", "--max", 1, "--fresh", code=1)
    assert (herd.folder / "left").read_text().split() == ["0.800000", "1.000000"]
    assert herd.launches(key="retries") == [0] * 4


def test_a_killed_run_is_carried_on_and_a_finished_one_is_not(herd):
    herd.configure(COST, maxCostUsd=1)
    herd.plan("a")
    herd.script("1.1", "claim; echo 'cost $0.75'; hang")
    with herd.running() as process:
        pids = herd.hanging(1)
        process.kill()
    until(lambda: not any(map(is_running, pids)))
    assert "$0.75 is carried over" in herd.run("--once").out
    assert "carried over" not in herd.run("--once").out


def test_a_night_that_reached_its_limit_does_not_use_up_the_next(herd, monkeypatch):
    herd.configure(COST, maxCostUsd=1)
    herd.plan("a")
    herd.script("any", "echo 'cost $1.50'; sleep 600")
    said = herd.run("--review").out
    assert "It counts from $0" in said
    assert "`ratchet herd run --fresh --review`" in said

    monkeypatch.setattr(clock, "now", lambda: time.time() + 11 * 3600)
    assert "$1.50 is carried over" in herd.run().out
    assert (len(herd.launches()), herd.status()["countedUsd"]) == (1, 1.5)

    monkeypatch.setattr(clock, "now", lambda: time.time() + 13 * 3600)
    assert herd.status()["countedUsd"] is None
    said = herd.run().out
    assert "It counts from $0" in said
    assert "Its 1 worker cost $1.50" in said
    assert len(herd.launches()) == 2


def test_the_end_time_stops_a_worker(herd, monkeypatch):
    herd.configure(pollSeconds=600, adapterFailureThreshold=1)
    herd.plan("a")
    herd.script("any", "hang")
    has_started = (herd.folder / "pids-1").exists
    monkeypatch.setattr(clock, "now", lambda: time.time() + 7200 * has_started())
    said = herd.run("--until", "1h").out
    assert "This run has no spend limit" in said
    assert "The cost of script is unknown" in said
    assert [event["ending"] for event in herd.events("worker-exit")] == ["time-limit"]
    assert herd.escalations() == []


def test_a_rate_limit_is_waited_out_and_charged_to_nobody(herd, monkeypatch):
    monkeypatch.setattr(rate_limits, "FIRST_PAUSE", 0.05)
    herd.configure(reworkCap=0, adapterFailureThreshold=1)
    herd.plan("a")
    herd.script("1.1", OVERLOADED)
    herd.script("1.2", f"claim; {OVERLOADED}")
    herd.script("1.3", "claim; exit 0")
    assert "script found its service overloaded. It waits" in herd.run("--issue", 1).out
    assert herd.launches() == ["dispatch", "dispatch", "resume"]
    assert ["exited cleanly" in each for each in herd.escalations()] == [True]


def test_a_wait_outlasts_a_restart_and_ends_at_the_end_time(herd):
    herd.configure(pollSeconds=600)
    herd.plan("a")
    herd.script("any", limited_for(3600))
    assert "script reached its usage limit. It waits until" in herd.run("--once").out
    said = herd.run("--until", "1s").out
    assert "script still waits until" in said
    assert "--until has come" in said
    assert [wait["adapter"] for wait in herd.status()["waits"]] == ["script"]
    assert (len(herd.launches()), herd.escalations()) == (1, [])
    herd.run("--once", "--fresh")
    assert len(herd.launches()) == 2


def test_the_next_adapter_takes_over_from_a_limited_one(herd):
    herd.configure(adapters={name: {"launch": herd.launch} for name in ("first", "second")})
    herd.plan("a")
    herd.script("1.1", f"claim; {limited_for(3600)}")
    herd.run("--once")
    assert herd.launches(key="adapter") == ["first", "second"]
    assert herd.desk.state(1) == "in-review"


def test_an_escalations_advice_reaches_the_running_herd(herd):
    herd.plan("a")
    herd.script("1.1", "claim")
    with herd.running():
        until(lambda: herd.events("escalation"))
        assert "ratchet herd run --issue 1" in herd.escalations()[0]
        assert "will try T-0001 again" in herd.run("--issue", 1).out
        until(lambda: herd.events("pr-detected"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("07:00", "2026-03-02T07:00"),
        ("7am", "2026-03-02T07:00"),
        ("11:30 PM", "2026-03-01T23:30"),
        ("1h30m", "2026-03-01T23:30"),
        ("90 minutes", "2026-03-01T23:30"),
        ("2026-03-04 06:00", "2026-03-04T06:00"),
    ],
)
def test_end_times(text, expected):
    now = datetime(2026, 3, 1, 22).timestamp()
    assert end_time.parse(text, now) == datetime.fromisoformat(expected).timestamp()


@pytest.mark.parametrize("text", ["", "7", "25:00", "soon", "0s", "2020-01-01T00:00Z"])
def test_what_is_no_end_time(text):
    with pytest.raises(UsageError, match="--until"):
        end_time.parse(text, clock.now())


def test_a_users_own_flags_are_respected():
    own = ["claude", "--max-budget-usd", "0.5", "--", "prompt"]
    assert user_commands.with_budget(own, 2)[3:] == ["--max-budget-usd=0.500000", "--", "prompt"]
    assert user_commands.with_budget(["sh", "claude"], 2) == ["sh", "claude"]
    guard = user_commands.GuardFlags()
    assert guard.add(["claude", "--settings=mine.json"], "claude") is None
    flag = guard.add(["claude"], "claude")[1]
    assert "PreToolUse" in json.loads(flag.removeprefix("--settings="))["hooks"]
