"""A red check on GitHub sends the item back as rework, with the failure."""

import pytest

from ratchet.delivery import upkeep
from ratchet.delivery.watch import Watcher
from tests.delivery.test_merge import waits

LOG = """\
##[group]Run pytest
\x1b[31mFAILED test_empty_file - IndexError\x1b[0m
##[error]Process completed with exit code 1.
Post job cleanup.
"""


@pytest.fixture
def worktree(github):
    return github.submitted(github.add())


def sent_back(github):
    return [each.result for each in upkeep.verdict(github.backend)]


def test_a_red_job_is_rework_with_the_end_of_its_log(github, worktree):
    github.hub.fail_job(2, LOG, "tests")
    found = github.deliver("next")
    assert (found["result"], github.state(1)) == ("rework", "changes-requested")
    [told] = github.deliver("start", "--issue", 1, "--owner", "ann")["feedback"]
    assert "\nFAILED test_empty_file - IndexError\n" in told["text"]
    assert told["text"].endswith("exit code 1.")


def test_a_red_status_is_rework_once_for_each_commit(github, worktree):
    github.hub.set_status(2, "error", description="The build broke.")
    assert [event["event"] for event in Watcher(github.backend).poll()] == ["rework"]
    assert sent_back(github) == ["changes-requested"]
    assert "The build broke." in github.deliver("next")["feedback"][0]["text"]
    github.submit(1)
    assert (sent_back(github), github.state(1)) == ([], "in-review")
    worktree.commit({"fix.txt": "1\n"})
    github.submit(1)
    github.hub.set_status(2, "failure")
    assert sent_back(github) == ["changes-requested"]


def test_every_red_check_is_in_the_failure_though_a_log_is_long_or_gone(github, worktree):
    github.hub.fail_job(2, LOG, "expired")
    github.hub.job_logs.clear()
    github.hub.fail_job(2, "noise\n" * 2000 + LOG, "long")
    github.approve(1)
    assert "Checks failed" in waits(github)
    [told] = github.deliver("next")["feedback"]
    assert all(word in told["text"] for word in ("expired:", "long:", "IndexError"))


def test_a_check_that_runs_or_was_cancelled_or_is_red_on_main_is_no_rework(github, worktree):
    hub = github.hub
    hub.check(2, None, "slow")
    hub.check(2, "cancelled", "stopped")
    hub.set_status(2, "pending")
    hub.check(2, "failure", "lint")
    hub.check_commit(hub.bare.tip("main"), "failure", "lint")
    assert (sent_back(github), github.state(1)) == ([], "in-review")


def test_a_red_status_never_merges(github, worktree):
    github.approve(1)
    github.pass_checks(1)
    github.hub.merge_states[2] = "unknown"
    for state, reason in (("pending", "still running"), ("failure", "Checks failed: ci/build")):
        github.hub.set_status(2, state)
        assert reason in waits(github)
