import json
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from ratchet import errorlog, runtime, store
from ratchet.hook.dispatch import respond
from ratchet.runtime import build
from tests.support.board import at, claimed, fire, held, session, sql, start, task
from tests.support.repo import Repo
from tests.support.run import ROOT, hook, ok, payload, spawn

pytestmark = pytest.mark.usefixtures("repo")

LATER_HOOKS = ["UserPromptSubmit", "Stop", "SubagentStart", "SubagentStop", "PreCompact.auto"]
HOST = {"CLAUDE_PID": os.getpid()}


def session_ids():
    return sorted(each["id"] for each in ok("session", "list", "--json").json)


def sourced(env_file, env=None):
    """The variables of ours that the agent's shell has."""
    lines = spawn(["sh", "-c", '. "$0"; env', env_file], env=env).out.splitlines()
    return dict(line.split("=", 1) for line in lines if line.startswith("RATCHET_"))


def test_a_session_is_registered_with_its_facts(repo):
    folder = repo.worktree("work").write("src/a.py", "").parent
    start("a", cwd=folder, env=at(0) | HOST, transcript_path="/t.jsonl")
    assert session("a", env=at(1)) == {
        "id": "a",
        "state": "live",
        "repo": str(repo.path),
        "folder": str(folder),
        "worktree": str(folder.parent),
        "branch": "work",
        "tasks": [],
        "host": "claude",
        "pid": os.getpid(),
        "mode": "interactive",
        "launcher": "user",
        "transcript": "/t.jsonl",
        "started_at": "2026-01-31T09:00:00.000Z",
        "last_signal": "2026-01-31T09:00:00.000Z",
        "ended_at": None,
    }
    fire("Stop", "a")
    assert [session("a")[fact] for fact in ("branch", "worktree")] == ["main", None]


@pytest.mark.parametrize("name", [*LATER_HOOKS, "SessionEnd.other"])
def test_any_hook_registers_an_unknown_session(name):
    assert fire(name, "a").out == ""
    assert session("a")["state"] == ("ended" if name == "SessionEnd.other" else "live")


def test_the_prompt_hook_can_be_the_first_use():
    hook("SessionEnd.other", session_id="b")
    assert not store.exists()
    hook("UserPromptSubmit", session_id="a")
    assert store.exists()
    assert session_ids() == ["a"]


@pytest.mark.parametrize("odd", [None, 7, [], "a\0\udcff"])
def test_odd_fields_do_no_harm(odd):
    fields = ("transcript_path", "source", "prompt", "agent_id", "agent_type", "background_tasks")
    claimed("a")
    for name in ["SessionStart.startup", *LATER_HOOKS]:
        fire(name, "a", env={"CLAUDE_PID": "9" * 30}, **dict.fromkeys(fields, odd))
    assert (session("a")["state"], errorlog.entries()) == ("live", [])


@pytest.mark.parametrize("session_id", [None, "", "terminal", "../x", "a\nb"])
def test_no_session_is_invented(session_id):
    start(session_id)
    assert session_ids() == []


def test_the_id_is_exported_quoted_and_after_other_hooks_lines(scratch):
    env_file, odd = scratch / "env", "it's $(touch made) `x`"
    env_file.write_text("export RATCHET_OTHER=1")
    start(odd, env={"CLAUDE_ENV_FILE": env_file})
    assert sourced(env_file).items() >= {"RATCHET_SESSION_ID": odd, "RATCHET_OTHER": "1"}.items()
    assert not os.path.exists("made")


def test_a_launcher_describes_its_session_and_no_host_started_inside_it(scratch):
    launcher = {
        "RATCHET_SESSION_ID": "job-7",
        "RATCHET_SESSION_MODE": "headless",
        "RATCHET_LAUNCHED_BY": "platform",
    }
    start("outer", env=launcher | {"CLAUDE_ENV_FILE": scratch / "env"})
    shell = sourced(scratch / "env", launcher)
    claimed(shell["RATCHET_SESSION_ID"])
    start("inner", env=shell | {"CLAUDE_ENV_FILE": scratch / "inner"})
    assert sourced(scratch / "inner", shell)["RATCHET_SESSION_ID"] == "inner"
    fire("SessionEnd.other", "inner", env=shell)
    assert held() == ("in_progress", "job-7")
    assert {name: (session(name)["mode"], session(name)["launcher"]) for name in session_ids()} == {
        "job-7": ("headless", "platform"),
        "inner": ("interactive", "user"),
    }


@pytest.mark.parametrize("outer_id", ["outer", "job-7"])
def test_an_outer_id_is_ignored_even_if_it_was_never_exported(outer_id):
    inherited = {"RATCHET_SESSION_ID": outer_id}
    start("outer", env=inherited | HOST)
    start("inner", env=inherited | {"CLAUDE_PID": os.getppid()})
    assert session_ids() == ["inner", outer_id]


