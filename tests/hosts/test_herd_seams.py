"""The herd with the real Claude Code, where it meets rate limits, task budgets and `usage`."""

import pytest

from tests.hosts import offline
from tests.hosts.claude import Run, bash
from tests.hosts.scripted_model import refusal
from tests.hosts.test_herd import ObedientMessages, _Obedient
from tests.hosts.test_herd_limits import CostlyModel, use_only
from tests.hosts.test_herd_review import REVIEWER, ReviewingMessages
from tests.hosts.test_rate_limits import SLOW_DOWN, WEEKLY
from tests.support.delivery import LocalDesk, plan_text
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

WORK = [
    bash("START"),
    bash("cd .worktrees/issue-1"),
    bash("echo hello > hello.txt"),
    bash("git add -A && git commit -m Greet && ratchet task check T-0001 1"),
    bash("echo 'Closes #1' > BODY_FILE"),
    bash("SUBMIT"),
    "Submitted.",
]


class ObedientCostly(_Obedient, CostlyModel):
    pass


@pytest.fixture
def desk(repo, claude):
    made = LocalDesk(repo)
    made.push({"plan/0001-greet.md": plan_text("Greet the world")})
    ok("plan", "sync")
    ok("herd", "init")
    use_only(made, "claude")
    claude.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    return made


def herd(desk, claude, scenario, *flags, model=ObedientMessages):
    argv = [ROOT / "bin" / "ratchet", "herd", "run", *flags]
    options = {"env": claude.on_path(), "model": model, "scenario": scenario}
    report = offline.run(argv, cwd=desk.repo.path, **options)
    assert report["code"] == 0, report["out"] + report["err"]
    return report


@pytest.mark.parametrize("has_plugin", [False, True])
def test_a_tasks_budget_stops_its_worker_until_it_is_raised(claude, desk, request, has_plugin):
    if has_plugin:
        request.getfixturevalue("install_plugin")()
    ok("task", "edit", "1", "--budget", "0.5")
    spending = [bash("START"), *[bash("sleep 2")] * 6, "I stop."]
    report = herd(desk, claude, spending, "--issue", "1", model=ObedientCostly)
    assert "The budget is used up" in Run(**report).tool_results()[-1]
    assert "Run `ratchet task edit T-0001 --budget" in report["out"]
    assert "exited cleanly" not in report["out"]

    env = {"CLAUDE_CONFIG_DIR": str(claude.config)}
    cost = f"${ok('herd', 'status', '--json').json['costUsd']:.2f}"
    usage = ok("usage", env=env).out
    assert f"Its 1 worker cost {cost}" in report["out"]
    assert cost in usage.partition("in all")[2]
    assert "$" in next(line for line in usage.splitlines() if line.startswith("T-0001"))

    assert herd(desk, claude, WORK, "--once")["requests"] == []
    ok("task", "edit", "1", "--budget", "50")
    herd(desk, claude, WORK, "--once")
    assert (desk.state(1), retries()) == ("in-review", 0)
    assert "budget" not in ok("inbox").out


def test_a_rate_limit_is_waited_out(claude, desk):
    reviewer = {REVIEWER: [SLOW_DOWN, "It greets.\n\nMARK approve"]}
    scenario = {"main": [bash("START"), SLOW_DOWN, *WORK]} | reviewer
    said = herd(desk, claude, scenario, "--review", "--issue", "1", model=ReviewingMessages)["out"]
    assert said.count("claude reached its rate limit. It waits") == 2, said
    assert (desk.state(1), "escalation" in said) == ("closed", False)


def test_one_round_does_not_wait_and_blames_nobody(claude, desk):
    claude.env["CLAUDE_CODE_OAUTH_TOKEN"] = claude.env.pop("ANTHROPIC_API_KEY")
    limited = [bash("START"), refusal(429, "rate_limit_error", "No", WEEKLY)]
    said = herd(desk, claude, limited, "--once")["out"]
    assert "The first run after that has lifted takes it up" in said
    assert "No run uses claude before" in said
    assert (desk.state(1), "escalation" in said) == ("ready", False)
    assert herd(desk, claude, WORK, "--once")["requests"] == []
    herd(desk, claude, WORK, "--once", "--fresh")
    assert (desk.state(1), retries()) == ("in-review", 0)


def retries():
    (row,) = ok("herd", "status", "--json").json["items"]
    return row["retries"]
