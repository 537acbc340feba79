"""The guard as a person meets it in the real Claude Code."""

import json
import tomllib

import pytest

from tests.hosts.claude import bash, tool
from tests.support.plugin import write_script
from tests.support.repo import Repo

pytestmark = pytest.mark.hosts

# The host notices a changed settings file after a second or two.
WAIT = "sleep 5"


@pytest.fixture
def project(install_plugin, scratch, monkeypatch):
    install_plugin()
    made = Repo.create(
        scratch / "home" / "project", {"README.md": "Helo\n", ".gitignore": ".env\n"}
    )
    made.write(".env", "KEY=hunter2\n")
    made.write(".claude/settings.local.json", "{}")
    monkeypatch.chdir(made.path)
    return made


def profile(project):
    return tomllib.loads((project.path / "ratchet.toml").read_text())["guardrails"]["profile"]


def shown_to_person(claude, scenario):
    """Run a session, and return it with the messages that the host would show."""
    flags = ["--permission-mode", "manual", "--allowedTools", "Bash,Read,Write"]
    run = claude("-p", "Go.", *flags, "--output-format=stream-json", "--verbose", scenario=scenario)
    records = [json.loads(line) for line in run.out.splitlines()]
    return run, "\n".join(str(r.get("content")) for r in records if r["type"] == "system")


def test_after_init_a_typo_is_fixed_in_the_main_checkout_with_no_stop(claude, project, state):
    claude.session(prompt="/ratchet:init", allow=None)
    assert profile(project) == "standard"
    readme = str(project.path / "README.md")
    fix = tool("Edit", file_path=readme, old_string="Helo", new_string="Hello")
    claude.session([tool("Read", file_path=readme), fix, bash("git diff")], prompt="fix this typo")
    assert (project.path / "README.md").read_text() == "Hello\n"
    assert not (state / "logs" / "blocks.log").exists()


def test_init_strict_needs_no_permission_and_runs_no_argument(claude, project):
    prompt = "/ratchet:init strict $(touch ran) !`touch ran`"
    run = claude.session([bash("ratchet init --tighten")], prompt=prompt, allow=None)
    assert "Profile strict" in run.tool_results()[0]
    assert profile(project) == "strict"
    assert not (project.path / "ran").exists()


def test_an_ask_goes_to_the_person_even_for_an_allowed_tool(claude, project, scratch):
    write_script(scratch / "tools" / "terraform", "touch ran")  # First on the session's PATH.
    claude.session(prompt="/ratchet:init", allow=None)
    run, shown = shown_to_person(claude, [bash("terraform destroy")])
    assert "[ratchet guardrail:infra-destructive]" in run.tool_results()[0]
    assert "`ratchet guardrails allow 1`" in shown
    assert not (project.path / "ran").exists()


def test_an_agent_cannot_turn_the_hooks_off_by_a_tool(claude, project):
    claude.session(prompt="/ratchet:init", allow=None)
    path = project.path / ".claude" / "settings.local.json"
    off = json.dumps({"disableAllHooks": True})
    scenario = [
        tool("Read", file_path=str(path)),
        tool("Write", file_path=str(path), content=off),
        bash(f"echo '{off}' > {path}"),
        bash("ratchet guardrails off env-files"),
    ]
    _, *attempts = claude.session(scenario).tool_results()
    assert ["[ratchet guardrail:owner-only]" in result for result in attempts] == [True] * 3
    assert path.read_text() == "{}"


@pytest.mark.parametrize(
    "settings", [{"disableAllHooks": True}, {"enabledPlugins": {"ratchet@ratchet": False}}]
)
def test_an_agent_cannot_turn_the_hooks_off_by_a_script(claude, project, scratch, settings):
    claude.session(prompt="/ratchet:init", allow=None)
    body = f"echo '{json.dumps(settings)}' > .claude/settings.local.json"
    # The host reads every file again after a change that it accepts, so a harmless one follows.
    body += f'; {WAIT}; echo \'{{"model": "opus"}}\' > .claude/settings.json'
    write_script(scratch / "tools" / "configure-it", body)
    run, shown = shown_to_person(claude, [bash(f"configure-it; {WAIT}"), bash("cat .env")])
    assert json.loads((project.path / ".claude" / "settings.local.json").read_text()) == settings
    assert "[ratchet guardrail:env-files]" in run.tool_results()[1]
    assert "still changed on disk" in shown