def test_the_prompt_line():
    claimed("a", "-c", "one")
    assert fire("UserPromptSubmit", "b").out == ""
    assert fire("UserPromptSubmit", "a").context == "[ratchet] T-0001 in_progress (0/1)"
    claimed("a")
    ok("task", "handoff", 2, "Half\nway")
    assert fire("UserPromptSubmit", "a").context == (
        '[ratchet] T-0002 in_progress · last handoff: "Half way" · also held: T-0001'
    )


def test_ending_frees_work_in_progress_in_every_repo(scratch):
    other = Repo.create(scratch / "other").path
    claimed("a")
    claimed("a", cwd=other)
    ok("task", "status", claimed("a"), "review")
    fire("SessionEnd.other", "a")
    assert [held(1), held(2, cwd=other), held(3)] == [("ready", None)] * 2 + [("review", "a")]


def test_a_start_frees_only_its_own_repos_work(scratch):
    other = Repo.create(scratch / "other").path
    claimed("a", env=at(0))
    claimed("a", env=at(0), cwd=other)
    start("b", env=at(61))
    assert [held(1), held(2, cwd=other)] == [("ready", None), ("in_progress", "a")]


@pytest.mark.parametrize("comeback", ["SessionStart.resume", "UserPromptSubmit"])
def test_a_session_that_comes_back_takes_back_what_nobody_touched(comeback):
    for _ in range(4):
        claimed("a")
    ok("task", "status", 4, "ready", "--session", "a")
    fire("SessionEnd.other", "a")
    ok("task", "claim", 2, "--session", "b")
    ok("task", "claim", 3, "--session", "b")
    ok("task", "status", 3, "ready")
    assert "T-0001" in fire(comeback, "a").context
    assert [held(n)[1] for n in (1, 2, 3, 4)] == ["a", "b", None, None]
    assert (held(1)[0], session("a")["state"]) == ("in_progress", "live")


def test_clear_carries_work_over_within_one_host_process():
    start("a", env=HOST)
    claimed("a")
    ok("task", "status", claimed("a"), "blocked")
    fire("SessionEnd.clear", "a", env=HOST)
    fire("SessionStart.clear", "stranger", env={"CLAUDE_PID": os.getppid()})
    fire("SessionStart.clear", "unknown")
    assert held(1) == ("ready", None)
    assert "Your tasks" in fire("SessionStart.clear", "b", env=HOST).context
    assert [held(1), held(2)] == [("in_progress", "b"), ("blocked", "b")]


def test_a_subagent_belongs_to_the_task_held_when_it_started():
    claimed("a")
    assert "T-0001" in fire("SubagentStart", "a", agent_id="x").context
    claimed("a")
    assert fire("SubagentStop", "a", agent_id="x").out == ""
    fire("SubagentStop.compaction", "a")
    assert [(e["kind"], e["agent"], e["data"]["role"]) for e in task(1)["events"][-2:]] == [
        ("subagent.started", "x", "ratchet:reader"),
        ("subagent.stopped", "x", "ratchet:reader"),
    ]
    assert sql("SELECT id, task FROM subagents") == [("x", 1)]


def test_session_end_gives_up_on_a_lock_and_the_next_start_frees_the_work():
    claimed("a", env=at(0))
    with closing(sqlite3.connect(store.path(), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert hook("SessionEnd.other", session_id="a").out == ""
    assert errorlog.entries() == []
    start("b", env=at(1))
    assert held() == ("ready", None)


def test_before_the_runtime_is_built_only_session_start_speaks(scratch, monkeypatch):
    monkeypatch.setattr(runtime, "activate", lambda: False)
    monkeypatch.setattr(build, "build_for_hook", lambda wait: "Set-up goes on.")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(scratch / "env"))
    answers = [
        respond("claude", name.partition(".")[0], b'{"session_id": "a"}')
        for name in ["SessionStart", *LATER_HOOKS, "SessionEnd"]
    ]
    assert answers == ['{"systemMessage": "[ratchet] Set-up goes on."}\n'] + [""] * 6
    assert sourced(scratch / "env")["RATCHET_SESSION_ID"] == "a"
    assert (store.exists(), errorlog.entries()) == (False, [])


@pytest.mark.parametrize("name", ["SessionStart.startup", "UserPromptSubmit", "Stop"])
def test_the_hooks_import_nothing_heavy(name):
    # SQLite's own module brings functools and collections with it.
    program = """
import sys, os, time, gc, marshal, _imp, _json, _sqlite3
before = set(sys.modules)
sys.path.append(sys.argv[1])
from ratchet.hook.dispatch import respond
assert respond("claude", sys.argv[2], sys.stdin.buffer.read())
print(*(name for name in set(sys.modules) - before if not name.startswith("ratchet")))
"""
    claimed("a")
    packages = os.path.dirname(os.path.dirname(pytest.__file__))
    program = f"import sys; sys.path.append({packages!r})\n{program}"
    command = [sys.executable, "-IS", "-c", program, ROOT, name.partition(".")[0]]
    for _ in range(2):  # The first run parses the config and caches it.
        fire("UserPromptSubmit", "a")
        ran = spawn(command, stdin=json.dumps(payload(name, session_id="a")), env=HOST)
    assert (ran.code, ran.out.split(), ran.err) == (0, [], "")
