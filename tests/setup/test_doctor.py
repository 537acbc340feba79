import json
import os
import shutil

import pytest

from tests.support import board, wired
from tests.support.plugin import copy_plugin, files_under, write_script
from tests.support.run import ROOT, hook, ok, ratchet, spawn


@pytest.fixture(autouse=True)
def only_system_programs(repo, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


def findings(status, **options):
    """The checks that ended so, each with its detail and its fix."""
    ran = ratchet("doctor", "--json", **options)
    checks = ran.json["checks"]
    is_well = all(found["status"] != "fail" for found in checks)
    assert (ran.code, ran.json["ok"]) == (int(not is_well), is_well)
    assert all(found["fix"] and found["detail"] for found in checks if found["status"] != "ok")
    return {f["check"]: f"{f['detail']} {f['fix']}" for f in checks if f["status"] == status}


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def test_a_sound_set_up_passes(scratch):
    for what in ("claude", "gemini", "link"):
        ok("install", what)
    board.new()
    path = {"PATH": f"{scratch}/home/.local/bin:{os.environ['PATH']}"}
    rows = [line.split() for line in ok("doctor", env=path).out.splitlines()]
    assert {row[0] for row in rows} == {"ok"}
    names = "interpreter launcher claude gemini config database errors path openspec"
    assert " ".join(row[1] for row in rows) == names


def test_what_is_not_set_up_yet_is_only_a_warning(scratch):
    assert findings("warn", cwd=scratch).keys() == {"hooks", "config", "path"}
    assert ok("doctor", cwd=scratch).out.count(" fix: ") == 3


def test_the_probe_ignores_the_users_rules_and_leaves_no_trace(repo, state, scratch):
    ok("install", "gemini")
    off = '[guardrails]\noff = ["env-files", "git-destructive"]'
    repo.write("ratchet.toml", off)
    state.mkdir(exist_ok=True)
    (state / "config.toml").write_text(off)
    assert {"launcher", "gemini"} <= findings("ok").keys()
    assert [path.name for path in state.iterdir() if path.name != "cache"] == ["config.toml"]
    assert files_under(scratch / "tmp") == {}


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
@pytest.mark.slow
def test_hooks_that_lead_to_a_deleted_copy(scratch, host):
    copy = copy_plugin(scratch / "copy")
    assert spawn([copy / "bin" / "ratchet", "install", host]).code == 0
    assert host in findings("ok")
    shutil.rmtree(copy)
    assert f"ratchet install {host}" in findings("fail")[host]
    ok("install", host)
    assert host in findings("ok")


def test_a_missing_hook_and_hooks_that_are_turned_off(repo):
    ok("install", "gemini")
    ok("install", "claude")
    path = wired.settings_file("gemini")
    settings = json.loads(path.read_text())
    write_json(path, settings | {"hooksConfig": {"enabled": False}})
    write_json(repo.path / ".claude" / "settings.local.json", {"disableAllHooks": True})
    failures = findings("fail")
    assert "hooksConfig" in failures["gemini"]
    assert "disableAllHooks" in failures["claude"]
    del settings["hooks"]["AfterAgent"]
    write_json(path, settings)
    assert "AfterAgent" in findings("fail")["gemini"]


def test_an_older_install_without_the_newer_hooks_passes():
    ok("install", "claude")
    path = wired.settings_file("claude")
    settings = json.loads(path.read_text())
    del settings["hooks"]["ConfigChange"]
    del settings["hooks"]["Notification"]
    write_json(path, settings)
    assert "claude" in findings("ok")


def test_an_unreadable_file_fails_its_own_check_only(scratch):
    write_json(wired.settings_file("gemini"), [])
    write_script(scratch / "home" / ".codex" / "config.toml", "[oops")
    assert findings("fail").keys() == {"codex", "gemini"}


def test_an_interpreter_that_is_not_there():
    assert "unset it" in findings("fail", env={"RATCHET_PYTHON": "/no/python"})["interpreter"]


def test_a_broken_config(repo):
    repo.write("ratchet.toml", "[oops")
    assert "ratchet.toml" in findings("fail")["config"]
    repo.write("ratchet.toml", "[guardrails]\nof = []")
    assert "guardrails.off" in findings("warn")["config"]


def test_a_damaged_database_is_reported_and_left_alone(state):
    board.new()
    path = state / "ratchet.db"
    path.write_bytes(damaged := path.read_bytes()[:-4096] + b"\xff" * 4096)
    assert str(path) in findings("fail")["database"]
    assert path.read_bytes() == damaged


def test_a_state_folder_that_cannot_be_made(state):
    state.write_text("")
    assert "RATCHET_HOME" in findings("fail")["database"]


def test_a_logged_hook_error_counts_for_a_week():
    hook("PreToolUse.Bash", tool_input=7)
    assert "in PreToolUse: ValueError" in findings("fail")["errors"]
    assert findings("fail", env={"RATCHET_NOW": "2999-01-01T00:00:00Z"}) == {}


def test_another_ratchet_earlier_on_path(scratch):
    other = write_script(scratch / "other" / "ratchet", "exit 1")
    ours = f"{ROOT / 'bin'}:{os.environ['PATH']}"
    assert str(other) in findings("fail", env={"PATH": f"{other.parent}:{ours}"})["path"]
    assert "path" in findings("ok", env={"PATH": f"{ours}:{other.parent}"})


def test_a_separate_openspec_plugin(scratch, repo):
    write_json(scratch / "home/.claude/settings.json", {"enabledPlugins": {"openspec@x": True}})
    assert "claude plugin disable openspec@x" in findings("fail")["openspec"]
    write_json(repo.path / ".claude/settings.json", {"enabledPlugins": {"openspec@x": False}})
    assert findings("fail") == {}


def test_where_codex_cannot_be_asked_its_config_is_read(scratch, state):
    ok("install", "codex")
    broken = write_script(scratch / "tools" / "codex", "exit 1")
    env = {"PATH": f"{broken.parent}:{os.environ['PATH']}"}
    assert "/hooks" in findings("fail", env=env)["approval"]
    assert "writable_roots" in findings("warn", env=env)["sandbox"]
    hooks = wired.settings_file("codex")
    hooks.with_name("config.toml").write_text(
        f'[hooks.state."{hooks}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n'
        f'[sandbox_workspace_write]\nwritable_roots = ["{state}"]\n'
    )
    assert findings("warn", env=env).keys() == {"approval", "path"}


def test_a_relative_state_folder_fails():
    assert "absolute path" in findings("fail", env={"RATCHET_HOME": "state"})["database"]
