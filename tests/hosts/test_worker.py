"""The workers, with the real clients and a scripted model."""

import json
import sys
import time
from pathlib import Path

import pytest

from tests.hosts import offline
from tests.hosts.claude import Run, bash, tool
from tests.hosts.codex import CodexRun, ScriptedResponses, collaboration, patch, shell
from tests.hosts.metered_model import MeteredModel
from tests.hosts.scripted_model import ScriptedModel
from tests.support.repo import Repo
from tests.support.run import ROOT

pytestmark = pytest.mark.hosts

PROGRAM = f"""
import dataclasses, json, os, sys
sys.path.append({str(ROOT)!r})
from ratchet import worker
chosen = worker.choose(sys.argv[1], command=None, model=sys.argv[3] or None, single_file=False)
job = worker.Job("Go on.", os.getcwd(), **{{"timeout": 90}} | json.loads(sys.argv[2]))
facts = dict(vars(chosen.run(job)))
spent = facts.pop("spend")
print(json.dumps(facts | spent.as_record(), default=dataclasses.astuple))
"""
RULE = '[[guardrails.rules]]\nname = "r"\nmatch = "forbidden"\nmessage = "Use X."\n'


def work(host, agent, scenario, *, model="", api=None, **job):
    is_codex = agent == "codex"
    report = offline.run(
        [sys.executable, "-c", PROGRAM, agent, json.dumps(job), model],
        cwd=Path.cwd(),
        env=host.on_path(),
        model=api or (ScriptedResponses if is_codex else ScriptedModel),
        scenario=scenario,
    )
    assert report["code"] == 0, report["err"]
    return json.loads(report["out"]), (CodexRun if is_codex else Run)(**report)


@pytest.fixture
def tree(repo, scratch, monkeypatch):
    """A detached worktree elsewhere, as a loop gives its agent. It is the current folder."""
    repo.git("worktree", "add", "-q", "--detach", str(scratch / "try"))
    monkeypatch.chdir(scratch / "try")
    return Repo(scratch / "try")


class Absent(ScriptedModel):
    def answer(self, path, raw):
        return None


def test_claude_edits_runs_only_its_commands_and_is_guarded(claude, repo, tree, scratch):
    repo.write("ratchet.toml", RULE)
    tree.write("check.sh", "echo checked")
    outcome, run = work(
        claude,
        "claude-code",
        [
            tool("Write", file_path=str(tree.path / "new.txt"), content="new"),
            tool("Write", file_path=str(scratch / "outside.txt"), content="no"),
            bash("sh check.sh"),
            bash("sh check.sh forbidden"),
            bash("git commit --allow-empty -m unasked"),
            "Added new.txt",
        ],
        commands=["sh check.sh"],
    )
    _, _, checked, guarded, _ = run.tool_results()
    assert (outcome["text"], outcome["error"]) == ("Added new.txt", None)
    assert outcome["tokens"] == 60 * len(run.requests)
    assert outcome["cost"] > 0
    assert outcome["model"].startswith("claude")
    assert (tree.path / "new.txt").exists()
    assert not (scratch / "outside.txt").exists()
    assert "checked" in checked
    assert "[ratchet guardrail:r]" in guarded
    assert "unasked" not in tree.git("log")


def test_claude_read_only(claude, tree):
    write = tool("Write", file_path=str(tree.path / "new.txt"), content="new")
    outcome, _ = work(claude, "claude-code", [write, bash("touch new.txt"), "Seen"], read_only=True)
    assert outcome["text"] == "Seen"
    assert not (tree.path / "new.txt").exists()


def test_claude_failures(claude, tree):
    outcome, _ = work(claude, "claude-code", [], api=Absent)
    assert "claude exited 1: " in outcome["error"]
    outcome, _ = work(claude, "claude-code", [bash("ls")] * 5, max_spend=0.000001)
    # Claude Code and ratchet both watch the limit, and either may be the first to stop it.
    assert "budget" in outcome["error"] or "spend limit" in outcome["error"]
    assert outcome["cost"] > 0


def test_codex_edits_in_its_sandbox_and_is_guarded(codex, repo, tree):
    prices = "{ input = 1000, cache_write = 0, cache_read = 0, output = 0 }"
    repo.write("ratchet.toml", f'{RULE}[usage.weights]\n"gpt" = {prices}\n')
    scenario = [patch("*** Add File: new.py", "+x = 1"), shell("echo forbidden"), "Added new.py"]
    outcome, run = work(codex, "codex", scenario)
    assert (outcome["text"], outcome["error"], outcome["tokens"]) == ("Added new.py", None, 180)
    assert outcome["model"] == run.lane()[0]["model"]
    assert outcome["cost"] == pytest.approx(0.03)
    assert (tree.path / "new.py").exists()
    assert "[ratchet guardrail:r]" in run.tool_results()[1]
    assert "trusted_hash" not in (codex.config / "config.toml").read_text()
    outcome, _ = work(codex, "codex", ["Seen"], model="gpt-scripted")
    assert outcome["cost"] == pytest.approx(0.01)


def test_codex_subagents_are_counted(codex, tree):
    # Whichever of the two asks first gets the wait, so the parent may need its second one.
    waits = [collaboration("wait_agent", timeout_ms=10000)] * 2
    spawning = collaboration("spawn_agent", task_name="helper", message="Look around.")
    outcome, run = work(codex, "codex", [shell("true"), spawning, *waits])
    assert len(list(codex.config.glob("sessions/*/*/*/rollout-*.jsonl"))) == 2
    assert outcome["tokens"] == 60 * len(run.requests)


def test_codex_read_only_and_failure(codex, tree):
    outcome, _ = work(codex, "codex", [patch("*** Add File: new", "+x"), "Seen"], read_only=True)
    assert outcome["text"] == "Seen"
    assert not (tree.path / "new").exists()
    outcome, _ = work(codex, "codex", [], api=Absent)
    assert "codex exited 1: " in outcome["error"]
    assert "404" in outcome["error"]


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_a_hung_host_is_counted_and_ended_with_its_command(agent, request, tree):
    tree.write("hang.sh", "for n in $(seq 300); do echo >> beats; sleep 0.1; done")
    call = shell("sh hang.sh", yield_time_ms=60000) if agent == "codex" else bash("sh hang.sh")
    host = request.getfixturevalue(agent.removesuffix("-code"))
    api = None if agent == "codex" else MeteredModel
    outcome, run = work(host, agent, [call], api=api, timeout=15, commands=["sh hang.sh"])
    billed = [each.get("usage", {"each": 60}) for each in run.requests]
    assert outcome["tokens"] == sum(sum(usage.values()) for usage in billed)
    assert outcome["cost"] > 0
    assert "timed out after 15 s" in outcome["error"]
    beats = (tree.path / "beats").read_text()
    time.sleep(0.5)
    assert (tree.path / "beats").read_text() == beats
