"""Review flags on a task: when they are raised, who accepts them, and what they hold up."""

import os

import pytest

from ratchet import store
from ratchet.board import reminders
from ratchet.store import events
from tests.support.agent import Agent
from tests.support.board import new, task
from tests.support.repo import Repo
from tests.support.run import ok, ratchet

TEST = "def test_sum():\n    assert 1 + 2 == 3\n\n\ndef test_more():\n    assert 2 + 2 == 4\n"
GUTTED = TEST.replace("assert 1 + 2 == 3", "pass")
APPROVE = ("task", "review", 1, "approve", "Read it")
ACCEPT = (*APPROVE, "--as-owner", "--accept", "tests-weakened")
DONE = ("task", "status", 1, "done")


def raised():
    return [flag["id"] for flag in task()["flags"]]


def refusal():
    ran = ratchet(*DONE)
    assert ran.code == 1
    return ran.err


def start(repo, *options, strict=True, proof="test -f tests/test_a.py"):
    config = f"[review]\nstrict = {str(strict).lower()}\n"
    repo.commit({"tests/test_a.py": TEST, "ratchet.toml": config})
    new("T", "-c", "works", "--proof", f"1={proof}")
    return ok("task", "claim", 1, *options)


@pytest.fixture
def work(repo):
    return Repo(start(repo, "--worktree").out.splitlines()[-1])


@pytest.fixture
def gutted(work):
    work.write("tests/test_a.py", GUTTED)
    ok("task", "check", 1, 1)
    return work


def test_added_code_and_tests_raise_nothing(work):
    work.write("tests/test_a.py", TEST + "\n\ndef test_new():\n    assert f()\n")
    work.write("app.py", "def f():\n    return 1\n")
    assert task()["flags"] == []


def test_an_open_flag_is_named_and_holds_the_task_until_it_is_accepted(gutted):
    assert "assert 1 + 2 == 3" in ok("task", "show", 1).out
    assert "--accept tests-weakened" in ok(*APPROVE, "--as-owner").out
    assert "--accept tests-weakened" in refusal()
    assert "open review flags" not in ok(*ACCEPT).out
    ok(*DONE)
    assert [flag["accepted"] for flag in task()["flags"]] == [True]


def test_without_the_key_a_flag_holds_nothing_up(repo):
    start(repo, strict=False)
    repo.write("tests/test_a.py", GUTTED)
    ok("task", "check", 1, 1)
    ok(*APPROVE, "--as-owner")
    ok(*DONE)
    assert raised() == ["tests-weakened"]


def test_a_later_weakening_opens_the_flag_again(gutted):
    ok(*ACCEPT)
    gutted.write("tests/test_a.py", GUTTED.replace("== 4", "> 0"))
    ok(*APPROVE, "--as-owner")
    assert "tests-weakened" in refusal()


def test_an_approval_that_does_not_count_accepts_nothing(gutted):
    ok(*APPROVE, "--accept", "tests-weakened")
    ok(*APPROVE, "--as-owner")
    assert "tests-weakened" in refusal()


def test_another_session_can_accept(gutted, scratch):
    Agent.start("other", scratch).ok(*APPROVE, "--accept", "tests-weakened")
    ok(*DONE)


def test_merging_by_hand_does_not_hide_a_flag(repo, gutted):
    gutted.commit({"tests/test_a.py": GUTTED})
    ok(*APPROVE, "--as-owner")
    repo.git("merge", "--ff-only", "task/T-0001")
    assert "tests-weakened" in refusal()


def test_an_unknown_flag_records_no_verdict(gutted):
    assert "tests-weakened" in ratchet(*APPROVE, "--accept", "weak").err
    assert "task.review" not in [event["kind"] for event in task()["events"]]


def test_in_the_main_checkout_the_base_is_the_content_at_the_claim(repo):
    repo.commit({"tests/test_old.py": TEST})
    new("T")
    repo.write("tests/test_old.py", GUTTED)
    ok("task", "claim", 1)
    assert raised() == []
    repo.commit({"tests/test_old.py": GUTTED.replace("== 4", "> 0")})
    assert raised() == ["tests-weakened"]


def test_a_proof_changed_to_true_is_flagged_until_it_is_put_back(work):
    ok("task", "edit", 1, "--proof", "1=true", "--why", "easier")
    assert raised() == ["criteria-changed"]
    ok("task", "edit", 1, "--proof", "1=test -f tests/test_a.py", "--why", "back")
    assert raised() == []


def test_a_removed_criterion_is_flagged(work):
    ok("task", "edit", 1, "-c", "another")
    assert raised() == []
    ok("task", "edit", 1, "--remove-item", 1, "--why", "hard")
    assert raised() == ["criteria-changed"]


@pytest.mark.parametrize(
    "proof",
    [
        "{main}/.venv/bin/pytest",
        "{up}/.venv/bin/pytest",
        "cd {up} && make",
        "PYTHONPATH={main} make",
    ],
)
def test_a_proof_that_uses_the_main_checkout_is_flagged(repo, work, proof):
    up = os.path.relpath(repo.path, work.path)
    ok("task", "edit", 1, "-c", "more", "--proof", "2=" + proof.format(main=repo.path, up=up))
    assert raised() == ["proof-outside"]


@pytest.mark.parametrize("options", [(), ("--worktree",)])
@pytest.mark.parametrize(
    ("proof", "flags"), [("test -f app.py", []), ("test -f tests/b.py", ["proof-passes-on-base"])]
)
def test_a_proof_is_tried_on_the_base_with_the_new_tests(repo, options, proof, flags):
    repo.commit({"notes.txt": "a"})
    claimed = start(repo, *options, proof=proof)
    work = Repo(claimed.out.splitlines()[-1]) if options else repo
    work.write("app.py", "new\n")
    work.write("tests/b.py", "new = 1\n")
    ok("task", "status", 1, "review")
    assert raised() == flags


def test_the_brief_of_a_reviewer_has_the_flags(repo, gutted):
    ok("task", "status", 1, "review")
    with store.reading() as db:
        history = events.about(db, str(repo.path), "T-0001")
    assert "tests-weakened: it rewrote" in reminders.review_flags(history)
