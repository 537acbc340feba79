"""Usage limits, overload and the spend limit, with the real clients."""

import sys
import time
from pathlib import Path

import pytest

from tests.hosts import offline
from tests.hosts.codex import ScriptedResponses, shell
from tests.hosts.scripted_model import ScriptedModel, refusal
from tests.hosts.test_loops import claude_edit, codex_edit
from tests.hosts.test_worker import work
from tests.support.run import ROOT
from tests.support.torque import furnish

pytestmark = pytest.mark.hosts

RESET = int(time.time()) // 60 * 60 + 3 * 86400
WEEKLY = {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-reset": str(RESET),
    "anthropic-ratelimit-unified-representative-claim": "seven_day",
}
SLOW_DOWN = refusal(429, "rate_limit_error", "Slow down")
OVERLOADED = refusal(529, "overloaded_error", "Overloaded")


def impatient(request, agent):
    host = request.getfixturevalue(agent.removesuffix("-code"))
    host.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    return host


@pytest.mark.parametrize(
    ("agent", "answer", "expected"),
    [
        ("claude-code", SLOW_DOWN, ["rate limit", None]),
        ("claude-code", OVERLOADED, ["overload", None]),
        ("claude-code", refusal(429, "rate_limit_error", "No", WEEKLY), ["usage limit", RESET]),
        ("claude-code", refusal(400, "error", "Your credit balance is too low"), None),
        ("claude-code", refusal(401, "authentication_error", "invalid x-api-key"), None),
        ("claude-code", "You've hit your limit · resets 1pm (UTC)", None),
        ("codex", SLOW_DOWN, ["rate limit", None]),
        ("codex", OVERLOADED, ["overload", None]),
        ("codex", refusal(429, "usage_limit_reached", "", resets_at=RESET), ["usage limit", RESET]),
        ("codex", refusal(429, "insufficient_quota", "", code="insufficient_quota"), None),
        ("codex", "You've hit your usage limit. Try again in 2 hours.", None),
    ],
)
def test_what_the_client_reports(agent, answer, expected, request, repo):
    host = impatient(request, agent)
    if expected == ["usage limit", RESET] and agent == "claude-code":  # Only a plan has these.
        host.env["CLAUDE_CODE_OAUTH_TOKEN"] = host.env.pop("ANTHROPIC_API_KEY")
    outcome, run = work(host, agent, [answer] * 5)
    assert run.requests
    assert outcome["rate_limit"] == expected, outcome["error"]


@pytest.mark.parametrize(
    ("agent", "model", "edit"),
    [
        ("claude-code", ScriptedModel, claude_edit("number * 2", "2 * number")[:2]),
        ("codex", ScriptedResponses, codex_edit("number * 2", "2 * number")),
    ],
    ids=["claude", "codex"],
)
def test_torque_waits_and_then_lands_its_one_click(agent, model, edit, request, repo):
    furnish(repo)
    run = offline.run(
        [ROOT / "bin" / "ratchet", "torque", "-n", "1", "--agent", agent],
        cwd=Path.cwd(),
        env=impatient(request, agent).on_path() | {"RATCHET_PYTHON": sys.executable},
        model=model,
        scenario=[SLOW_DOWN, *edit, "Put the factor first"],
    )
    assert run["code"] == 0, run["out"] + run["err"]
    assert f"{agent} reached its rate limit. Waiting for 10 s" in run["err"]


def test_codex_is_stopped_at_the_limit_of_a_simulation(codex, repo):
    prices = "{ input = 1e5, cache_write = 0, cache_read = 0, output = 0 }"  # $1 a response
    repo.commit({"ratchet.toml": f"[loop]\nmax_spend = 1.5\n[usage.weights]\ngpt = {prices}\n"})
    run = offline.run(
        [ROOT / "bin" / "ratchet", "simulate", "-p", "1", "--agent", "codex"],
        cwd=Path.cwd(),
        env=codex.on_path() | {"RATCHET_PYTHON": sys.executable},
        model=ScriptedResponses,
        scenario=[shell("sleep 1")] * 20,
    )
    assert "codex was stopped at the spend limit" in run["err"]
    assert len(run["requests"]) < 5
