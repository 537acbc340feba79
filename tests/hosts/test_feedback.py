"""The owner's words in the real client."""

import pytest

from tests.hosts.claude import bash
from tests.support.board import new
from tests.support.run import ok

pytestmark = pytest.mark.hosts

HAND_IN = "ratchet task claim 1 && ratchet task status 1 review"


def test_a_rejection_is_in_the_next_request(claude, install_plugin, repo):
    install_plugin()
    new()
    claude.session([bash(HAND_IN), "Handed in."])
    # It is too long for the briefing, so only the mail can bring its end.
    text = "Use tinybench. " + "Measure twice. " * 500 + "LAST-WORDS"
    ok("task", "review", 1, "changes", text, "--as-owner")
    told = claude("-p", "Go on.", "--continue").first_request()
    assert told.count("LAST-WORDS") == 1


def test_the_review_command_gives_no_argument_to_a_shell(claude, install_plugin, repo):
    install_plugin()
    new()
    typed = "/ratchet:review 1 $(touch ran) `touch ran`; touch ran"
    run = claude.session(
        [bash("ratchet task diff T-0001 --full"), "Read."], prompt=typed, allow=None
    )
    assert "approve --as-owner --land" in run.first_request()
    assert "Port the parser" in run.tool_results()[0]
    assert not (repo.path / "ran").exists()
