"""The spend limit of the loops, with a stand-in for Claude Code that reports its cost."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ratchet import home
from ratchet.cli.loops import run_progress
from ratchet.loops.allowance import Allowance
from ratchet.usage.spend import Spend
from ratchet.worker import Job, Outcome, Worker, rate_limits
from tests.support.run import ROOT, ok, ratchet
from tests.support.torque import furnish, in_turn

WEIGHTS = "[usage.weights]\nm = { input = 1e6, cache_write = 0, cache_read = 0, output = 0 }\n"


def result(cost, said="Done", is_error=False):
    record = {"type": "result", "is_error": is_error, "result": said, "total_cost_usd": cost}
    return f"echo '{json.dumps(record)}'"


@pytest.fixture
def claude(scratch, monkeypatch):
    """Installs a script as `claude`. It returns a function that lists each call's budget."""
    folder = scratch / "stand-in"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    budgets = folder / "budgets"

    def install(script):
        noting = f"for last; do :; done; echo \"${{last#*=}}\" >> '{budgets}'"
        (folder / "claude").write_text(f"#!/bin/sh\n{noting}\n{script}\n")
        (folder / "claude").chmod(0o755)
        return lambda: [float(word) for word in budgets.read_text().split()]

    return install


def test_a_swarm_shares_what_is_left_of_the_configured_limit(repo, claude):
    furnish(repo, "max_spend = 3\nswarm.agent_count = 2\nswarm.enabled = true")
    budgets = claude(f'until [ $(wc -l < "${{0%/*}}/budgets") != 1 ]; do :; done; {result(1)}')
    ran = ratchet("torque", "-n", 5, "--json")
    assert budgets()[:2] == [1.5, 1.5]
    assert sum(budgets()[2:]) <= 1
    assert "of --max-spend 3" in ran.json["state"]
    assert "no spend limit" not in ran.err


def test_a_share_that_is_not_used_goes_to_the_next_call():
    given = []

    def work(job):
        given.append(job.max_spend)
        return Outcome(spend=Spend(cost=0.5))

    allowance = Allowance(1, calls=3, at_once=2)
    outcomes = [allowance.run(Worker("w", None, work), Job("", "", 1)) for _ in range(3)]
    assert (given, outcomes[2].error) == ([0.5, 0.25], "the spend limit is reached")


def test_a_resumed_run_counts_limited_and_interrupted_calls(repo, claude, monkeypatch):
    monkeypatch.setattr(rate_limits, "FIRST_PAUSE", 0.01)
    repo.commit({"ratchet.toml": f"[loop]\nmax_spend = 10\n{WEIGHTS}", "lever.txt": "1\n"})
    message = {"id": "a", "model": "m", "usage": {"input_tokens": 2}}
    response = f"echo '{json.dumps({'type': 'assistant', 'message': message})}'"
    busy = f"{result(1, 'API Error: 529 Overloaded', is_error=True)}; exit 1"
    counted = f"until ls '{home.path('running')}'/*.json >&2; do sleep 0.1; done"
    budgets = claude(in_turn(busy, f"{response}; {counted}; kill -INT $PPID; sleep 60", result(7)))
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "cat lever.txt")
    assert ratchet("lever", "start", "--samples", 1).code == 130
    assert ok("lever", "resume", "--json").json["state"] == "spent $10.00 of --max-spend 10"
    assert budgets() == [10, 9, 7]


def test_simulate_shares_its_limit_and_says_when_it_has_none(repo, claude):
    repo.commit({"ratchet.toml": "[loop]\nmax_spend = 50"})
    budgets = claude(result(1, "Stopped", is_error=True))
    assert "Raise --max-spend" in ratchet("simulate", "-p2", "--max-spend", 1).err
    assert sum(budgets()) <= 1
    Path("ratchet.toml").write_text("")
    assert "this run has no spend limit." in ratchet("simulate", "-p1").err


@pytest.mark.parametrize("value", ["0", "-1", "nan", "inf", '"$5"'])
def test_a_limit_that_is_no_amount_stops_the_start(repo, value):
    repo.commit({"ratchet.toml": f"[loop]\nmax_spend = {value}"})
    ran = ratchet("simulate", "--agent-command", "true")
    assert (ran.code, "max_spend" in ran.err) == (3, True)


def test_a_scorer_is_given_what_the_attempt_has_left(repo, claude):
    repo.commit({"lever.txt": "1\n"})
    editing = f"echo 2 > lever.txt; {result(4)}"
    budgets = claude(in_turn(result(1, "0.2"), editing, result(5, "0.9")))
    scorer = ["--scorer-type", "llm-judge", "--scorer", "Be high"]
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", *scorer)
    ok("lever", "start", "-n", 1, "--samples", 1, "--max-spend", 10)
    assert budgets() == [10, 9, 5]


@pytest.mark.parametrize("victim", ["agent", "judge", "scoring agent"])
def test_a_killed_run_keeps_what_its_last_call_spent(repo, claude, victim):
    repo.commit({"ratchet.toml": f"[loop]\nmax_spend = 10\n{WEIGHTS}", "lever.txt": "1\n"})
    message = {"id": "a", "model": "m", "usage": {"input_tokens": 2}}
    working = f"echo '{json.dumps({'type': 'assistant', 'message': message})}'; sleep 60"
    scorer = ["--scorer", "grep -q 2 lever.txt && sleep 60; cat lever.txt"]
    if victim == "scoring agent":
        scorer = ["--scorer-type", "llm-judge", "--scorer", "Be high"]
    if victim == "judge":
        working = f"echo 2 > lever.txt; {result(2)}"
    budgets = claude(in_turn(working, result(8, "0.5")))
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", *scorer)
    argv = [sys.executable, "-m", "ratchet", "lever", "start", "--samples", "1"]
    with subprocess.Popen(argv, env=os.environ | {"PYTHONPATH": str(ROOT)}) as child:
        deadline = time.monotonic() + 50
        while '"cost": 2' not in json.dumps(ok("status", "--json").json):
            if time.monotonic() > deadline:
                break
            time.sleep(0.1)
        child.kill()
    run = ok("status", "--json").json["run"]
    assert (run["state"], run["cost"]) == ("crashed", 2)
    assert ok("lever", "resume", "--json").json["state"] == "spent $10.00 of --max-spend 10"
    assert budgets() == [10, 8]


def test_a_lever_says_that_it_has_no_limit_before_it_scores(repo, claude):
    repo.commit({"lever.txt": "1\n"})
    claude(result(1))
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "false")
    said = ratchet("lever", "start").err
    assert said.index("no spend limit") < said.index("cannot be scored")


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ('model = "home-made"', "home-made has no prices"),
        ('model = "gpt-5"\nprofile = "p"\nprofiles.p.model = "other"', "other has no prices"),
        ("", "holds only if the model that Codex chooses has a price"),
        ("not toml", "holds only if the model that Codex chooses has a price"),
    ],
)
def test_the_price_of_the_model_in_codexs_config_is_checked_first(
    scratch, monkeypatch, capsys, config, said
):
    monkeypatch.setenv("CODEX_HOME", str(scratch))
    (scratch / "config.toml").write_text(config)
    run_progress.tell_of_spend(Worker("codex", None, lambda job: Outcome()), 5)
    assert said in capsys.readouterr().err
