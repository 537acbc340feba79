"""The real Copilot CLI and the real OpenCode, each through a session's work."""

import json
import shlex

import pytest

from tests.hosts.claude import tool
from tests.hosts.test_contract import ASKING_RULE
from tests.hosts.test_undo import CLEAN, CONFIG, assert_undo_recovers, shop  # noqa: F401
from tests.support import board
from tests.support.plugin import copy_plugin, write_script
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

RATCHET = shlex.quote(str(ROOT / "bin" / "ratchet"))


def bash(command):
    return tool("bash", command=command, description="Run")


def events(kind):
    return board.sql("SELECT session, agent FROM events WHERE kind = ?", kind)


@pytest.mark.parametrize("setup", ["copilot", "copilot plugin", "copilot both", "opencode"])
def test_a_session_is_briefed_guarded_registered_and_undone(request, setup, scratch, state):
    name, _, kind = setup.partition(" ")
    client = request.getfixturevalue(name)
    repo = request.getfixturevalue("shop")
    if kind != "plugin":
        ok("install", name)
    if kind:
        client.flags += ["--plugin-dir", copy_plugin(scratch / "plugin")]
    repo.write("ratchet.toml", CONFIG + ASKING_RULE)
    board.new("Port the parser", "--ready")
    write_script(repo.path / "approve", f"{RATCHET} task review 1 approve --as-owner")
    # This stands for the owner, who writes to the agent while it works.
    post = "import sys; from ratchet import mailbox; mailbox.post(sys.argv[1], 'Use tinybench.')"
    session_id = "${RATCHET_SESSION_ID:-$COPILOT_AGENT_SESSION_ID}"
    write_script(repo.path / "post", f'cd "{ROOT}"; "$RATCHET_PYTHON" -c "{post}" {session_id}')
    read = {
        "copilot": tool("view", path=str(repo.path / ".env")),
        "opencode": tool("read", filePath=str(repo.path / ".env")),
    }
    role = {
        "copilot": {"agent_type": "general-purpose", "name": "helper"},
        "opencode": {"subagent_type": "general"},
    }
    main = [
        bash("cat .env"),
        read[name],
        bash("curl --version"),
        bash(f"{RATCHET} task claim 1"),
        bash("./approve"),
        bash("./post"),
        {"tool": "task", "input": {"description": "Help", "prompt": "lane-a", **role[name]}},
        bash(CLEAN),
        "Done.",
    ]
    helper = [bash("cat .env"), bash(f"{RATCHET} task note 1 'From the helper'"), "Noted."]
    run = client.session({"main": main, "lane-a": helper}, cwd=repo.path)

    assert json.dumps(run.bodies()[0]).count("Port the parser") == 1
    shell, file, asked, _, approval, *_ = run.tool_results()
    assert "[ratchet guardrail:env-files]" in shell
    assert "[ratchet guardrail:env-files]" in file
    assert "[ratchet guardrail:r]" in asked
    assert "Only the owner" in approval
    assert "hunter2" not in json.dumps(run.requests)
    assert json.dumps(run.bodies()[-1]).count("Use tinybench.") == 1
    assert len(ok("guardrails", "log", "--json").json) == 4

    # Copilot can run the first prompt's hook before the start's, which also registers it.
    starts = "SELECT session FROM events WHERE json_extract(data, '$.source') = 'startup'"
    ((session,),) = board.sql(starts)
    found = board.session(session)
    assert (found["host"], found["mode"], found["state"]) == (name, "headless", "ended")
    assert events("task.claimed") == events("session.prompt") == [(session, None)]
    ((parent, agent),) = events("subagent.started")
    assert (parent, bool(agent)) == (session, True)
    assert events("note") == events("subagent.stopped") == [(session, agent)]
    assert "T-0001" in json.dumps(run.bodies("lane-a")[0])
    assert "[ratchet guardrail:env-files]" in run.tool_results("lane-a")[0]
    assert_undo_recovers(repo, state)


def stop_scenario(marker):
    handoff = f"{RATCHET} task handoff 1 'Half done' && touch {marker}"
    return [bash(f"{RATCHET} task claim 1"), "Done.", bash(handoff), "Handed off."]


def assert_stop_was_refused_once(run):
    assert json.dumps(run.bodies()[-1]).count("[ratchet] You hold T-0001 and") == 1
    assert len(events("session.stop_refused")) == 1
    assert "Half done" in ok("task", "show", 1).out


def test_copilot_is_asked_for_a_handoff(copilot, repo, scratch):
    ok("install", "copilot")
    board.new("Port the parser", "--ready")
    copilot.env["RATCHET_SESSION_MODE"] = "interactive"
    run = copilot.session(stop_scenario(scratch / "tmp" / "done"), cwd=repo.path)
    assert_stop_was_refused_once(run)


def test_opencode_is_asked_for_a_handoff(opencode, repo):
    ok("install", "opencode")
    board.new("Port the parser", "--ready")
    repo.write("ratchet.toml", CONFIG)
    run = opencode.served_session(stop_scenario("done"), cwd=repo.path, until="done")
    assert_stop_was_refused_once(run)
    assert "T-0001 in_progress" in json.dumps(run.bodies()[-1])  # The reminder at a prompt.
