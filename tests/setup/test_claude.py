import json
import os
import shutil
import stat

import pytest

from tests.support.plugin import copy_plugin, files_under
from tests.support.run import ROOT, hook, ok, payload, ratchet, spawn

OWN_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "ratchet task list"}]}
OWN = {"env": {"NAME": "Zoë \ud800"}, "hooks": {"PreToolUse": [OWN_HOOK], "PostCompact": []}}
SECRET = {"tool_input": {"command": "cat .env"}}


@pytest.fixture
def settings(scratch):
    path = scratch / "home" / ".claude" / "settings.json"
    path.parent.mkdir()
    path.write_text(json.dumps(OWN))
    return path


def hooks_in(settings):
    return json.loads(settings.read_text())["hooks"]


def call_wired_guard(settings, **env):
    entry = hooks_in(settings)["PreToolUse"][-1]["hooks"][0]
    sent = json.dumps(payload("PreToolUse.Bash", **SECRET))
    return spawn(["sh", "-c", entry["command"]], env=env, stdin=sent)


def test_it_wires_every_hook_of_the_plugin_beside_the_users_own(settings):
    ok("install", "claude")
    hooks = hooks_in(settings)
    assert hooks.keys() == {*hooks_in(ROOT / "hooks" / "hooks.json"), "PostCompact"}
    assert hooks["PreToolUse"][0] == OWN_HOOK
    assert json.loads(settings.read_text())["env"] == OWN["env"]
    assert settings.with_name("settings.json.ratchet-backup-1").read_text() == json.dumps(OWN)


def test_the_wired_hook_guards_with_the_installers_python(settings, repo, scratch, state):
    plugin = copy_plugin(scratch / "it's $(a) copy")
    assert spawn([plugin / "bin" / "ratchet", "install", "claude"]).code == 0
    shutil.rmtree(state)
    assert call_wired_guard(settings, RATCHET_PYTHON="").decision == "deny"
    command = settings.parent / "skills" / "ratchet" / "bin" / "ratchet"
    ran = spawn([command, "--version"], env={"RATCHET_PYTHON": ""})
    assert (ran.code, ran.err) == (0, "")
    assert [path.name for path in (state / "runtime").iterdir()] == ["interpreters"]


def test_it_honours_the_config_folder_variable(scratch):
    ok("install", "claude", env={"CLAUDE_CONFIG_DIR": str(scratch / "elsewhere")})
    assert "Stop" in hooks_in(scratch / "elsewhere" / "settings.json")
    assert list((scratch / "home").iterdir()) == []


def test_skills_and_commands_come_as_a_plugin_with_no_command_hooks(settings):
    ok("install", "claude")
    folder = settings.parent / "skills" / "ratchet"
    for name in (".claude-plugin/plugin.json", "commands/init.md", "skills/ratchet-tasks/SKILL.md"):
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()
    wiring = json.loads((folder / "hooks" / "hooks.json").read_text())
    assert list(wiring) == ["modules"]
    assert (folder / "hooks" / wiring["modules"][0]).is_file()


def test_repeating_it_changes_nothing(settings):
    ok("install", "claude")
    hooks = hooks_in(settings)
    hooks["Stop"].append(OWN_HOOK)
    settings.write_text(json.dumps({"hooks": hooks}))
    before = files_under(settings.parent)
    assert ok("install", "claude").out.startswith("already installed\n")
    assert files_under(settings.parent) == before


def test_it_replaces_what_an_older_install_left(settings):
    ok("install", "claude")
    current = settings.read_text()
    settings.write_text(current.replace(str(ROOT), "/moved"))
    stale = settings.parent / "skills" / "ratchet" / "commands" / "gone.md"
    stale.write_text("")
    ok("install", "claude")
    assert (settings.read_text(), stale.exists()) == (current, False)
    assert settings.with_name("settings.json.ratchet-backup-1").read_text() == json.dumps(OWN)


