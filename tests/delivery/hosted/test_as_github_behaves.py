"""Where GitHub differs from what one would assume. The workflows' tokens are in `test_runners`."""

import pytest

from ratchet import clock
from ratchet.delivery import upkeep
from ratchet.delivery.hosted.prepare import prepare
from ratchet.delivery.model import ItemText
from tests.delivery.test_merge import green, merge, waits
from tests.support.delivery import plan_text
from tests.support.github import rules
from tests.support.run import ok

PULL = 2


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("ratchet.github.pulls.sleep", lambda _: None)


@pytest.fixture
def hub_with_approved(github):
    green(github)
    github.approve(1)
    return github.hub


def methods_tried(hub):
    return [call.body["merge_method"] for call in hub.calls("PUT .*/merge")]


def test_mergeable_state_unknown_after_a_push_to_the_base_is_asked_again(github):
    green(github)
    github.push({"item-1.txt": "other\n"})
    assert [each.result for each in upkeep.verdict(github.backend)] == ["conflict"]


def test_mergeable_state_that_stays_unknown_holds_the_merge(github, hub_with_approved):
    hub_with_approved.merge_states[PULL] = "unknown"
    assert "not yet worked out" in waits(github)
    assert methods_tried(hub_with_approved) == []


@pytest.mark.parametrize(
    ("rule", "method"), [(rules.LINEAR_HISTORY, "squash"), (rules.only_methods("rebase"), "rebase")]
)
def test_branch_rules_choose_the_merge_method(github, hub_with_approved, rule, method):
    hub_with_approved.rules.append(rule)
    assert merge(github)[0][0] == "merged"
    assert methods_tried(hub_with_approved) == [method]


def test_branch_rules_that_cannot_be_read_are_learnt_from_the_refusal(github, hub_with_approved):
    hub_with_approved.protection.append(rules.LINEAR_HISTORY)
    hub_with_approved.fail("GET .*/rules/.*", 403, times=9, headers={}, message="Upgrade to Pro")
    assert merge(github)[0][0] == "merged"
    assert methods_tried(hub_with_approved) == ["merge", "squash"]


@pytest.mark.parametrize("kind", ["rules", "protection"])
def test_branch_rules_with_a_merge_queue_get_the_change_once(github, hub_with_approved, kind):
    hub = hub_with_approved
    getattr(hub, kind).append(rules.MERGE_QUEUE)
    assert all("in the merge queue" in waits(github) for _ in range(2))
    assert (hub.merge_queue, github.state(1)) == ([PULL], "in-review")
    hub.dequeue(PULL)
    assert "taken out of the merge queue" in waits(github)
    assert len(hub.calls("PUT .*/merge-async")) == 1


def test_a_merge_queue_that_runs_checks_needs_no_update_of_the_branch(github, hub_with_approved):
    hub_with_approved.rules.append(rules.MERGE_QUEUE)
    github.push({"other.txt": "1\n"})
    assert "would update" in merge(github, "--dry-run")[0][1]
    hub_with_approved.rules.append(rules.REQUIRED_CHECKS)
    assert "in the merge queue" in waits(github)


def test_a_405_does_not_bar_the_commit_for_good(github, hub_with_approved):
    hub_with_approved.fail("PUT .*/merge", 405, headers={}, message="A deployment is expected")
    assert "A deployment is expected" in merge(github, code=1)[0][1]
    assert merge(github)[0][0] == "merged"


def test_a_fine_grained_token_that_cannot_read_checks_says_so(github, hub_with_approved):
    config = (github.repo.path / "ratchet.toml").read_text()
    github.repo.write("ratchet.toml", config + "merge_without_ci = true\n")
    env = {"GITHUB_TOKEN": hub_with_approved.fine_grained_token()}
    [(result, reason)] = merge(github, code=1, env=env)
    assert (result, "fine-grained" in reason, github.state(1)) == ("skipped", True, "in-review")
    env["RATCHET_CHECKS_TOKEN"] = hub_with_approved.env["GITHUB_TOKEN"]
    assert merge(github, env=env)[0][0] == "merged"


