"""ConfigChange, launched as the host launches it."""

import json
from pathlib import Path

import pytest

from tests.support.run import hook, ok

pytestmark = pytest.mark.usefixtures("repo")

PLUGIN_ON = {"enabledPlugins": {"ratchet@ratchet": True}}
PLUGIN_OFF = {"enabledPlugins": {"ratchet@ratchet": False}}


def settings_file(scope):
    if scope == "user":
        return Path.home() / ".claude" / "settings.json"
    name = {"project": "settings.json", "local": "settings.local.json"}[scope]
    return Path.cwd() / ".claude" / name


def write(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


def is_kept_out(scope, settings, **options):
    path = settings_file(scope)
    write(path, settings)
    ran = hook("ConfigChange", source=f"{scope}_settings", file_path=str(path), **options)
    return bool(ran.out) and ran.json["decision"] == "block"


@pytest.fixture
def _plugin():
    write(settings_file("user"), PLUGIN_ON)
    listing = {"plugins": {"ratchet@ratchet": [{"scope": "user"}]}}
    write(Path.home() / ".claude" / "plugins" / "installed_plugins.json", listing)


@pytest.mark.usefixtures("_plugin")
@pytest.mark.parametrize(
    ("scope", "settings", "expected"),
    [
        ("local", {"disableAllHooks": True}, True),
        ("project", PLUGIN_OFF, True),
        ("user", {}, True),
        ("user", [], True),
        ("local", {"env": {"RATCHET_HOME": "/elsewhere"}}, True),
        ("local", {"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}, True),
        ("local", {"disableAllHooks": False, "env": {"DEBUG": "1"}}, False),
        ("local", {"enabledPlugins": {"other@market": False}}, False),
        ("project", {"permissions": {"allow": ["Bash(ls)"]}, "hooks": {}}, False),
        ("project", {"env": 1, "enabledPlugins": []}, False),
        ("user", PLUGIN_ON | {"model": "opus"}, False),
    ],
)
def test_only_a_change_that_switches_the_hooks_off_is_kept_out(state, scope, settings, expected):
    assert is_kept_out(scope, settings) == expected
    assert not (state / "logs" / "errors.log").exists()


@pytest.mark.usefixtures("_plugin")
@pytest.mark.parametrize(
    "refused", [{"disableAllHooks": True}, {"env": {"RATCHET_HOME": "/x"}}, PLUGIN_OFF]
)
def test_a_refused_change_does_not_come_in_with_a_harmless_one(refused):
    assert is_kept_out("local", refused)
    assert is_kept_out("project", {"model": "opus"})
    assert not is_kept_out("local", {})
    assert not is_kept_out("project", {"model": "opus"})


def test_a_variable_that_the_session_already_has_is_no_change(scratch):
    env = {"RATCHET_HOME": str(scratch / "state")}
    assert not is_kept_out("local", {"env": env, "model": "opus"}, env=env)


def test_the_installed_entries_stay_unless_the_plugin_takes_over():
    ok("install", "claude")
    installed = json.loads(settings_file("user").read_text())
    assert not is_kept_out("user", installed | PLUGIN_OFF)
    assert not is_kept_out("user", PLUGIN_ON)
    assert is_kept_out("user", {})
    installed["hooks"]["PreToolUse"][0]["matcher"] = "WebFetch"
    assert is_kept_out("user", installed)
    ok("install", "claude", "--remove")
    assert not is_kept_out("user", {})


def test_other_sources_pass():
    write(settings_file("local"), {"disableAllHooks": True})
    assert hook("ConfigChange", source="skills", file_path="SKILL.md").out == ""


@pytest.mark.parametrize("event", ["Stop", "UserPromptSubmit"])
def test_the_sessions_person_is_told_once_that_the_file_is_still_changed(event):
    assert is_kept_out("local", {"disableAllHooks": True}, session_id="a")
    assert hook(event, session_id="b").out == ""
    told = hook(event, session_id="a").json["systemMessage"]
    assert str(settings_file("local")) in told
    assert "still changed on disk" in told
    assert hook(event, session_id="a").out == ""
