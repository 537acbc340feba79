"""One approval policy and one kind of claim, on every road to done."""

from pathlib import Path

import pytest

from ratchet import clock
from tests.support.board import fire, held, new, refused, start
from tests.support.herd import Herd
from tests.support.run import ok, ratchet

WORKER = {"RATCHET_SESSION_ID": "herd-0a1b2c3d-7"}
APPROVE = ("task", "review", 1, "approve", "Fine by me.")
DONE = ("task", "status", 1, "done")


def in_review(desk, *labels):
    """Submit an item, and return another that waits for it."""
    number = desk.add(labels=labels)
    desk.submitted(number)
    desk.pass_checks(number)
    return desk.add(after=[number])


def merge_later():
    ok("deliver", "merge", env={"RATCHET_NOW": clock.stamp(clock.now() + 16 * 60)})


@pytest.mark.parametrize("labels", [[], ["risk:high"]])
def test_a_herd_workers_approval_closes_nothing(local, labels):
    waiting = in_review(local, *labels)
    start(*WORKER.values())
    assert "herd's worker" in ok(*APPROVE, env=WORKER).out
    assert "herd's worker" in refused(*DONE)
    assert ratchet("task", "handoff", 1, "All done", "--status", "done", env=WORKER).code != 0
    assert "Only the owner" in refused(*DONE, "--unreviewed", env=WORKER)
    merge_later()
    assert (local.state(1), local.state(waiting)) == ("in-review", "blocked")


def test_high_risk_frees_nothing_until_a_person_approves(desk):
    waiting = in_review(desk, "risk:high")
    desk.approve(1, by="bot")
    merge_later()
    assert (desk.state(1), desk.state(waiting)) == ("in-review", "blocked")
    desk.approve(1)
    desk.approve(1, by="bot")  # A later approval takes nothing from the person's.
    merge_later()
    assert (desk.state(1), desk.state(waiting)) == ("closed", "ready")


def test_done_asks_for_a_person_as_the_merge_does(local):
    in_review(local, "risk:high")
    start("other")
    assert "risk:high" in ok(*APPROVE, env={"RATCHET_SESSION_ID": "other"}).out
    assert "--as-owner" in refused(*DONE)
    local.approve(1)
    local.reject(1, by="bot")
    local.approve(1, by="bot")
    assert "--as-owner" in refused(*DONE)
    local.approve(1)
    ok(*DONE)


def test_taking_the_tag_off_after_the_claim_lowers_no_bar(local):
    in_review(local, "risk:high")
    ok("task", "edit", 1, "--remove-tag", "risk:high")
    local.approve(1, by="bot")
    assert "--as-owner" in refused(*DONE)
    merge_later()
    assert local.state(1) == "in-review"


def test_a_tag_that_was_taken_off_before_the_claim_is_forgotten(local):
    new("T", "--tag", "risk:high")
    ok("task", "edit", 1, "--remove-tag", "risk:high")
    ok("task", "claim", 1)
    local.approve(1, by="bot")
    ok(*DONE, "--why", "It needs no checklist")


def test_a_resumed_delivery_claim_cannot_take_a_task_from_its_living_holder(local):
    start("first")
    first = {"RATCHET_SESSION_ID": "first"}
    local.start(local.add(), env=first).commit({"work.txt": "done\n"})
    local.submit(1, env=first)
    fire("SessionEnd.clear", "first")
    start("second")
    ok("task", "claim", 1, env={"RATCHET_SESSION_ID": "second"})
    ran = ratchet("deliver", "start", "--issue", 1, "--owner", "ann")
    assert "held by session second" in ran.out
    assert held() == ("in_progress", "second")


def test_a_real_worker_cannot_close_another_workers_task(local):
    in_review(local, "risk:high")
    herd = Herd(local)
    herd.plan("another")
    closing = "ratchet task review 1 approve Fine; ratchet task status 1 done"
    herd.script("any", f'{closing} 2> "$HOME/refusal"; claim; build; submit')
    herd.run("--once", "--issue", 3)
    assert "herd's worker" in (Path.home() / "refusal").read_text()
    assert (local.state(1), local.state(2)) == ("in-review", "blocked")
