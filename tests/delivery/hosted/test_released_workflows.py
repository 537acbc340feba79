"""The workflows of 0.1.0 stay in repos until `deliver update`, with the permissions they had."""

import pytest

from tests.support.delivery import plan_text
from tests.support.run import ok

_QUEUE = {"contents": "read", "issues": "write", "pull-requests": "read"}
_MERGE = {"checks": "read", "contents": "write", "issues": "write", "pull-requests": "write"}
RELEASED = {
    "plan sync": _QUEUE,
    "deliver unblock": _QUEUE,
    "deliver sweep": _QUEUE | {"contents": "write"},
    "deliver verdict": _QUEUE | {"pull-requests": "write"},
    "deliver merge": _MERGE,
    "deliver release": {"contents": "write", "pull-requests": "read"},
}


@pytest.fixture
def job(github):
    def run(command, *args):
        token = github.hub.token_of_job(RELEASED[command])
        return ok(*command.split(), *args, env={"GITHUB_TOKEN": token, "GITHUB_ACTIONS": "true"})

    return run


def test_they_take_a_plan_to_a_release_past_running_and_red_checks(github, job):
    github.push(
        {
            "plan/0001-first.md": plan_text("First"),
            "plan/0002-second.md": plan_text("Second", blocked_by=["0001-first"]),
            ".github/workflows/pr-gates.yml": "on:\n  pull_request:\n",
        }
    )
    job("plan sync")
    worktree = github.submitted(1)
    pull = github.pull_of(1)
    github.approve(1)
    github.hub.check(pull, None)
    assert "deliver update" in job("deliver verdict").out
    assert "still running" in job("deliver merge").out
    github.hub.checks.clear()
    github.hub.check(pull, "failure")
    job("deliver verdict")
    assert "Checks failed" in job("deliver merge").out
    job("deliver sweep")
    assert github.state(1) == "changes-requested"

    worktree.commit({"more.txt": "more\n"})
    github.submit(1)
    github.approve(1)
    github.pass_checks(1)
    # Nothing could start the checks of an updated branch, so the change merges as it is.
    github.push({"other.txt": "1\n"})
    job("deliver merge")
    job("deliver unblock")
    assert (github.state(1), github.state(2)) == ("closed", "ready")
    assert "deliver update" in job("deliver release", "--bump", "minor").err
    assert github.backend.tags() == ["v0.1.0"]
