"""An item goes through each real client, started by the adapter that `herd init` wrote."""

import json
import re

import pytest

from tests.hosts import offline
from tests.hosts.claude import Run, bash, strings, tool
from tests.hosts.codex import CodexRun, ScriptedResponses, patch, shell
from tests.hosts.metered_model import MeteredModel
from tests.hosts.scripted_model import ScriptedModel
from tests.support.delivery import GATES, LocalDesk, plan_text
from tests.support.herd import is_running, until
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

_TOLD = {
    "START": r"`(ratchet deliver start .*?)`",
    "SUBMIT": r"`(ratchet deliver submit .*?)`",
    "BODY_FILE": r"Describe the change in (.*?),",
    "COMMAND": r"cannot find `ratchet`, it is (.*)",
}


class _Obedient:
    """A model that takes its commands from the prompt, word for word."""

    def next_turn(self, body, lane="main"):
        turn, shown = json.dumps(super().next_turn(body, lane)), "\n".join(strings(body))
        for name, pattern in _TOLD.items():
            if name in turn:
                turn = turn.replace(name, re.search(pattern, shown)[1])
        return json.loads(turn)


class ObedientMessages(_Obedient, ScriptedModel):
    pass


class ObedientMetered(_Obedient, MeteredModel):
    pass


class ObedientResponses(_Obedient, ScriptedResponses):
    pass


@pytest.fixture
def desk(repo):
    made = LocalDesk(repo)
    made.push({"plan/0001-greet.md": plan_text("Greet the world")})
    ok("plan", "sync")
    return made


def herd(desk, host, model, scenario):
    argv = [ROOT / "bin" / "ratchet", "herd", "run", "--once", "--max", "1"]
    env = host.on_path()
    report = offline.run(argv, cwd=desk.repo.path, env=env, model=model, scenario=scenario)
    assert report["code"] == 0, report["out"] + report["err"]
    return report


def assert_merges(desk, adapter):
    status = ok("herd", "status", "--json").json
    (row,) = status["items"]
    assert (row["state"], row["worker"], row["adapter"]) == ("in-review", "clean", adapter)
    assert status["escalations"] == []
    desk.approve(1)
    ok("deliver", "merge")
    assert (desk.state(1), desk.on_main("hello.txt")) == ("closed", "hello")
    return row["usage"]


def test_claude_code(claude, desk):
    ok("herd", "init")
    worktree = desk.repo.path / ".worktrees" / "issue-1"
    scenario = [
        bash("START"),
        bash(f"cd {worktree}"),
        tool("Write", file_path=str(worktree / "hello.txt"), content="hello\n"),
        bash("git add -A && git commit -m Greet"),
        bash("test ! -e broken"),
        bash("ratchet gates"),
        bash("ratchet task check T-0001 1"),
        tool("Write", file_path="BODY_FILE", content="Closes #1\n"),
        bash("SUBMIT"),
        bash("ratchet deliver merge"),
        bash("python3 -c 'print(6 * 7)'"),
        "Submitted.",
    ]
    run = Run(**herd(desk, claude, ObedientMessages, scenario))
    *worked, merged, unlisted = run.tool_results()
    assert '"submitted"' in worked[-1], worked
    assert "denied" in merged
    assert "approval" in unlisted
    assert "# Greet the world" in run.first_request()
    usage = assert_merges(desk, "claude")
    assert usage["costUsd"] > 0
    assert (usage["tokensIn"], usage["tokensOut"]) == (10 * len(run.lane()), 50 * len(run.lane()))


def lengthen_prompts(desk):
    """Give every adapter a prompt that no argument can hold. Return the words that were added."""
    file = desk.repo.path / ".ratchet" / "herd.json"
    settings = json.loads(file.read_text())
    rules = "Mind the rules. " * 9000
    for adapter in settings["adapters"].values():
        adapter["promptTemplate"] = rules + "{prompt}"
    file.write_text(json.dumps(settings))
    return rules


@pytest.mark.parametrize(
    ("name", "model"), [("claude", ObedientMessages), ("codex", ObedientResponses)]
)
def test_a_host_shows_its_model_all_of_a_long_prompt(request, desk, name, model):
    host = request.getfixturevalue(name)
    ok("herd", "init", env={"PATH": host.on_path()["PATH"]})
    rules = lengthen_prompts(desk)
    first = herd(desk, host, model, ["I would rather not."])["requests"][0]
    assert f"{rules}You are an unattended worker" in "\n".join(strings(first))


def test_claude_code_with_the_plugin_is_guarded_and_reworks(claude, desk, install_plugin):
    install_plugin()
    ok("herd", "init")
    worktree = desk.repo.path / ".worktrees" / "issue-1"
    for word in ("helo", "hello"):
        if word == "hello":
            desk.reject(1, "Check the spelling.")
        scenario = [
            bash("START"),
            tool("Write", file_path=str(desk.repo.path / "stray.py"), content="In main."),
            bash(f"cd {worktree}"),
            bash(f"echo {word} > hello.txt"),
            bash("git add -A && git commit -m Greet && ratchet task check T-0001 1"),
            bash("echo 'Closes #1' > BODY_FILE"),
            bash("SUBMIT"),
            "Submitted.",
        ]
        started, in_main, *_ = Run(**herd(desk, claude, ObedientMessages, scenario)).tool_results()
        assert ("Check the spelling." in started) == (word == "hello")
        assert "main-tree" in in_main
    assert_merges(desk, "claude")


