"""The herd reworks a pull request that has a red check."""

import pytest

from tests.support.herd import Herd


@pytest.mark.slow
def test_the_rework_briefing_holds_the_failure_and_unreadable_checks_are_said(github, monkeypatch):
    herd = Herd(github)
    herd.plan("a")
    herd.run("--once")
    herd.desk.hub.fail_job(herd.desk.pull_of(1), "FAILED test_{issue} - IndexError")
    herd.run("--once")
    assert herd.launches() == ["dispatch", "rework"]
    assert "\n    FAILED test_{issue} - IndexError\n" in herd.arguments(1, 2)[0]
    herd.desk.hub.check(herd.desk.pull_of(1), "failure")
    monkeypatch.setenv("GITHUB_TOKEN", herd.desk.hub.fine_grained_token())
    assert "cannot read checks" in herd.run("--once").out
