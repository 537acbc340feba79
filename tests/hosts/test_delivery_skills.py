"""Delivery's skills and manual, as the real clients list and load them."""

import pytest

from tests.hosts.claude import bash
from tests.support import skills
from tests.support.run import ok

pytestmark = pytest.mark.hosts


def test_the_plugin_sets_delivery_up_in_a_repo_that_has_opted_in(claude, install_plugin, repo):
    install_plugin()
    scenario = [bash("ratchet deliver init")]
    run = claude.session(scenario, prompt="/ratchet:init delivery", allow=None)
    assert "already exists" in run.first_request()
    assert "arguments: delivery" in run.first_request()
    assert "wrote GATES.md" in run.tool_results()[0]

    asked = claude.session(prompt="/ratchet:plan export the orders").first_request()
    assert "from its text alone" in asked
    assert "export the orders" in asked
    assert [
        n for n in skills.DELIVERY if f"ratchet:{n}:" in asked or f"ratchet-{n}:" in asked
    ] == []


def test_claude_code_reads_the_manual_and_the_skills_with_no_plugin(claude, repo):
    ok("deliver", "init")
    asked = claude.session(prompt="/ratchet-next").first_request()
    assert "It tidies up after a merge" in asked
    assert asked.count("### 2. Claim") == 1


def test_codex_reads_the_manual_and_loads_a_skill_only_when_asked(codex, repo):
    ok("deliver", "init")
    listing = codex.session().first_request()
    assert "### 2. Claim" in listing
    assert "ratchet-next" not in listing
    assert "It tidies up after a merge" in codex.session(prompt="$ratchet-next").first_request()