def test_a_token_that_cannot_read_statuses_merges_only_what_is_clean(github, hub_with_approved):
    hub = hub_with_approved
    permissions = dict.fromkeys(("checks", "contents", "issues", "pull-requests"), "write")
    env = {"GITHUB_TOKEN": hub.token_of_job(permissions)}
    hub.set_status(PULL, "failure")
    assert "deliver update" in merge(github, env=env)[0][1]
    hub.set_status(PULL, "success")
    assert merge(github, env=env)[0][0] == "merged"


def test_only_the_apps_that_the_config_names_approve_or_block(github):
    green(github)
    for namesake in ("other[bot]", "reviewer"):
        github.approve(1, by=namesake)
    assert "no approval" in waits(github)
    github.reject(1, by="reviewer[bot]")
    assert "reviewer[bot] asked for changes" in waits(github)
    github.approve(1, by="reviewer[bot]")
    github.reject(1, by="other[bot]")
    assert merge(github)[0][0] == "merged"


def test_init_says_whether_actions_may_open_pull_requests(github):
    def said():
        return prepare(str(github.repo.path), dry_run=True)[-1]

    assert said().startswith("pull requests by Actions: unknown")
    github.hub.permissions["agent"] = "admin"
    assert said().startswith("pull requests by Actions: not allowed")
    github.hub.actions_may_open_pulls = True
    assert said() == "pull requests by Actions: allowed"


def test_whether_actions_may_open_pull_requests_is_tried_once_a_week(github, monkeypatch):
    hub = github.hub
    hub.actions_may_open_pulls = True
    token = hub.token_of_job({"contents": "write", "pull-requests": "write"})
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_TOKEN", token)
    start = clock.now()
    for days, trials in ((0, 1), (6, 1), (8, 2)):
        monkeypatch.setenv("RATCHET_NOW", clock.stamp(start + days * 86400))
        github.backend.require_can_submit()
        assert len(hub.find_pulls("closed")) == len(hub.pulls) == trials
    assert github.backend.branches() == ["main"]


def calls_an_hour(hub):
    """Run each timer's command once, with a new token as a job has, and count as GitHub does."""
    scopes = ("checks", "contents", "issues", "pull-requests", "statuses")
    total = 0
    for verb, runs in (("verdict", 12), ("merge", 12), ("sweep", 2)):
        before = hub.counted_calls()
        ok("deliver", verb, env={"GITHUB_TOKEN": hub.token_of_job(dict.fromkeys(scopes, "write"))})
        total += (hub.counted_calls() - before) * runs
    return total


def test_polling_nine_pull_requests_stays_well_under_1000_calls_an_hour(github):
    hub = github.hub
    for number in [github.add() for _ in range(9)]:
        branch = f"agent/issue-{number}"
        made = hub.bare.git("commit-tree", "main^{tree}", "-p", "main", "-m", branch)
        hub.bare.move(f"refs/heads/{branch}", made)
        hub.set_labels(number, ["state:in-review"])
        hub.comment(number, '<!-- ratchet-claim {"owner":"ann"} -->', by="agent")
        pull = hub.open_pull(branch, "Work")
        hub.check(pull)
        hub.comment_on_line(pull, "Why?", "README.md", 1)
    assert calls_an_hour(hub) < 400
    # A branch rule that asks for a review hides whether the checks are green.
    hub.merge_states = dict.fromkeys(hub.pulls, "blocked")
    assert calls_an_hour(hub) < 620


def test_a_lagging_issue_list_makes_no_duplicate_in_plan_sync(github):
    hub = github.hub
    github.push({f"plan/000{n}-p{n}.md": plan_text(f"Plan {n}") for n in (1, 2, 3)})
    hub.list_lags = True
    ok("plan", "sync")
    ok("plan", "sync")
    hub.unlisted.remove(3)  # The list need not catch up in order.
    ok("plan", "sync")
    assert len(hub.issues) == 3


def test_a_lagging_issue_list_makes_no_duplicate_after_a_lost_reply(github):
    github.hub.list_lags = True
    github.hub.fail("POST .*/issues", 502, after=True)
    github.backend.create(ItemText("New", "Words.", "low"))
    assert len(github.hub.issues) == 1
