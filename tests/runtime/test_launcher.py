"""The shell side of a hook. `hook` asserts the exit code 0: a host reads 2 as "block"."""

import json
import os
import re
import shutil
import sys

import pytest

from ratchet import __version__
from tests.support.plugin import files_under, write_script
from tests.support.repo import Repo
from tests.support.run import ROOT, hook, hook_argv, payload, spawn

SECRET = {"tool_input": {"command": "cat .env"}}
EVERY_EVENT = [
    "PreToolUse.Bash",
    "SessionStart.startup",
    "UserPromptSubmit",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "PreCompact.auto",
    "SessionEnd.other",
    "ConfigChange",
    "Notification.permission_prompt",
]


def guards(plugin, **env):
    return hook("PreToolUse.Bash", plugin=plugin, env=env, **SECRET).decision == "deny"


@pytest.fixture
def no_python(plugin, scratch, monkeypatch):
    """A machine with only the shell's usual tools."""
    for tool in ("sh", "find", "mkdir", "dirname"):
        (scratch / "tools" / tool).symlink_to(shutil.which(tool))
    (scratch / "tools" / "python3").unlink()
    monkeypatch.setenv("PATH", str(scratch / "tools"))
    script = plugin / "hooks" / "interpreter.sh"
    script.write_text(re.sub(r'off_path=".*"', "off_path=", script.read_text()))


def test_the_guard_works_before_any_dependency_is_installed(repo, plugin, state):
    assert guards(plugin)
    assert hook("PreToolUse.Bash", plugin=plugin).out == ""
    assert [path.name for path in (state / "runtime").iterdir()] == ["interpreters"]
    assert state.stat().st_mode & 0o777 == 0o700


def test_a_remembered_interpreter_needs_no_other_program(repo, plugin, scratch):
    assert guards(plugin)
    log = scratch / "searched"
    write_script(scratch / "spies" / "python3", f'echo >"{log}"')
    (scratch / "spies" / "sh").symlink_to(shutil.which("sh"))
    assert guards(plugin, PATH=scratch / "spies")
    assert not log.exists()


@pytest.mark.parametrize("name", EVERY_EVENT)
@pytest.mark.slow
def test_nothing_is_created_in_a_repo_that_has_not_opted_in(plugin, scratch, name):
    other = Repo.create(scratch / "other", {"README.md": ""})
    before = files_under(scratch)
    ran = hook(name, cwd=other.path, plugin=plugin)
    assert (ran.out, ran.err, files_under(scratch)) == ("", "", before)


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("script", ["launch.sh", "interpreter.sh"])
@pytest.mark.parametrize("content", [None, "", 'if true; then echo "torn'])
def test_a_missing_or_torn_script_blocks_nothing(repo, plugin, shell, script, content):
    path = plugin / "hooks" / script
    path.unlink()
    if content is not None:
        path.write_text(content)
    ran = spawn([shell, *hook_argv("PreToolUse", plugin)[1:]], stdin="{}")
    assert ran.code == 0
    assert ran.decision == ""


@pytest.mark.parametrize("module", ["hook/__init__.py", "fast_startup.py"])
def test_a_torn_package_blocks_nothing(repo, plugin, module):
    (plugin / "ratchet" / module).write_text("def torn(")
    ran = spawn(hook_argv("PreToolUse", plugin), stdin=json.dumps(payload("PreToolUse.Bash")))
    assert ran.code != 2
    assert ran.decision == ""


@pytest.mark.parametrize("body", [None, "exit 2", "exit 0", "echo Python 2.7", "cat; exit 1"])
def test_an_unusable_ratchet_python_is_passed_over(repo, plugin, scratch, body):
    python = write_script(scratch / "python", body) if body else scratch / "missing"
    assert guards(plugin, RATCHET_PYTHON=python)
    assert guards(plugin, RATCHET_PYTHON=python)


def test_an_old_ratchet_python_is_passed_over(repo, plugin, scratch, state):
    pretend = "import sys; sys.version_info = (3, 9); sys.executable = '/old'; exec(sys.argv[-1])"
    old = write_script(scratch / "old", f'exec "{sys.executable}" -c "{pretend}" "$@"')
    assert guards(plugin, RATCHET_PYTHON=old)
    remembered = (state / "runtime" / "interpreters").read_text()
    assert remembered == f"{old}|{scratch}/tools/python3\n"


