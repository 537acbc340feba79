"""`bin/ratchet.ps1`, in a real PowerShell."""

import json
import os
import shutil

import pytest

from tests.support.run import ROOT, hook, ok, spawn

PWSH = shutil.which("pwsh", path=f"{ROOT}/.hosts/linters/bin:{os.environ['PATH']}")
SHIM = ROOT / "bin" / "ratchet.ps1"
TEXT = 'say "hi" to $HOME & %PATH%; `x` *.py /api \\\\ it\'s café 日本\nsecond line\\'

in_powershell = pytest.mark.skipif(not PWSH, reason="PowerShell is not installed")


def powershell(script, **env):
    """Run a script, passing arguments to programs as Windows PowerShell 5.1 does."""
    start = f"$PSNativeCommandArgumentPassing = 'Legacy'; Set-Alias ratchet '{SHIM}'"
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    argv = [PWSH, "-NoProfile", "-Command", f"{start}; {script}; exit $LASTEXITCODE"]
    return spawn(argv, env=quiet | env)


@pytest.mark.hosts
@in_powershell
def test_arguments_input_output_and_the_exit_code_pass_unchanged(repo):
    ran = powershell(
        "ratchet task new 1.10 --body $env:TEXT -c 007 -c a,b -c 1kb | Out-Null; "
        "$env:TEXT | ratchet task note T-1 - | Out-Null; "
        "$shown = ratchet task show T-1 --json; $shown; "
        "if ($env:RATCHET_ARGUMENTS) { 'left behind' }; ratchet task new ''",
        TEXT=TEXT,
    )
    task = ran.json
    assert (task["title"], task["body"]) == ("1.10", TEXT)
    assert [item["text"] for item in task["checklist"]] == ["007", "a,b", "1kb"]
    assert ran.out.count(json.dumps(TEXT)) >= 2
    assert ran.code == 1
    assert "title" in ran.err


@pytest.mark.hosts
@in_powershell
def test_on_windows_it_uses_the_bash_that_came_with_git(scratch):
    git = scratch / "Program Files" / "Git"
    (git / "mingw64" / "libexec" / "git-core").mkdir(parents=True)
    windows = {"OS": "Windows_NT", "GIT_EXEC_PATH": git / "mingw64" / "libexec" / "git-core"}
    missing = powershell("ratchet --version", **windows)
    assert (missing.code, missing.out) == (1, "")
    assert "Cannot find Git Bash" in missing.err

    (git / "bin").mkdir()
    (git / "bin" / "bash.exe").symlink_to(shutil.which("bash"))
    assert powershell("ratchet --version", **windows).out == ok("--version").out


def powershell_call(command):
    return hook("PreToolUse.Bash", tool_name="PowerShell", tool_input={"command": command})


@pytest.mark.parametrize(
    "program",
    ["ratchet.ps1", r"& 'C:\My Plugins\bin\Ratchet.ps1'", "pwsh -NoProfile -File bin/ratchet.ps1"],
)
def test_the_guard_knows_the_script_as_ratchet(repo, state, program):
    assert powershell_call(f"{program} task note T-1 hello").decision == ""
    assert [call.name[:12] for call in (state / "pending").iterdir()] == ["task-note.1."]
    assert powershell_call(f"{program} task done T-1 --unreviewed").decision == "deny"


def test_an_agent_may_not_pass_arguments_where_the_guard_cannot_read_them(repo):
    assert powershell_call("$env:RATCHET_ARGUMENTS = 'eAA='; ratchet").decision == "deny"


def test_a_mistaken_value_of_the_variable_is_named():
    ran = spawn([ROOT / "bin" / "ratchet", "--version"], env={"RATCHET_ARGUMENTS": "task list"})
    assert ran.code == 1
    assert "Unset it" in ran.err
