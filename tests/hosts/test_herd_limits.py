"""The herd's spend limit and guard, with the real clients and a model that never stops working."""

import json
import math
import time

import pytest

from tests.hosts import offline
from tests.hosts.claude import Run, bash
from tests.hosts.codex import CodexRun, ScriptedResponses, shell
from tests.hosts.scripted_model import ScriptedModel
from tests.support.delivery import GATES, LocalDesk, plan_text
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

MODEL = "claude-haiku-4-5"
RESPONSE_USD = 0.10001
"""10 input tokens at $1 a million, and 20,000 of output at $5."""


class CostlyModel(ScriptedModel):
    """As from the real API, a response's output is known only when its stream ends."""

    def answer(self, path, raw):
        answer = super().answer(path, raw)
        time.sleep(0.4)  # No real model answers faster than a host writes its transcript.
        if isinstance(answer, list):
            answer[0]["message"]["usage"] = {"input_tokens": 10, "output_tokens": 1}
            answer[-2]["usage"] = {"input_tokens": 10, "output_tokens": 20_000}
        return answer


@pytest.fixture
def desk(repo):
    made = LocalDesk(repo)
    made.push({f"plan/0001-{slug}.md": plan_text(f"Build {slug}") for slug in "abc"})
    hanging = "touch hanging; exec sleep 600"
    made.push({"GATES.md": GATES.replace("test ! -e broken", "sh hang.sh"), "hang.sh": hanging})
    ok("plan", "sync")
    ok("herd", "init")
    return made


def use_only(desk, name, change=lambda launch: launch):
    path = desk.repo.path / ".ratchet" / "herd.json"
    settings = json.loads(path.read_text())
    settings["adapters"] = {name: {"launch": change(settings["adapters"][name]["launch"])}}
    settings["routing"] = {"default": name}
    path.write_text(json.dumps(settings))


def run_script(desk, host, model, scenario, script):
    argv = ["sh", "-c", script, ROOT / "bin" / "ratchet"]
    options = {"env": host.on_path(), "model": model, "scenario": scenario}
    report = offline.run(argv, cwd=desk.repo.path, **options)
    assert report["code"] == 0, report["out"] + report["err"]
    return report


def endless(turn=None):
    return [turn or bash("git status")] * 200


def billed(report):
    return RESPONSE_USD * len(report["requests"])


@pytest.mark.parametrize("form", ["stream-json", "json"])
def test_spend_stops_within_one_response_for_each_worker(claude, desk, form):
    use_only(desk, "claude", lambda launch: [*launch, f"--model={MODEL}"])
    use_only(desk, "claude", lambda launch: [form if w == "stream-json" else w for w in launch])
    report = run_script(desk, claude, CostlyModel, endless(), '"$0" herd run --max-spend 2')
    status = ok("herd", "status", "--json").json
    assert 2 <= status["costUsd"] <= billed(report) + 1e-6
    reaching_the_limit = math.ceil(2 / RESPONSE_USD)
    assert len(report["requests"]) <= reaching_the_limit + 3
    assert [row["worker"] for row in status["items"]] == ["spend-limit"] * 3


def test_a_killed_herds_workers_count_toward_the_next_run(claude, desk):
    use_only(desk, "claude", lambda launch: [*launch, f"--model={MODEL}"])
    scenario = [*endless()[:5], bash("sh hang.sh"), *endless()]
    run = '"$0" herd run --max 1 --max-spend 1'
    script = f"{run} & until [ -e hanging ]; do sleep 0.1; done; sleep 1; kill -9 $!; wait; {run}"
    report = run_script(desk, claude, CostlyModel, scenario, script)
    assert "$0.60 is carried over" in report["out"]
    assert len(report["requests"]) == 10
    assert ok("herd", "status", "--json").json["costUsd"] == pytest.approx(billed(report))


def test_codex_is_stopped_at_the_limit(codex, desk):
    use_only(desk, "codex")
    row = "{ input = 10000, cache_write = 0, cache_read = 0, output = 0 }"
    with (desk.repo.path / "ratchet.toml").open("a") as config:
        config.write(f'\n[usage.weights]\n"" = {row}\n')
    script = '"$0" herd run --max 1 --max-spend 0.5'
    report = run_script(desk, codex, ScriptedResponses, endless(shell("true")), script)
    assert 5 <= len(report["requests"]) <= 6


def test_claude_is_guarded_without_the_plugin(claude, desk):
    use_only(desk, "claude")
    scenario = [bash("touch stray.py"), "Stopped."]
    script = '"$0" herd run --once --max 1'
    (refused,) = Run(**run_script(desk, claude, ScriptedModel, scenario, script)).tool_results()
    assert "main-tree" in refused


def test_codex_is_guarded_without_an_install(codex, desk):
    use_only(desk, "codex")
    scenario = [shell("touch stray.py"), "Stopped."]
    script = '"$0" herd run --once --max 1'
    report = run_script(desk, codex, ScriptedResponses, scenario, script)
    (refused,) = CodexRun(**report).tool_results()
    assert "main-tree" in refused