@pytest.mark.parametrize("replacement", [None, "exit 2"])
def test_a_remembered_interpreter_may_vanish_or_change(repo, plugin, scratch, state, replacement):
    python = scratch / "elsewhere" / "python"
    python.parent.mkdir()
    python.symlink_to(os.path.realpath(sys.executable))
    assert guards(plugin, RATCHET_PYTHON=python)
    python.unlink()
    if replacement:
        later = (state / "runtime" / "interpreters").stat().st_mtime + 5
        os.utime(write_script(python, replacement), (later, later))
    assert guards(plugin, RATCHET_PYTHON=python)


def test_with_no_python_it_says_so_once_an_hour(repo, plugin, no_python, state):
    def said():
        ran = hook("PreToolUse.Bash", plugin=plugin)
        assert ran.err == ""
        return ran.json["systemMessage"] if ran.out else ""

    assert "Python 3.11" in said()
    assert said() == ""
    told = state / "runtime" / "told-no-python"
    os.utime(told, (0, told.stat().st_mtime - 3700))
    assert "RATCHET_PYTHON" in said()


@pytest.mark.parametrize("folder", ["tools", "home/.local/bin"])
def test_a_python_newer_than_any_known_is_found(repo, plugin, no_python, scratch, folder):
    write_script(scratch / folder / "python3.10", "exit 0")
    (scratch / folder / "python3.27").symlink_to(os.path.realpath(sys.executable))
    assert guards(plugin)


@pytest.mark.parametrize("folder", ["tools", "home/.local/bin"])
def test_uv_is_asked_last_and_only_once(repo, plugin, no_python, scratch, folder):
    asked = scratch / "asked"
    python = os.path.realpath(sys.executable)
    write_script(scratch / folder / "uv", f'echo "$*" >>"{asked}"; echo "{python}"')
    assert guards(plugin)
    assert guards(plugin)
    (question,) = asked.read_text().splitlines()
    assert question.startswith("python find --system")


def test_with_no_python_other_repos_hear_nothing(plugin, no_python, state):
    assert hook("SessionStart.startup", plugin=plugin).out == ""
    assert not state.exists()


@pytest.mark.parametrize("script", ["bin/ratchet", "hooks/bootstrap.sh"])
def test_with_no_python_a_command_fails_in_one_line(plugin, no_python, script):
    ran = spawn(["sh", plugin / script])
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert "Python 3.11" in ran.err


def test_a_read_only_plugin_keeps_its_bytecode_in_the_state_folder(repo, plugin, state):
    # Root may write anywhere, except from a user namespace of its own.
    unprivileged = ["unshare", "--user"] if os.geteuid() == 0 else []
    if spawn([*unprivileged, "true"]).code:
        pytest.skip("root cannot give up its privileges here")
    spawn(["chmod", "-R", "a-w", plugin])
    before = files_under(plugin)
    sent = json.dumps(payload("PreToolUse.Bash", **SECRET))
    for _ in range(2):
        assert (
            spawn([*unprivileged, *hook_argv("PreToolUse", plugin)], stdin=sent).decision == "deny"
        )
    assert files_under(plugin) == before
    assert list((state / "cache" / "bytecode").rglob("fast_startup.*.pyc"))
    spawn(["chmod", "-R", "u+w", plugin])


def test_an_unusable_state_folder_leaves_the_guard_on(repo, plugin, scratch):
    (scratch / "a file").write_text("")
    assert guards(plugin, RATCHET_HOME=scratch / "a file")


def test_the_users_modules_cannot_stand_in_for_ours(repo, plugin):
    repo.write("ratchet/__init__.py", "raise SystemExit(2)")
    assert guards(plugin, PYTHONPATH=repo.path)


def test_the_command_works_however_it_is_reached(scratch):
    (scratch / "direct").symlink_to(ROOT / "bin" / "ratchet")
    (scratch / "home" / "indirect").symlink_to("../direct")
    for argv, cwd in [
        (["home/indirect"], scratch),
        (["./ratchet"], ROOT / "bin"),
        (["sh", "ratchet"], ROOT / "bin"),
    ]:
        assert spawn([*argv, "--version"], cwd=cwd).out == f"ratchet {__version__}\n"


def test_a_checkout_uses_its_own_venv(plugin, state):
    (plugin / ".venv").symlink_to(sys.prefix)
    ran = spawn([plugin / "bin" / "ratchet", "--version"])
    assert (ran.code, ran.err) == (0, "")
    assert [path.name for path in (state / "runtime").iterdir()] == ["interpreters"]
