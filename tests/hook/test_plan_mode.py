"""The hook that follows an approved plan."""

import json
import shlex
import sqlite3
from contextlib import closing

from ratchet import store
from ratchet.hook import dispatch, plan_mode
from ratchet.setup import claude
from tests.support.board import claimed, task
from tests.support.run import ok, payload, ratchet

PLAN = "# Port `the` parser's $(lexer)\n\n1. Run the tests"


def approve(**response):
    sent = payload("PostToolUse.Bash", session_id="a", tool_response={"plan": PLAN} | response)
    answer = dispatch.respond("claude", "PlanApproved", json.dumps(sent).encode())
    if not answer:
        return ""
    output = json.loads(answer)["hookSpecificOutput"]
    assert output["hookEventName"] == "PostToolUse"
    assert "\n" not in output["additionalContext"]
    return output["additionalContext"]


def test_the_plan_goes_to_the_task_in_progress_unless_it_is_a_subagents(repo):
    ok("task", "status", claimed("a"), "blocked", "--why", "No key", "--session", "a")
    claimed("a")
    assert approve(isAgent=True) == approve(plan=None) == ""
    assert "kept on T-0002" in approve()
    assert "plan" not in task(1)
    assert task(2)["plan"]["text"] == PLAN


def test_with_no_task_the_advised_command_keeps_the_plan(repo):
    ok("db", "migrate")
    ok(*shlex.split(approve().split("`")[1])[1:], "--session", "a")
    made = task()
    assert (made["title"], made["session"]) == ("Port the parsers lexer", "a")
    assert made["plan"]["text"] == PLAN


def test_with_two_tasks_the_agent_chooses(repo):
    claimed("a")
    claimed("a")
    assert "`ratchet task plan ID`" in approve()
    ok("task", "plan", 2, "--session", "a")
    assert ["plan" in task(n) for n in (1, 2)] == [False, True]


def test_a_busy_board_loses_no_plan(repo, monkeypatch):
    claimed("a")
    monkeypatch.setattr(plan_mode, "_LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(store.path(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "could not take" in approve()
    ok("task", "plan", 1, "--session", "a")
    assert task()["plan"]["text"] == PLAN


def test_doctor_names_an_install_that_lacks_the_hook(repo, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    ok("install", "claude")
    assert "approved plan" not in ratchet("doctor").out
    settings = json.loads(claude.settings_file().read_text())
    assert settings["hooks"]["PostToolUse"].pop()["matcher"] == "ExitPlanMode"
    claude.settings_file().write_text(json.dumps(settings))
    assert "approved plan" in ratchet("doctor").out
