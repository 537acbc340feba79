"""The runtime, built by the real pip from a local wheelhouse."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from ratchet.files import lock
from tests.support.plugin import pin_small_wheel, write_script
from tests.support.run import hook, spawn


def bootstrap(plugin, **env):
    return spawn(["sh", plugin / "hooks" / "bootstrap.sh"], env=env)


def runtimes(state):
    return [path for path in (state / "runtime").iterdir() if path.is_dir()]


def notice(ran):
    return ran.json.get("systemMessage", "") if ran.out else ""


@pytest.mark.slow
def test_concurrent_starters_build_it_once(plugin, scratch, state):
    pin_small_wheel(plugin, scratch / "wheels")
    (state / "runtime" / "building-killed").mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        ran = list(pool.map(lambda _: bootstrap(plugin, PIP_LOG=scratch / "log"), range(4)))
    assert [(one.code, one.err) for one in ran] == [(0, "")] * 4
    assert (scratch / "log").read_text().count("Successfully installed small") == 1
    (built,) = runtimes(state)
    assert (built / "click").is_dir()


@pytest.mark.slow
def test_a_wheel_with_another_hash_is_refused(plugin, scratch, state):
    wheel = pin_small_wheel(plugin, scratch / "wheels")
    wheel.write_bytes(wheel.read_bytes() + b"\0")
    ran = bootstrap(plugin)
    assert (ran.code, ran.err.count("\n"), runtimes(state)) == (1, 1, [])


def test_uv_is_preferred_and_its_failure_is_one_line(plugin, scratch):
    write_script(
        scratch / "tools" / "uv", f'echo "$@" >"{scratch}/asked"; echo offline >&2; exit 2'
    )
    ran = spawn([plugin / "bin" / "ratchet", "--version"])
    assert "--require-hashes" in (scratch / "asked").read_text()
    assert ran.code == 1
    assert "(offline)" in ran.err.splitlines()[-1]
    assert "Traceback" not in ran.err


def test_a_state_folder_that_cannot_be_made_is_named(plugin, scratch):
    (scratch / "a file").touch()
    ran = spawn([plugin / "bin" / "ratchet", "--version"], env={"RATCHET_HOME": scratch / "a file"})
    assert ran.code == 1
    assert "a file: File exists. Fix that, or set RATCHET_HOME" in ran.err


@pytest.mark.slow
def test_with_no_network_a_hook_says_so_once_and_bootstrap_retries(repo, plugin, scratch, state):
    wheel = pin_small_wheel(plugin, scratch / "wheels")
    away = wheel.rename(scratch / wheel.name)
    said = notice(hook("SessionStart.startup", plugin=plugin))
    assert "bootstrap.sh" in said
    assert "\n" not in said
    secret = hook("PreToolUse.Bash", plugin=plugin, tool_input={"command": "cat .env"})
    assert secret.decision == "deny"

    away.rename(wheel)
    for name in ("SessionStart.startup", "UserPromptSubmit", "Stop", "SessionEnd.other"):
        assert notice(hook(name, plugin=plugin)) == ""
    assert runtimes(state) == []

    assert bootstrap(plugin).code == 0
    assert len(runtimes(state)) == 1


def test_an_hour_after_a_failure_a_hook_tries_again(repo, plugin, scratch, state):
    write_script(scratch / "tools" / "uv", "echo offline >&2; exit 1")
    assert "offline" in notice(hook("SessionStart.startup", plugin=plugin))
    write_script(scratch / "tools" / "uv", "echo disk full >&2; exit 1")
    for mark in ("failure", "told"):
        os.utime(state / "runtime" / mark, (0, 0))
    assert "disk full" in notice(hook("SessionStart.startup", plugin=plugin))


@pytest.mark.slow
def test_a_slow_build_goes_on_in_the_background(plugin, scratch, state):
    pin_small_wheel(plugin, scratch / "wheels")
    (state / "runtime").mkdir(parents=True)
    program = "from ratchet.runtime import build; print(build.build_for_hook(0))"
    with lock.held(str(state / "runtime" / "lock"), wait=0, doing="testing"):
        assert "goes on" in spawn(["python3", "-S", "-c", program], cwd=plugin).out
    assert bootstrap(plugin).code == 0
    assert len(runtimes(state)) == 1
