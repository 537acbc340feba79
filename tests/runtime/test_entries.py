"""The entries in the manifests and in the hosts' settings, under each shell that may get them."""

import json
import os
import shlex
import shutil
import sys

import pytest

from ratchet.setup import wiring
from tests.support import wired
from tests.support.plugin import copy_plugin, write_script
from tests.support.repo import Repo
from tests.support.run import ROOT, ok, payload, spawn

SHELLS = ["dash", "bash", "busybox", "zsh"]
TOOL_CALLS = {
    "claude": "PreToolUse.Bash",
    "codex": "codex-pre-tool-use-bash",
    "gemini": "gemini-before-tool-shell",
}
BLOCKED = "[ratchet guardrail:env-files]"


def secret_call(host):
    return payload(TOOL_CALLS[host], tool_input={"command": "cat .env"})


def entries_in(path):
    hooks = json.loads(path.read_text())["hooks"]
    return {event: groups[-1]["hooks"][0] for event, groups in hooks.items()}


def installed_guard(host):
    return entries_in(wired.settings_file(host))[secret_call(host)["hook_event_name"]]


def run_in(shell, command, sent, **options):
    executable = shutil.which(shell)
    if not executable:
        pytest.skip(f"{shell} is not installed")
    argv = [executable, "sh"] if shell == "busybox" else [executable]
    ran = spawn([*argv, "-c", command], stdin=json.dumps(sent), **options)
    assert ran.code == 0, ran.err
    return ran


def run_in_powershell(command, sent, env, passing="Standard"):
    """`passing` is `Legacy` for the way in which Windows PowerShell 5.1 passes arguments."""
    pwsh = shutil.which("pwsh", path=f"{ROOT}/.hosts/linters/bin:{os.environ['PATH']}")
    if not pwsh:
        pytest.skip("PowerShell is not installed")
    # conda-forge's pwsh is a script that needs the usual PATH, so the test's is set afterwards.
    env = dict(env)
    path = env.pop("PATH", os.environ["PATH"])
    script = f"$env:PATH = '{path}'; $PSNativeCommandArgumentPassing = '{passing}'; {command}"
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    argv = [pwsh, "-NoProfile", "-Command", script]
    ran = spawn(argv, env=env | quiet, stdin=json.dumps(sent))
    assert (ran.code, ran.err) == (0, "")
    return ran


@pytest.fixture
def git_for_windows(scratch):
    """A PATH like the one that Git's installer leaves: it has git, but no sh."""
    git = scratch / "Program Files" / "Git"
    helpers = git / "mingw64" / "libexec" / "git-core"
    helpers.mkdir(parents=True)
    write_script(git / "cmd" / "git", f'echo "{helpers}"')
    (git / "bin").mkdir()
    (git / "bin" / "sh").symlink_to(shutil.which("bash"))
    return {"PATH": git / "cmd"}


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.slow
def test_the_manifests_guard_under_every_shell(repo, plugin, shell):
    env = {"CLAUDE_PLUGIN_ROOT": plugin, "PLUGIN_ROOT": plugin}
    # The first search for Python and the remembered one take different paths.
    for host, manifest in [("claude", "hooks.json")] * 2 + [("codex", "codex.json")]:
        command = entries_in(plugin / "hooks" / manifest)["PreToolUse"]["command"]
        ran = run_in(shell, command, secret_call(host), env=env)
        assert (ran.decision, ran.err) == ("deny", "")
        gone = dict.fromkeys(env, plugin / "gone")
        assert run_in(shell, command, secret_call(host), env=gone).out == ""


@pytest.mark.parametrize("host", TOOL_CALLS)
@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.slow
def test_the_installed_entries_guard_under_every_shell(repo, host, shell):
    ok("install", host)
    command = installed_guard(host)["command"]
    assert BLOCKED in run_in(shell, command, secret_call(host), env={"RATCHET_PYTHON": ""}).out


def test_command_alone_never_runs_the_payload(scratch):
    files = [ROOT / "hooks" / "hooks.json", ROOT / "hooks" / "codex.json"]
    for host in TOOL_CALLS:
        ok("install", host)
        files.append(wired.settings_file(host))
    sent = {"prompt": "`touch executed` $(touch executed)", "cwd": str(scratch)}
    for path in files:
        for entry in entries_in(path).values():
            assert "args" not in entry
            assert run_in("bash", entry["command"], sent).out == ""
    assert not (scratch / "executed").exists()


