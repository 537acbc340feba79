"""One winner, whatever is lost on the way."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ratchet.delivery.model import holder
from ratchet.errors import RatchetError
from tests.support.run import ratchet_process

LOCKING = "POST .*/git/refs"


def claim(desk, number, owner, attempts=0):
    """As one who read the item while it was ready."""
    backend = desk.backend
    return backend.claim(backend.item(number)._replace(state="ready"), owner, attempts)


def test_two_clones_that_race_for_an_issue_give_one_winner(github):
    number, desks = github.add(), {"ann": github, "bob": github.clone()}
    github.hub.gather(LOCKING, 2)

    def start(owner):
        args = ("deliver", "start", "--issue", number, "--owner", owner)
        return ratchet_process(*args, cwd=desks[owner].repo.path)

    with ThreadPoolExecutor() as pool:
        won, lost = sorted(pool.map(start, desks), key=lambda ran: ran.code)
    assert [(ran.code, ran.json["result"]) for ran in (won, lost)] == [
        (0, "claimed"),
        (3, "foreign"),
    ]
    assert [call.status for call in github.hub.calls(LOCKING)] == [201, 422]
    assert [record.data for record in github.backend.records(number)] == [
        {"owner": won.json["owner"]}
    ]
    made = [owner for owner, desk in desks.items() if (desk.repo.path / ".worktrees").exists()]
    assert made == [won.json["owner"]]


def test_the_lock_is_the_branch_and_then_a_ref_for_each_attempt(github):
    hub, number = github.hub, github.add()
    github.start(number)
    assert github.backend.branches() == ["agent/issue-1", "main"]
    assert [user["login"] for user in hub.issue(number)["assignees"]] == ["agent"]
    github.deliver("requeue", "--issue", number, "--reason", "Too big.")
    assert (github.backend.branches(), hub.issue(number)["assignees"]) == (["main"], [])
    assert claim(github, number, "bob", 1)
    assert github.backend.branches() == ["main", "ratchet/claim/1-1"]
    github.backend.set_state(github.backend.item(number), "closed")
    assert (github.backend.branches(), hub.label_names(number)) == (["main"], ["priority:medium"])


@pytest.mark.parametrize("after", [True, False])
def test_a_lock_whose_reply_was_lost_is_still_won(github, after):
    number = github.add()
    github.hub.fail(LOCKING, 502, after=after)
    assert claim(github, number, "ann")
    assert github.state(number) == "in-progress"


@pytest.mark.parametrize("after", [True, False])
def test_a_rival_who_comes_during_a_lost_reply_is_not_a_second_winner(github, after):
    number, won = github.add(), {}
    github.hub.fail(
        LOCKING, 502, after=after, meanwhile=lambda: won.update(bob=claim(github, number, "bob"))
    )
    won["ann"] = claim(github, number, "ann")
    assert won == {"ann": after, "bob": not after}
    assert holder(github.backend.records(number)) == ("ann" if after else "bob")


@pytest.mark.parametrize(
    ("moment", "winner"), [("POST .*/comments", "bob"), ("PUT .*/labels", "ann")]
)
def test_a_rival_in_doubt_of_our_lock_is_not_a_second_winner(github, moment, winner):
    hub, number, won = github.hub, github.add(), {}

    def rival():
        hub.fail(LOCKING, 502)
        won["bob"] = claim(github, number, "bob")

    hub.fail(moment, 429, meanwhile=rival)
    won["ann"] = claim(github, number, "ann")
    assert [owner for owner in won if won[owner]] == [winner]
    assert [record.data["owner"] for record in github.backend.records(number)] == [winner]
    assert github.backend.branches() == ["agent/issue-1", "main"]


def test_a_claim_that_a_sweep_has_overtaken_is_lost(github):
    number = github.add()
    github.hub.fail(
        "POST .*/comments",
        429,
        meanwhile=lambda: github.backend.record(number, "attempt", "Swept.", attempt=1),
    )
    assert not claim(github, number, "ann")
    assert claim(github, number, "bob", 1)


def test_a_lock_that_a_crash_left_is_reported(github):
    backend, numbers = github.backend, [github.add(), github.add()]
    for attempts in range(2):
        github.hub.fail("POST .*/comments", 401)
        with pytest.raises(RatchetError):
            claim(github, numbers[0], "ann", attempts)
        assert backend.locked(backend.items()) == [backend.item(numbers[0])]
        assert not claim(github, numbers[0], "bob", attempts)
        backend.record(numbers[0], "attempt", "Swept.", attempt=attempts + 1)
        assert backend.locked(backend.items()) == []


def test_an_item_that_a_person_freed_by_hand_can_be_claimed(github):
    number = github.add()
    assert claim(github, number, "ann")
    github.repo.git("push", "-q", "origin", ":agent/issue-1")
    github.hub.set_labels(number, ["state:ready"])
    assert claim(github, number, "bob")
    assert holder(github.backend.records(number)) == "bob"


def test_a_rule_against_new_branches_is_not_taken_for_a_rival(github):
    github.hub.fail(LOCKING, 422, message="Repository rule violations found")
    with pytest.raises(RatchetError, match="rule violations"):
        claim(github, github.add(), "ann")


def test_a_workflows_own_token_can_claim_and_another_apps_cannot(github):
    first, second = github.add(), github.add()
    github.start(first, env=github.hub.env_of("github-actions[bot]"))
    assert holder(github.backend.records(first)) == "ann"
    args = ("start", "--issue", second, "--owner", "ann")
    assert "write access" in str(github.deliver(*args, code=1, env=github.hub.env_of("app[bot]")))
