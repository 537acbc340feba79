"""Every loop waits out a usage limit, and none counts it as an attempt."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ratchet.worker import rate_limits
from tests.support.run import ROOT, ok, ratchet
from tests.support.torque import HARMLESS, furnish, in_turn, torque

BUSY = "echo 'API Error: 529 Overloaded'; exit 1"
ANSWER = """echo '{"friction": ["No help"]}'"""


def limited_for(seconds):
    return f'echo "Claude AI usage limit reached|$(($(date +%s) + {seconds}))"; exit 1'


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(rate_limits, "FIRST_PAUSE", 0.01)


def start_lever(*flags, scorer=("--scorer", "cat lever.txt")):
    Path("lever.txt").write_text("1\n")
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", *scorer)
    return ["lever", "start", "-n", "1", "--samples", "1", *flags]


def test_torque_starts_the_attempt_afresh(repo):
    furnish(repo)
    agent = in_turn(f"touch src/half.py; {BUSY}", BUSY, HARMLESS)
    ran = torque(agent, "--max-stale", 1, "--json")
    assert [(a["status"], a["files"]) for a in ran.json["attempts"]] == [("kept", ["src/app.py"])]
    assert ran.err.count("shell found its service overloaded. Waiting") == 2
    assert "no spend limit, and its cost is unknown" in ran.err


@pytest.mark.parametrize(
    ("config", "seconds", "reason"),
    [("max_wait = 60", 3600, "would pass [loop] max_wait"), ("", 20 * 86400, "will not end soon")],
)
def test_a_wait_that_is_too_long_stops_the_run(repo, config, seconds, reason):
    repo.commit({"ratchet.toml": f"[loop]\n{config}", "notes.md": "Notes\n"})
    flags = ["--goal", "Clear", "--agent-command", limited_for(seconds), "--json"]
    run = ratchet("evolve", "notes.md", *flags).json
    assert (run["attempts"], reason in run["state"]) == ([], True)


def test_a_persona_waits(repo):
    repo.commit({"ratchet.toml": "[loop]\nmax_spend = 2"})
    ran = ok("simulate", "-p1", "--agent-command", in_turn(BUSY, ANSWER))
    assert "1 of 1 persona" in ran.out
    assert ran.err.index("cannot be enforced") < ran.err.index("(as power-user) found its service")


@pytest.mark.slow
def test_a_scorer_that_asks_the_agent_waits_too(repo):
    agent = in_turn(BUSY, "echo 0.2", "echo 2 > lever.txt", BUSY, "echo 0.9")
    scorer = ("--scorer-type", "llm-judge", "--scorer", "Be high")
    ran = ok(*start_lever("--agent-command", agent, "--json", scorer=scorer))
    assert (ran.json["landed"], ran.json["watermark"]) == (1, 0.9)


@pytest.mark.parametrize("ending", ["paused", "interrupted", "simulate"])
@pytest.mark.slow
def test_a_pause_or_ctrl_c_ends_a_wait(repo, ending):
    flags = ["--agent-command", limited_for(3600)]
    args = ["simulate", "-p2", *flags] if ending == "simulate" else start_lever(*flags)
    argv = ["env", f"PYTHONPATH={ROOT}", sys.executable, "-m", "ratchet", *args]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert any("usage limit. Waiting until" in line for line in child.stderr)
            if ending != "simulate":
                assert "waiting · shell reached its usage limit" in ok("status").out
                assert "Waiting until" in ok("status", "--json").json["run"]["waiting"]
            if ending == "paused":
                ok("lever", "pause")
            else:
                child.send_signal(signal.SIGINT)
            assert child.wait(60) == (0 if ending == "paused" else 130)
        finally:
            child.kill()
    if ending != "simulate":
        run = ok("status", "--json").json["run"]
        assert (run["state"], run["done"], run["waiting"]) == (ending, 0, None)
