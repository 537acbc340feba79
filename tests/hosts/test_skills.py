"""The evidence skills, as the real clients list and load them."""

import pytest

from tests.hosts.claude import tool
from tests.hosts.codex import shell
from tests.support import skills
from tests.support.run import ok

pytestmark = pytest.mark.hosts


def everything(run):
    return str(run.lane()[-1])


@pytest.mark.parametrize("name", ["ignite", "loop"])
def test_claude_code_reaches_every_step_with_no_permission(claude, install_plugin, repo, name):
    install_plugin()
    loads = [tool("Skill", skill=f"ratchet:{step}") for step in skills.STEPS]
    run = claude.session(loads, prompt=f"/ratchet:{name} export the orders", allow=None)
    assert skills.heading(name) in run.first_request()
    assert "export the orders" in run.first_request()
    assert [step for step in skills.STEPS if skills.heading(step) not in everything(run)] == []


def test_claude_code_lists_no_skill_that_is_for_people(claude, install_plugin, repo):
    install_plugin()
    listing = claude.session().first_request()
    assert [name for name in skills.ALL if f"ratchet:{name}:" not in listing] == skills.FOR_PEOPLE


def test_the_map_command_passes_a_topic_to_the_unknowns_skill(claude, install_plugin, repo):
    install_plugin()
    load = tool("Skill", skill="ratchet:unknowns", args="refunds")
    run = claude.session([load], prompt="/ratchet:map refunds", allow=None)
    assert "arguments: refunds" in run.first_request()
    assert "Load the `ratchet:unknowns` skill" in run.first_request()
    assert skills.heading("unknowns") in everything(run)


@pytest.mark.parametrize("way", ["plugin", "package"])
def test_codex_starts_the_loop_and_reaches_every_step(codex, source, repo, way):
    if way == "plugin":
        codex("plugin", "marketplace", "add", source.path)
        codex("plugin", "add", "ratchet@ratchet")
    else:
        ok("install", "codex", env={"CODEX_HOME": str(codex.config)})
    listing = codex.session().first_request()
    assert [name for name in skills.ALL if f"/{name}/SKILL.md" not in listing] == skills.FOR_PEOPLE

    (folder,) = codex.config.glob("**/skills/loop")
    reads = [shell(f"cat ../{step}/SKILL.md", workdir=str(folder)) for step in skills.STEPS]
    run = codex.session(reads, prompt="$ratchet:loop" if way == "plugin" else "$loop")
    assert skills.heading("loop") in run.first_request()
    assert str(folder) in run.first_request()
    assert [step for step in skills.STEPS if skills.heading(step) not in everything(run)] == []
