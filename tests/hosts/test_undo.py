"""Undo in the real hosts, after a script that the guard cannot see into."""

import sys

import pytest

from tests.hosts.claude import bash, tool
from tests.hosts.codex import patch, shell
from tests.support.plugin import copy_plugin, write_script
from tests.support.repo import Repo
from tests.support.run import ok

pytestmark = pytest.mark.hosts

CONFIG = '[guardrails]\nprofile = "standard"\noff = ["main-tree"]\n[undo]\nenabled = true\n'
WORK = {
    "drafts/plan.md": b"one\r\ntwo\r\n",
    "drafts/art/logo.bin": bytes(range(256)),
    ".env": b"KEY=hunter2\n",
    "app.py": b"uncommitted = True\n",
}
CLEAN = "./clean"


@pytest.fixture
def shop(scratch, monkeypatch):
    files = {"ratchet.toml": CONFIG, ".gitignore": ".env\n", "app.py": "", "notes.md": ""}
    made = Repo.create(scratch / "home" / "shop", files)
    write_script(made.path / "clean", "rm -r drafts .env\n: >app.py\necho cleaned\nexit 1")
    made.commit()
    add_work(made)
    monkeypatch.chdir(made.path)
    return made


def add_work(checkout):
    for name, data in WORK.items():
        (checkout.path / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout.path / name).write_bytes(data)


def assert_is_back(checkout):
    assert {name: (checkout.path / name).read_bytes() for name in WORK} == WORK


def assert_undo_recovers(checkout, state):
    assert not (checkout.path / ".env").exists()
    checkout.write("notes.md", "The person wrote this afterwards.")
    (step,) = ok("undo", "--json", cwd=checkout.path).json["steps"]
    assert step["call"].endswith(CLEAN)
    assert_is_back(checkout)
    assert (checkout.path / "notes.md").read_text() == "The person wrote this afterwards."
    assert not (state / "logs" / "errors.log").exists()


def test_after_a_script_that_fails(claude, install_plugin, shop, state):
    install_plugin()
    claude.session([bash(CLEAN), "Done."])
    assert_undo_recovers(shop, state)
    told = claude("-p", "Go on.", "--continue").first_request()
    assert "drafts/plan.md" in told


def test_the_async_hook_saves_with_no_later_hook_to_help(claude, install_plugin, shop, state):
    install_plugin()
    # This call only reads, so its own hook saves nothing.
    look = f"sleep 2; grep -rl clean {state}/undo/stores --include=log; ls {state}/steps"
    run = claude.session([bash(CLEAN), bash(look), "Done."])
    (listed,) = run.tool_results()[1].splitlines()
    assert listed.endswith("/log")


def test_when_one_message_writes_and_then_deletes(claude, install_plugin, shop, state):
    install_plugin()
    write = tool("Write", file_path=str(shop.path / "drafts" / "new.md"), content="written")
    claude.session([[write, bash("seq 3 > drafts/numbers"), bash(CLEAN)], "Done."])
    assert_undo_recovers(shop, state)
    assert (shop.path / "drafts" / "new.md").read_text() == "written"
    assert (shop.path / "drafts" / "numbers").read_text() == "1\n2\n3\n"


def test_when_a_subagent_does_it(claude, install_plugin, shop, state):
    install_plugin()
    delegate = tool("Agent", description="Tidy", prompt="lane-a", run_in_background=False)
    claude.session({"main": [delegate, "Done."], "lane-a": [bash(CLEAN), "Done."]})
    assert_undo_recovers(shop, state)


@pytest.mark.parametrize("starts_there", [True, False])
def test_in_a_linked_worktree(claude, install_plugin, shop, state, starts_there):
    install_plugin()
    worktree = shop.worktree("t1")
    add_work(worktree)
    start = worktree if starts_there else shop
    claude.session([bash(f"cd {worktree.path} && {CLEAN}"), "Done."], cwd=start.path)
    assert_undo_recovers(worktree, state)
    assert_is_back(shop)


def test_the_slash_command_undoes_and_the_agent_may_not(claude, install_plugin, shop):
    install_plugin()
    run = claude.session([bash(CLEAN), bash("ratchet undo"), "Done."])
    assert "[ratchet guardrail:owner-only]" in run.tool_results()[1]
    claude("-p", "/ratchet:undo --path '$(touch ran)' `touch ran`; touch ran", "--continue")
    assert not (shop.path / "ran").exists()
    assert not (shop.path / ".env").exists()
    told = claude("-p", "/ratchet:undo --turn", "--continue").first_request()
    assert "drafts/plan.md" in told
    assert_is_back(shop)


def test_in_codex(codex, shop, state):
    codex.env["RATCHET_PYTHON"] = sys.executable
    ok("install", "codex", env={"CODEX_HOME": str(codex.config)})
    scenario = [patch("*** Add File: drafts/new.md", "+written"), shell(CLEAN), "Done."]
    codex.session(scenario, "--dangerously-bypass-hook-trust")
    assert_undo_recovers(shop, state)
    assert (shop.path / "drafts" / "new.md").read_text() == "written\n"


def test_in_copilot(copilot, shop, scratch, state):
    scenario = [tool("bash", command=CLEAN, description="Tidy")]
    plugin = copy_plugin(scratch / "plugin")
    copilot.tool_results(scenario, plugin=plugin, prompt="Go on.", cwd=shop.path)
    assert_undo_recovers(shop, state)
