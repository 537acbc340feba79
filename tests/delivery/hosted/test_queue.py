"""The rules that only GitHub gives occasion for: other machines, closed changes, checks."""

from tests.delivery.test_merge import green, merge, waits
from tests.delivery.test_upkeep import run
from tests.support.delivery import plan_text
from tests.support.run import ok


def test_another_machine_continues_a_requeued_item(github):
    number = github.add()
    github.start(number).commit({"one.txt": "1\n"})
    github.deliver("requeue", "--issue", number, "--reason", "too large")
    other = github.clone()
    assert (other.start(number, "bob").path / "one.txt").exists()
    other.submit(number)
    assert github.deliver("next")["result"] == "empty"


def test_an_issue_closed_by_hand_frees_its_dependents_and_loses_its_state(github, hub):
    first = github.add()
    later, unplanned = github.add(after=[first]), github.add(after=[first])
    hub.issue(unplanned)["body"] = f"Blocked by #{first}"
    assert run(github, "unblock") == []
    hub.close(first)
    assert run(github, "unblock") == [(later, "ready"), (unplanned, "draft")]
    assert run(github, "unblock") == []
    assert hub.label_names(first) == ["priority:medium"]


def test_a_closed_change_is_requeued_after_the_grace_only_if_it_had_feedback(github, hub):
    silent, answered = github.add(), github.add()
    for number in (silent, answered):
        github.submitted(number)
    github.reject(answered)
    for number in (silent, answered):
        hub.close(github.pull_of(number))
    assert github.deliver("next")["reason"] == "closed"
    assert run(github, "sweep") == [(silent, "requeued")]
    assert run(github, "sweep", "--rework-grace-hours", 9, hours=3) == []
    assert run(github, "sweep", hours=3) == [(answered, "requeued")]


def test_an_item_that_outlives_its_merge_stays_blocked(github, hub):
    number = github.add()
    github.submitted(number)
    pull = github.pull_of(number)
    hub.issue(pull)["body"] = "Closes nothing."
    hub.merge(pull)
    assert run(github, "sweep") == [(number, "blocked")]
    assert (run(github, "unblock"), github.state(number)) == ([], "blocked")


def test_a_lock_that_a_dead_claim_left_is_freed_by_a_later_sweep(github, hub):
    number = github.add()
    hub.bare.git("branch", f"agent/issue-{number}", "main")
    github.deliver("start", "--issue", number, "--owner", "ann", code=3)
    assert (run(github, "sweep"), run(github, "sweep")) == ([], [])
    assert run(github, "sweep", hours=1) == [(number, "requeued")]
    github.start(number)


def test_a_merge_needs_green_checks_and_no_draft(github, hub):
    number = github.add()
    github.submitted(number)
    github.approve(number)
    pull = github.pull_of(number)
    hub.check(pull, "success", "review-verdict")
    assert "no checks" in waits(github)
    hub.check(pull, "failure", "lint")
    assert "failed: lint" in waits(github)
    hub.pulls[pull]["draft"] = True
    assert "draft" in waits(github)


def test_a_refused_commit_is_not_tried_again(github, hub):
    number, _ = green(github)
    github.approve(number)
    hub.fail("PUT .*/merge", 422)
    assert merge(github, code=1)[0][0] == "failed"
    assert "failed to merge before" in waits(github)


def test_an_outsiders_issue_cannot_stand_for_a_plan(github, hub):
    hub.close(hub.open_issue("Port", "<!-- plan-id: 0001-port -->", by="outsider"))
    github.push({"plan/0001-port.md": plan_text("Port")})
    ok("plan", "sync")
    assert [item.slug for item in github.backend.items()] == ["0001-port"]


def test_whoever_takes_an_item_over_cannot_approve_it(github, hub):
    number, _ = green(github)
    github.deliver("requeue", "--issue", number, "--reason", "Someone else will finish it")
    as_maintainer = hub.env_of("maintainer")
    github.start(number, "bob", env=as_maintainer).commit({"mine.txt": "1\n"})
    github.submit(number, env=as_maintainer)
    github.pass_checks(number)
    github.approve(number)
    assert "no approval" in waits(github)
    github.approve(number, by="bot")
    assert merge(github)[0][0] == "merged"
