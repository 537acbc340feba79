"""A task's budget warns and then asks, inside one turn of the real, interactive Claude Code."""

import json
import shutil
import sys

import pytest

from tests.hosts import at_a_budget, offline
from tests.hosts.claude import Run, bash, strings
from tests.hosts.scripted_model import ScriptedModel
from tests.hosts.test_inbox import skip_first_run_questions
from tests.support.board import new, task
from tests.support.run import ROOT

pytestmark = pytest.mark.hosts

# Each scripted response has 50 output tokens, and so costs a dollar.
PRICES = "weights.claude = { input = 0, cache_write = 0, cache_read = 0, output = 20000 }"


def test_a_budget_warns_and_then_asks(claude, install_plugin, repo, state):
    if not shutil.which("tmux"):
        pytest.skip("the interactive client is driven through tmux")
    repo.commit({"ratchet.toml": f"[usage]\n{PRICES}\n"})
    install_plugin()
    skip_first_run_questions(claude, repo)
    new("Port the parser", "--ready", "--budget", "15")
    # Up to $11 nothing is due. From there each step leaves the background count time to finish.
    quick = [bash(f"echo step {number}") for number in range(11)]
    slow = [bash(f"sleep 4; echo step {number}") for number in range(11, 25)]

    ran = offline.run(
        [sys.executable, "-m", at_a_budget.__name__, claude.executable],
        cwd=repo.path,
        env=claude.env | {"PYTHONPATH": ROOT},
        model=ScriptedModel,
        scenario=[bash("ratchet task claim T-0001"), *quick, *slow],
    )

    assert ran["code"] == 0, ran["err"]
    seen = json.loads(ran["out"])
    assert seen["screen"].count("The budget runs low") == 1
    assert "The budget is used up" in seen["screen"]
    assert [item["task"] for item in seen["inbox"] if item["kind"] == "budget"] == ["T-0001"]
    assert "Do you want to proceed" not in seen["after_raise"]
    told = "\n".join(strings(Run(**ran).lane()[-1]["messages"]))
    assert told.count("get ready to hand off") == 1
    assert told.count("ratchet task handoff T-0001 TEXT") == 1
    assert task()["spent"] >= 15
    assert not (state / "logs" / "errors.log").exists()