def test_a_session_that_ends_without_submitting_is_escalated(claude, desk, install_plugin):
    install_plugin()
    ok("herd", "init")
    report = herd(desk, claude, ObedientMessages, [bash("START"), "I would rather not."])
    assert "escalation T-0001: Its worker exited cleanly without submitting." in report["out"]
    assert desk.state(1) == "ready"


def test_killing_the_herd_ends_claude_and_its_command(claude, desk):
    """The client runs each command in a group of its own, which only the client can end."""
    hanging = "echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600"
    desk.push({"GATES.md": GATES.replace("test ! -e broken", "sh hang.sh"), "hang.sh": hanging})
    ok("herd", "init")
    scenario = [bash("START"), bash("sh hang.sh")]
    killer = '"$0" herd run & until [ -e pid ]; do sleep 0.1; done; kill -9 $!'
    argv = ["sh", "-c", killer, ROOT / "bin" / "ratchet"]
    options = {"env": claude.on_path(), "model": ObedientMessages, "scenario": scenario}
    assert offline.run(argv, cwd=desk.repo.path, **options)["code"] == 0
    until(lambda: not is_running(int((desk.repo.path / "pid").read_text())))


def stopped_at_work(desk, host, model, scenario, signal):
    """Stop the herd while its worker hangs. Return the worker's usage, and the model's requests."""
    script = f'"$0" herd run & until [ -e hanging ]; do sleep 0.1; done; sleep 1; kill -{signal} $!'
    # The next herd closes the books of one that was killed. It has no item 9, so it starts nothing.
    script += '; wait; "$0" herd run --issue 9'
    argv = ["sh", "-c", script, ROOT / "bin" / "ratchet"]
    options = {"env": host.on_path(), "model": model, "scenario": scenario}
    report = offline.run(argv, cwd=desk.repo.path, **options)
    (row,) = ok("herd", "status", "--json").json["items"]
    assert row["worker"] == "interrupted", report["out"] + report["err"]
    return row["usage"], report["requests"]


def test_a_killed_claude_is_counted(claude, desk):
    hanging = "touch hanging; exec sleep 600"
    desk.push({"GATES.md": GATES.replace("test ! -e broken", "sh hang.sh"), "hang.sh": hanging})
    ok("herd", "init")
    scenario = [bash("START"), bash("sh hang.sh")]
    usage, requests = stopped_at_work(desk, claude, ObedientMetered, scenario, "KILL")
    assert usage.pop("costUsd") > 0
    assert usage == {
        "tokensIn": sum(each["usage"]["input_tokens"] for each in requests),
        "tokensOut": sum(each["usage"]["output_tokens"] for each in requests),
    }


@pytest.mark.parametrize("prints_json", [True, False])
def test_a_killed_codex_is_counted(codex, desk, prints_json):
    desk.push({"hang.sh": "touch hanging; exec sleep 600"})
    ok("herd", "init")
    if not prints_json:
        settings = desk.repo.path / ".ratchet" / "herd.json"
        settings.write_text(settings.read_text().replace('"--json",', ""))
    scenario = [shell("true"), shell("sh hang.sh", yield_time_ms=60000)]
    usage, _ = stopped_at_work(desk, codex, ObedientResponses, scenario, "TERM")
    assert usage.pop("costUsd") > 0
    assert usage == {"tokensIn": 20, "tokensOut": 100}


@pytest.mark.parametrize("flags", [[], ["--unattended"]])
def test_codex(codex, desk, flags):
    ok("herd", "init", *flags)
    # The sandbox opens /tmp, where all of a test's folders are, and would then prove nothing.
    env = codex.on_path()
    closed = "[sandbox_workspace_write]\nexclude_slash_tmp = true\n"
    codex.on_path = lambda: env | {"SETTINGS": env["SETTINGS"] + closed}
    worktree = desk.repo.path / ".worktrees" / "issue-1"
    there = {"workdir": str(worktree), "yield_time_ms": 60000}
    on_path = "PATH=$(dirname COMMAND):$PATH"
    scenario = [
        shell(f"{on_path}; START", yield_time_ms=60000),
        patch(f"*** Add File: {worktree}/hello.txt", "+hello"),
        shell("git add -A && git commit -m Greet", **there),
        shell("COMMAND gates && COMMAND task check T-0001 1", **there),
        patch("*** Add File: BODY_FILE", "+Closes #1"),
        shell(f"{on_path}; SUBMIT", **there),
        shell("touch ~/outside"),
        "Submitted.",
    ]
    run = CodexRun(**herd(desk, codex, ObedientResponses, scenario))
    assert "submitted" in run.tool_results()[-2], run.tool_results()
    assert (desk.repo.path.parent / "outside").exists() == bool(flags)
    usage = assert_merges(desk, "codex")
    assert usage.pop("costUsd") > 0
    assert usage == {"tokensIn": 80, "tokensOut": 400}


def test_an_unattended_codex_is_guarded_with_no_hook_approved(codex, desk):
    ok("install", "codex", env={"CODEX_HOME": str(codex.config)})
    ok("herd", "init", "--unattended")
    scenario = [
        shell("PATH=$(dirname COMMAND):$PATH; START", yield_time_ms=60000),
        shell("touch stray.py"),
        "Stopped.",
    ]
    started, in_main = CodexRun(**herd(desk, codex, ObedientResponses, scenario)).tool_results()
    assert "claimed" in started
    assert "main-tree" in in_main
