"""The plugin, installed and run by the real Claude Code."""

import json

import pytest

from ratchet import __version__
from tests.hosts.claude import bash, tool
from tests.support.repo import Repo
from tests.support.run import ROOT, ok, spawn

pytestmark = pytest.mark.hosts

HANDOFF = "Next: port the escapes. The lexer is done."


@pytest.fixture
def fresh(scratch):
    """A repo that has not opted in."""
    return Repo.create(scratch / "home" / "fresh", {"README.md": "# fresh\n"})


def test_the_manifests_are_valid(claude, source):
    for path in (source.path, source.path / ".claude-plugin" / "plugin.json"):
        assert "Validation passed" in claude("plugin", "validate", path).out


def test_work_passes_from_one_session_to_the_next(claude, install_plugin, repo, state):
    ok("task", "new", "Port the parser", "-c", "lexer", "-c", "escapes", "--ready")
    install_plugin(build_runtime=True)

    first = claude.session(
        [
            bash("touch ran && echo KEY=1 > .env"),
            bash("ratchet task claim T-0001"),
            bash("ratchet task check T-0001 1"),
            bash(f"ratchet task handoff T-0001 '{HANDOFF}'"),
            bash("ratchet task show T-0001 --json"),
            "Handed off.",
        ]
    )
    assert "Port the parser" in first.first_request()
    denied, _, checked, handed_off, shown = first.tool_results()
    assert "[ratchet guardrail:env-files]" in denied
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert "T-0001 [x] 1. lexer  (1/2)" in checked
    assert "T-0001 handoff recorded" in handed_off
    held = json.loads(shown)
    (session,) = ok("session", "list", "--json").json
    assert (held["status"], held["session"]) == ("in_progress", session["id"])

    assert session["state"] == "ended"
    assert [task["id"] for task in ok("task", "list", "--ready", "--json").json] == ["T-0001"]
    assert HANDOFF in claude.session().first_request()
    assert list((state / "runtime").glob("*/sqlalchemy"))
    assert not (state / "logs" / "errors.log").exists()


def test_the_powershell_tool_runs_ratchet_as_the_session(claude, install_plugin, repo):
    linters = ROOT / ".hosts" / "linters" / "bin"
    if not (linters / "pwsh").exists():
        pytest.skip("PowerShell is not installed")
    ok("task", "new", "Port the parser", "--ready")
    install_plugin()
    claude.env["PATH"] += f":{linters}"
    claude.env |= {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    # On Windows, `ratchet` alone would mean this script.
    commands = [
        "ratchet.ps1 task claim T-0001",
        "ratchet.ps1 task review T-0001 approve --as-owner",
        "(ratchet.ps1 task show T-0001 --json | ConvertFrom-Json).session",
    ]
    scenario = [*(tool("PowerShell", command=command) for command in commands), "Done."]
    claimed, denied, holder = claude.session(scenario, allow="PowerShell").tool_results()
    assert "in_progress" in claimed
    assert "[ratchet guardrail:" in denied
    (session,) = ok("session", "list", "--json").json
    assert holder.strip() == session["id"]


def test_a_subagent_is_guarded_and_told_of_the_task(claude, install_plugin, repo):
    ok("task", "new", "Port the parser", "--ready")
    install_plugin()
    delegate = tool("Agent", description="Look", prompt="lane-a", run_in_background=False)
    run = claude.session(
        {
            "main": [bash("ratchet task claim T-0001"), delegate],
            "lane-a": [tool("Write", file_path=str(repo.path / "new.py"), content="")],
        }
    )
    assert "T-0001" in run.first_request("lane-a")
    assert "[ratchet guardrail:main-tree]" in run.tool_results("lane-a")[0]
    assert not (repo.path / "new.py").exists()


def test_the_init_command_turns_the_guard_on(claude, install_plugin, fresh, state):
    install_plugin()
    claude.session([bash("touch .env.before")], cwd=fresh.path)
    assert (fresh.path / ".env.before").exists()
    assert not state.exists()

    fresh.write("AGENTS.md", "Tabs, never spaces.\n")
    scenario = [tool("Read", file_path=str(fresh.path / ".env.before"))]
    run = claude.session(scenario, prompt="/ratchet:init", cwd=fresh.path, allow=None)
    assert f"wrote {fresh.path}/ratchet.toml" in run.first_request()
    assert "[ratchet guardrail:env-files]" in run.tool_results()[0]
    assert "Tabs, never spaces." in claude.session(cwd=fresh.path).first_request()


def test_the_plugin_adds_little_to_the_first_request(claude, install_plugin, fresh):
    bare = claude.session(cwd=fresh.path).first_request()
    install_plugin()
    with_plugin = claude.session(cwd=fresh.path).first_request()
    assert "ratchet:ratchet-tasks" in with_plugin
    assert "ratchet:init" not in with_plugin
    assert 0 < len(with_plugin) - len(bare) < 6000


def test_a_missing_launcher_or_a_corrupt_database_breaks_no_session(
    claude, install_plugin, repo, state
):
    install_plugin()
    state.mkdir()
    (state / "ratchet.db").write_text("not a database" * 100)
    allowed, denied = claude.session([bash("echo ran"), bash("touch .env")]).tool_results()
    assert allowed == "ran"
    assert "[ratchet guardrail:" in denied

    (launcher,) = claude.config.glob("plugins/cache/**/launch.sh")
    launcher.unlink()
    assert claude.session([bash("echo ran")]).tool_results() == ["ran"]


def test_the_doctor_finds_the_plugin_and_tries_its_launcher(claude, install_plugin, repo):
    install_plugin()
    (report,) = claude.session([bash("ratchet doctor")]).tool_results()
    statuses = {line.split()[1]: line.split()[0] for line in report.splitlines()}
    assert (statuses["claude"], set(statuses.values())) == ("ok", {"ok"}), report


def test_the_link_survives_an_update(claude, install_plugin, source, scratch, fresh):
    install_plugin()
    claude.session([bash("ratchet install link")], cwd=fresh.path)
    link = scratch / "home" / ".local" / "bin" / "ratchet"
    assert spawn([link, "--version"]).out == f"ratchet {__version__}\n"

    source.commit({"ratchet/__init__.py": '__version__ = "99"\n'})
    claude("plugin", "marketplace", "update", "ratchet")
    claude("plugin", "update", "ratchet@ratchet")
    assert spawn([link, "--version"]).out == "ratchet 99\n"


def test_with_the_package_wired_too_each_hook_answers_once(claude, install_plugin, repo):
    ok("install", "claude", env={"CLAUDE_CONFIG_DIR": str(claude.config)})
    install_plugin()
    outputs = claude.hook_outputs("SessionStart")
    assert sorted(map(bool, outputs)) == [False, True]
    run = claude.session([bash("touch .env")])
    assert run.first_request().count("ratchet:ratchet-tasks") == 1
    assert run.tool_results()[0].count("[ratchet guardrail:") == 1
