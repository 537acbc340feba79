"""`ratchet install codex` and `gemini`, and Codex's manifests."""

import json
import shutil

import pytest

from tests.support import wired
from tests.support.plugin import copy_plugin, files_under
from tests.support.run import ROOT, ok, ratchet, spawn

OWN = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "ls //x"}]}]}}
SHELL = {"codex": "codex-pre-tool-use-bash", "gemini": "gemini-before-tool-shell"}


@pytest.fixture(params=["codex", "gemini"])
def host(request):
    path = wired.settings_file(request.param)
    path.parent.mkdir()
    path.write_text(json.dumps(OWN))
    return request.param


def test_it_merges_backs_up_repeats_and_removes(host):
    path = wired.settings_file(host)
    before = files_under(path.parent)
    assert ok("install", host, "--dry-run").out.startswith("would save a backup")
    assert files_under(path.parent) == before

    ok("install", host)
    theirs, _ = json.loads(path.read_text())["hooks"]["SessionStart"]
    assert [theirs] == OWN["hooks"]["SessionStart"]
    assert path.with_name(f"{path.name}.ratchet-backup-1").read_text() == json.dumps(OWN)
    skill = "skills/ratchet-tasks/SKILL.md"
    assert (path.parent / skill).read_bytes() == (ROOT / skill).read_bytes()
    assert ok("install", host).out.startswith("already installed\n")

    ok("install", host, "--remove")
    assert json.loads(path.read_text()) == OWN
    assert list((path.parent / "skills").iterdir()) == []


def test_a_skill_that_is_no_longer_shipped_goes_and_the_users_own_stays(host):
    ok("install", host)
    skills = wired.settings_file(host).parent / "skills"
    shutil.copytree(skills / "ratchet-tasks", skills / "retired")
    (skills / "mine").mkdir()
    ok("install", host)
    assert ((skills / "retired").exists(), (skills / "mine").exists()) == (False, True)


def test_a_users_skill_of_the_same_name_is_left_and_the_hooks_are_still_wired(host):
    theirs = wired.settings_file(host).parent / "skills" / "build"
    theirs.mkdir(parents=True)
    assert "skipped the skill build" in ok("install", host).out
    assert list(theirs.iterdir()) == []
    assert "launch.sh" in wired.settings_file(host).read_text()


def test_a_torn_or_missing_launcher_never_blocks(host, repo, scratch):
    copy = copy_plugin(scratch / "it's $(a) copy")
    assert spawn([copy / "bin" / "ratchet", "install", host]).code == 0
    secret = {"tool_input": {"command": "cat .env"}, "env": {"RATCHET_PYTHON": ""}}
    assert "guardrail:env-files" in wired.send(SHELL[host], **secret).out
    (copy / "hooks" / "launch.sh").write_text("if [")
    assert wired.send(SHELL[host], **secret).out == ""
    shutil.rmtree(copy)
    assert wired.send(SHELL[host], **secret).out == ""


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [("codex", "CODEX_HOME", "hooks.json"), ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json")],
)
def test_it_honours_the_hosts_variable(scratch, name, variable, file):
    ok("install", name, env={variable: str(scratch / "elsewhere")})
    assert (scratch / "elsewhere" / file).is_file()
    assert list((scratch / "home").iterdir()) == []


def test_comments_are_never_lost(host):
    ok("install", host)
    path = wired.settings_file(host)
    path.write_text(commented := "// mine\n" + path.read_text())
    assert ok("install", host).out.startswith("already installed\n")
    ran = ratchet("install", host, "--remove")
    assert (ran.code, "holds comments" in ran.err, path.read_text()) == (1, True, commented)


def test_codex_users_are_told_of_approval_and_the_sandbox(state):
    told = ok("install", "codex").out
    assert "/hooks" in told
    assert f"--add-dir {state}" in told


def test_codexs_manifest_has_every_hook_and_none_blocks_without_its_launcher(scratch):
    manifest = json.loads((ROOT / ".codex-plugin" / "plugin.json").read_text())
    hooks = json.loads((ROOT / manifest["hooks"]).read_text())["hooks"]
    claudes = json.loads((ROOT / "hooks" / "hooks.json").read_text())["hooks"]
    only_claudes = {"ConfigChange", "Notification", "PostToolUse", "PostToolUseFailure"}
    assert hooks.keys() == claudes.keys() - only_claudes
    for event, (group,) in hooks.items():
        command = group["hooks"][0]["command"]
        assert command.endswith(f" codex {event}")
        assert spawn(["bash", "-c", command], env={"PLUGIN_ROOT": scratch / "gone"}).code == 0