def test_claudes_entries_name_bash_and_are_harmless_in_powershell(repo):
    ok("install", "claude")
    for path in (ROOT / "hooks" / "hooks.json", wired.settings_file("claude")):
        entries = entries_in(path)
        assert {entry["shell"] for entry in entries.values()} == {"bash"}
        assert run_in_powershell(entries["SessionStart"]["command"], {}, {}).out == ""


@pytest.mark.parametrize("passing", ["Standard", "Legacy"])
@pytest.mark.slow
def test_codexs_manifest_guards_under_powershell(repo, plugin, git_for_windows, passing):
    entry = entries_in(plugin / "hooks" / "codex.json")["PreToolUse"]
    for key, path in [("command", {}), ("commandWindows", git_for_windows)]:
        env = path | {"PLUGIN_ROOT": plugin, "RATCHET_PYTHON": sys.executable}
        assert BLOCKED in run_in_powershell(entry[key], secret_call("codex"), env, passing).out


@pytest.mark.parametrize("passing", ["Standard", "Legacy"])
@pytest.mark.parametrize(("host", "key"), [("codex", "commandWindows"), ("gemini", "command")])
@pytest.mark.slow
def test_entries_installed_on_windows_guard_under_powershell(
    repo, scratch, monkeypatch, git_for_windows, host, key, passing
):
    copy = copy_plugin(scratch / "it's $(a) [copy]")
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr(wiring, "launcher", lambda: f"{copy}/hooks/launch.sh")
    ok("install", host)
    env = git_for_windows | {"RATCHET_PYTHON": ""}
    command = installed_guard(host)[key]
    assert BLOCKED in run_in_powershell(command, secret_call(host), env, passing).out

    shutil.rmtree(copy)
    command = entries_in(wired.settings_file(host))["SessionStart"][key]
    assert "are off" in run_in_powershell(command, {}, env, passing).json["systemMessage"]


@pytest.mark.parametrize("host", TOOL_CALLS)
def test_a_package_that_moved_to_another_python_says_so(repo, scratch, host):
    old = scratch / "venv" / "lib" / "python3.11"
    package = copy_plugin(old / "site-packages" / "ratchet")
    assert spawn([package / "bin" / "ratchet", "install", host]).code == 0
    old.rename(old.with_name("python3.13"))

    command = entries_in(wired.settings_file(host))["SessionStart"]["command"]
    inner = repo.path / "src"
    inner.mkdir(exist_ok=True)
    for shell in filter(shutil.which, SHELLS):
        told = run_in(shell, command, {}, cwd=inner).json["systemMessage"]
        assert told.startswith("[ratchet] The guard and the board are off")
        assert told.endswith(f"ratchet install {host}")
    other = Repo.create(scratch / "other", {"README.md": ""})
    assert run_in("bash", command, {}, cwd=other.path).out == ""


def released_entry(host):
    """The guard's entry as the first release of `ratchet install` wrote it."""
    python = shlex.quote(sys.executable)
    start = f'ratchet_install=1; [ -n "$RATCHET_PYTHON" ] || export RATCHET_PYTHON={python}; '
    words = [str(ROOT / "hooks" / "launch.sh"), host, "PreToolUse"]
    if host == "claude":
        script = start + "trap 'exit 0' EXIT; . \"$0\""
        return {"type": "command", "timeout": 20, "command": "sh", "args": ["-c", script, *words]}
    script = start + 'trap "exit 0" EXIT; . "$0"'
    return {"type": "command", "command": shlex.join(["sh", "-c", script, *words])}


@pytest.mark.parametrize("host", TOOL_CALLS)
def test_a_released_entry_still_guards_until_install_replaces_it(repo, host):
    sent = secret_call(host)
    entry = released_entry(host)
    ran = spawn(wiring.entry_argv(entry), env={"RATCHET_PYTHON": ""}, stdin=json.dumps(sent))
    assert BLOCKED in ran.out

    path = wired.settings_file(host)
    path.parent.mkdir()
    path.write_text(json.dumps({"hooks": {sent["hook_event_name"]: [{"hooks": [entry]}]}}))
    ok("install", host)
    (group,) = json.loads(path.read_text())["hooks"][sent["hook_event_name"]]
    (replacement,) = group["hooks"]
    assert replacement["command"] != entry["command"]
    assert BLOCKED in run_in("bash", replacement["command"], sent).out