def test_remove_takes_out_only_ours(settings):
    ok("install", "claude")
    ok("install", "claude", "--remove")
    assert json.loads(settings.read_text()) == OWN
    assert not (settings.parent / "skills" / "ratchet").exists()
    assert ok("install", "claude", "--remove").out == "nothing to remove\n"


def test_remove_keeps_an_entry_that_the_user_put_in_our_group(settings):
    ok("install", "claude")
    hooks = hooks_in(settings)
    hooks["Stop"][0]["hooks"] += OWN_HOOK["hooks"]
    settings.write_text(json.dumps({"hooks": hooks}))
    ok("install", "claude", "--remove")
    assert hooks_in(settings)["Stop"] == [{"hooks": OWN_HOOK["hooks"]}]


@pytest.mark.parametrize("flags", [[], ["--remove"]])
def test_a_dry_run_only_tells(settings, scratch, flags):
    if flags:
        ok("install", "claude")
    before = files_under(scratch)
    lines = ok("install", "claude", "--dry-run", *flags).out.splitlines()
    assert [line.split()[0] for line in lines] == ["would"] * 3
    assert files_under(scratch) == before


def test_a_linked_private_file_stays_linked_and_private(settings, scratch):
    real = settings.rename(scratch / "dotfile.json")
    real.chmod(0o640)
    settings.symlink_to(real)
    ok("install", "claude")
    assert settings.is_symlink()
    assert "Stop" in hooks_in(real)
    backup = settings.with_name("settings.json.ratchet-backup-1")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (real, backup)] == [0o640, 0o600]


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf{}", "{}".encode("utf-16")])
def test_an_empty_or_marked_file_is_read(settings, content):
    settings.write_bytes(content)
    ok("install", "claude")
    assert "Stop" in hooks_in(settings)


@pytest.mark.parametrize("content", ['{"a": 1,}', "[]", '{"hooks": []}', '{"hooks": {"Stop": 1}}'])
def test_bad_settings_are_refused_untouched(settings, content):
    settings.write_text(content)
    before = files_under(settings.parent)
    ran = ratchet("install", "claude")
    assert (ran.code, ran.err.count("\n"), files_under(settings.parent)) == (1, 1, before)
    assert str(settings) in ran.err


@pytest.mark.skipif(os.geteuid() == 0, reason="no file is read-only for root")
def test_read_only_settings_are_refused_untouched(settings):
    settings.chmod(0o444)
    before = files_under(settings.parent)
    ran = ratchet("install", "claude")
    assert (ran.code, files_under(settings.parent)) == (1, before)
    assert "read-only" in ran.err


def test_someone_elses_skill_of_that_name_is_kept(settings):
    theirs = settings.parent / "skills" / "ratchet" / "SKILL.md"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    before = files_under(settings.parent)
    assert ratchet("install", "claude").code == 1
    ok("install", "claude", "--remove")
    assert files_under(settings.parent) == before


def test_the_plugin_does_not_wire_itself(settings):
    plugin = copy_plugin(settings.parent / "plugins" / "cache" / "ratchet" / "ratchet" / "abc")
    ran = spawn([plugin / "bin" / "ratchet", "install", "claude"])
    assert (ran.code, json.loads(settings.read_text())) == (1, OWN)
    assert "needs no wiring" in ran.err


def test_the_plugins_hook_stands_down_only_while_the_wired_one_works(settings, repo, scratch):
    def plugin_decides(data="/data/ratchet-ratchet"):
        return hook("PreToolUse.Bash", env={"CLAUDE_PLUGIN_DATA": data}, **SECRET).decision

    package = copy_plugin(scratch / "package")
    assert spawn([package / "bin" / "ratchet", "install", "claude"]).code == 0
    assert plugin_decides() == ""
    assert call_wired_guard(settings, CLAUDE_PLUGIN_DATA="/inherited").decision == "deny"
    assert plugin_decides("/data/ratchet-inline") == "deny"

    wired = settings.read_text()
    settings.write_text("{}")
    assert plugin_decides() == "deny"
    settings.write_text(wired)
    shutil.rmtree(package)
    assert plugin_decides() == "deny"
    assert call_wired_guard(settings).code == 0
