"""What is particular to Copilot CLI, OpenCode and Cursor, beyond the contract."""

import json
import re
import shutil
from pathlib import Path

import pytest

from ratchet import hosts
from ratchet.hook.dispatch import respond
from ratchet.hosts.host import Reply
from tests.hosts.test_contract import PlayedHost, checks_of
from tests.runtime.test_entries import git_for_windows, run_in_powershell  # noqa: F401
from tests.support import board
from tests.support.plugin import copy_plugin, write_script
from tests.support.repo import Repo
from tests.support.run import hook, ok, spawn

SECRET = {"tool_name": "Read", "tool_input": {"path": ".env"}}


def hooks_file(name):
    host = hosts.named(name)
    return Path(host.path(host.hooks_file))


def run_copilots_entry(event, env=None):
    (entry,) = json.loads(hooks_file("copilot").read_text())["hooks"][event]
    ran = spawn(["bash", "-c", entry["bash"]], env=env, stdin=json.dumps(SECRET))
    assert ran.code == 0  # Copilot would deny the call.
    return ran


def plugin_in_copilot(repo):
    env = {"COPILOT_PROJECT_DIR": repo.path, "CLAUDE_PLUGIN_DATA": "/data"}
    return hook("PreToolUse.Read", env=env, **SECRET).decision


def test_in_copilot_the_plugin_gives_way_only_to_an_install_that_works(repo, scratch):
    ok("install", "claude")  # Copilot does not read these entries.
    assert plugin_in_copilot(repo) == "deny"
    copy = copy_plugin(scratch / "copy")
    spawn([copy / "bin" / "ratchet", "install", "copilot"])
    assert (plugin_in_copilot(repo), run_copilots_entry("PreToolUse").decision) == ("", "deny")

    shutil.rmtree(copy)
    assert (plugin_in_copilot(repo), run_copilots_entry("PreToolUse").out) == ("deny", "")
    told = run_copilots_entry("SessionStart").json
    assert told["type"] == "progress"
    assert told["message"].endswith("ratchet install copilot")


def test_a_missing_python_denies_nothing_in_copilot(repo, scratch):
    copy = copy_plugin(scratch / "copy")
    spawn([copy / "bin" / "ratchet", "install", "copilot"])
    search = copy / "hooks" / "interpreter.sh"
    search.write_text(search.read_text() + "try_python() { return 1; }\n")
    env = {"COPILOT_PROJECT_DIR": repo.path, "RATCHET_HOME": scratch / "fresh"}
    assert "needs Python" in run_copilots_entry("PreToolUse", env).json["message"]


@pytest.mark.hosts
@pytest.mark.parametrize("passing", ["Standard", "Legacy"])
@pytest.mark.parametrize("name", ["copilot", "opencode"])
def test_the_entries_for_windows_guard_under_powershell(request, repo, monkeypatch, name, passing):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    ok("install", name)
    quoted = re.findall(r'"\$env:PATH.*PreToolUse.*"', hooks_file(name).read_text())
    host = PlayedHost(name)
    sent = json.loads(host.payload(**host.shell_call("cat .env")))
    env = request.getfixturevalue("git_for_windows")
    assert "env-files" in run_in_powershell(json.loads(quoted[0]), sent, env, passing).out


def test_copilots_notice_is_a_line_apart_from_its_answer():
    printed = hosts.named("copilot").output("SessionStart", Reply(context="Work.", notice="Look."))
    notice, answer = map(json.loads, printed.splitlines())
    assert notice == {"type": "progress", "message": "Look."}
    assert answer["additionalContext"] == "Work."


def test_doctor_sees_copilots_hooks_turned_off():
    ok("install", "copilot")
    hooks_file("copilot").parent.with_name("settings.json").write_text('{"disableAllHooks": true}')
    assert checks_of("copilot") == ["ok", "fail"]


@pytest.mark.parametrize("name", ["copilot", "opencode"])
def test_a_users_file_of_the_same_name_is_neither_replaced_nor_removed(name):
    write_script(hooks_file(name), "mine")
    assert "is not ratchet's" in board.refused("install", name)
    assert ok("install", name, "--remove").out == "nothing to remove\n"
    assert "mine" in hooks_file(name).read_text()


@pytest.mark.parametrize(("command", "is_refused"), [("grep a b", False), ("make", True)])
@pytest.mark.parametrize("name", ["copilot", "opencode"])
def test_a_turn_that_only_read_may_stop(repo, scratch, name, command, is_refused):
    host = PlayedHost(name)
    board.claimed("a")
    host.send("SessionStart")
    call = {"toolName": "bash", "arguments": {"command": command}}
    records = [
        {"type": "user.message", "data": {"content": "Go on."}},
        {"type": "tool.execution_start", "data": call},
        {"type": "user.message", "data": {"content": "Look.", "source": "agent-a"}},
    ]
    path = scratch / "events.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    told = host.send("Stop", transcript_path=str(path), calls=[host.shell_call(command)])
    assert bool(told) == is_refused


def test_a_shell_call_is_judged_in_the_folder_that_it_names(repo):
    repo.worktree("t1")
    for name, key in [("opencode", "workdir"), ("cursor", "working_directory")]:
        host = PlayedHost(name)
        assert "main-tree" in host.shell_refusal("touch a")
        assert host.judge(host.row.shell, {"command": "touch a", key: ".worktrees/t1"}) == ""


def test_in_cursor_a_file_is_judged_by_the_workspace_root_that_holds_it(repo, scratch, monkeypatch):
    other = Repo.create(scratch / "other", {"README.md": ""})
    monkeypatch.chdir(other.path)
    sent = PlayedHost("cursor").payload(
        workspace_roots=[str(other.path), str(repo.path)],
        tool_name="Delete",
        tool_input={"file_path": str(repo.path / "README.md")},
    )
    assert json.loads(respond("claude", "PreToolUse", sent.encode()))["permission"] == "deny"


def test_cursor_is_not_made_to_go_on_after_an_interruption(repo):
    host = PlayedHost("cursor")
    board.claimed("a")
    host.send("SessionStart")
    assert host.send("Stop", status="aborted") == ""
    assert "followup_message" in host.send("Stop", status="completed", loop_count=0)
