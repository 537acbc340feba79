"""A whole queue, from plan files to main, with everything going wrong once."""

import os
import signal
import time

import pytest

from tests.support.herd import Herd, is_running, until
from tests.support.run import ok

KILLED, RED, REJECTED = 1, 2, 3
BLOCKERS = {4: [1], 5: [2, 3], 6: [4, 5]}
SLUGS = dict(enumerate("abcdef", 1))


def play_everyone_else(desk, herd, reviewed):
    """The reviewer, who reads each submission once, and the workflows."""
    time.sleep(0.3)
    for submitted in herd.events("pr-detected"):
        number = submitted["issue"]
        if submitted["head"] in reviewed:
            continue
        if number == REJECTED and number not in reviewed.values():
            desk.reject(number, "Handle the empty file.")
            verbs = ["verdict"]
        else:
            desk.approve(number)
            desk.pass_checks(number)
            ok("deliver", "merge")
            verbs = ["unblock", "sweep"]
        reviewed[submitted["head"]] = number
        for verb in verbs if desk.name == "github" else []:
            ok("deliver", verb)


@pytest.mark.slow
def test_six_plans_drain_through_three_workers(desk):
    herd = Herd(desk)
    herd.configure(pollSeconds=1)
    herd.plan(
        **{
            slug: {"blocked_by": [f"0001-{SLUGS[other]}" for other in BLOCKERS.get(number, [])]}
            for number, slug in SLUGS.items()
        }
    )
    herd.script(f"{KILLED}.1", "claim; build; echo unsaved > notes.txt; hang")
    herd.script(
        f"{RED}.1",
        'claim; : > broken; build; submit; [ $? = 5 ] && requeue --gate unbroken --reason "Red."',
    )
    herd.script(f"{RED}.2", "claim; rm broken; build; submit")

    reviewed = {}
    with herd.running("--issues", "1,2,3,4,5,6") as process:
        worker, child = herd.hanging(KILLED)
        os.kill(worker, signal.SIGKILL)
        until(lambda: play_everyone_else(desk, herd, reviewed) or process.poll() is not None, 240)
    assert process.returncode == 0, herd.output

    assert [desk.state(number) for number in SLUGS] == ["closed"] * 6
    assert {number: herd.launches(number) for number in SLUGS} == {
        KILLED: ["dispatch", "resume"],
        RED: ["dispatch", "dispatch"],
        REJECTED: ["dispatch", "rework"],
    } | {number: ["dispatch"] for number in BLOCKERS}
    for number in SLUGS:
        turns = "turn 1" if number in BLOCKERS else "turn 1\nturn 2"
        assert desk.on_main(f"item-{number}.txt") == turns
        assert len(set(herd.launches(number, "owner"))) == 1
    assert desk.on_main("notes.txt") == "unsaved"
    assert herd.started(KILLED, 2)["result"] == "resumed"
    assert [each["gate"] for each in herd.started(RED, 2)["priorAttempts"]] == ["unbroken"]
    assert [each["text"] for each in herd.started(REJECTED, 2)["feedback"]] == [
        "Handle the empty file."
    ]
    assert sum(len(herd.attempts(number)) for number in SLUGS) == 1

    running, most, submitted = set(), 0, set()
    for event in herd.events():
        if event["kind"] in ("dispatch", "resume", "rework"):
            assert event["issue"] not in running
            assert submitted.issuperset(BLOCKERS.get(event["issue"], []))
            running.add(event["issue"])
            most = max(most, len(running))
        elif event["kind"] == "worker-exit":
            running.remove(event["issue"])
        elif event["kind"] == "pr-detected":
            submitted.add(event["issue"])
    assert (most, running, herd.escalations()) == (3, set(), [])
    assert not is_running(child)
    assert "failed" not in herd.output
    assert len(desk.repo.git("worktree", "list").splitlines()) == 1
    assert desk.repo.git("status", "--porcelain") == ""
    assert (desk.repo.path / "item-6.txt").exists()
    assert herd.status()["items"] == []
