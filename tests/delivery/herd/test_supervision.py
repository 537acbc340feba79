"""What the herd does about each way that a worker can end."""

import json
import os

import pytest

from tests.support.board import at
from tests.support.delivery import GATES
from tests.support.herd import Herd, is_running
from tests.support.run import ok, ratchet


def test_once_takes_the_top_item_to_review_and_waits(herd):
    herd.plan("a", b={"priority": "high"})
    ran = herd.run("--once", "--max", 1)
    assert [herd.desk.state(1), herd.desk.state(2)] == ["ready", "in-review"]
    kinds = sorted(event["kind"] for event in herd.events())
    assert kinds == ["claim-detected", "dispatch", "pr-detected", "worker-exit"]
    assert all(f" {kind} T-0002: " in ran.out for kind in kinds)
    assert "T-0002  in-review  clean" in ok("herd", "status").out


def test_once_gives_back_what_its_crashed_worker_held(herd):
    herd.plan("a")
    herd.script(1, "claim; build; exit 7")
    herd.run("--once")
    assert (herd.desk.state(1), herd.launches()) == ("ready", ["dispatch"])
    assert [each["reason"] for each in herd.attempts(1)] == ["The herd's worker exited 7."]


def test_crashes_resume_up_to_the_cap_and_naming_the_item_starts_afresh(herd):
    herd.configure({"resume": [*herd.launch, "again"]}, reworkCap=1)
    herd.plan("a")
    herd.script(1, "claim; exit 7")
    herd.run("--issue", 1)
    assert herd.launches() == ["dispatch", "resume"]
    assert [herd.arguments(1, turn)[1:] for turn in (1, 2)] == [[], ["again"]]
    assert (herd.desk.state(1), len(herd.attempts(1))) == ("ready", 1)
    (entry,) = herd.escalations()
    assert "T-0001\n" in entry
    assert "exited 7, and reworkCap is reached after 2 workers" in entry
    assert herd.launches(key="log")[-1] in entry
    assert "ratchet herd run --issue 1" in entry

    assert "T-0001: it was given up" in herd.run("--once").out
    assert (len(herd.launches()), len(herd.escalations())) == (2, 1)
    assert herd.status()["items"][0]["givenUp"]
    herd.run("--once", "--issue", "T-0001")
    assert herd.launches(key="retries") == [0, 1, 0]


def test_an_item_that_its_workers_keep_giving_back_meets_the_cap(herd):
    herd.configure(reworkCap=0)
    herd.plan("a")
    herd.script(1, "claim; requeue --reason 'Too large.'")
    herd.run("--issue", 1)
    assert [each["reason"] for each in herd.attempts(1)] == ["Too large."]
    assert "returned to the queue, and reworkCap" in herd.escalations()[0]


@pytest.mark.parametrize("script", ["claim; build", "true"])
def test_a_clean_exit_with_nothing_submitted_is_escalated(herd, script):
    herd.plan("a")
    herd.script(1, script)
    herd.run("--issue", 1)
    assert (herd.desk.state(1), herd.launches()) == ("ready", ["dispatch"])
    assert len(herd.attempts(1)) == (script != "true")
    assert ["exited cleanly without submitting" in each for each in herd.escalations()] == [True]


def test_a_worker_that_never_claims_is_stopped_and_counts_against_its_adapter(herd):
    herd.configure(claimTimeoutSeconds=0.1, reworkCap=0)
    herd.plan("a")
    herd.script(1, "hang")
    ran = herd.run(code=1)
    assert [event["reason"] for event in herd.events("worker-kill")] == ["no-claim"] * 2
    assert "No adapter can run: script keeps failing to launch" in ran.err
    assert "made no claim in time" in herd.escalations()[0]
    assert herd.attempts(1) == []


def test_overtime_is_stopped_with_all_that_it_started(herd, monkeypatch):
    herd.configure(reworkCap=0, claimTimeoutSeconds=5000)
    herd.plan("a")
    herd.script(1, "claim; hang")
    hours_pass = lambda self, number: 3601 * (herd.folder / "pids-1").exists()  # noqa: E731
    monkeypatch.setattr("ratchet.delivery.herd.work.workers.Workers.age", hours_pass)
    herd.run("--issue", 1)
    assert not any(map(is_running, herd.hanging(1)))
    assert [each["reason"] for each in herd.attempts(1)] == ["The herd's worker ran out of time."]


@pytest.mark.slow
def test_each_rejection_and_conflict_starts_one_rework_up_to_the_cap(herd):
    herd.plan("a")
    herd.script("1.3", "claim; git merge -q -X ours main -m Resolve; submit")
    herd.run("--once")
    herd.desk.reject(1)
    herd.run("--once")
    herd.run("--once")
    assert herd.launches() == ["dispatch", "rework"]
    herd.desk.push({"item-1.txt": "someone else's\n"})
    herd.run("--once")
    assert "conflicts with main" in herd.arguments(1, 3)[0]
    assert herd.escalations() == []
    herd.desk.reject(1, "Still not right.")
    herd.run("--once")
    assert herd.launches() == ["dispatch", "rework", "rework"]
    assert "It needs rework, and reworkCap" in herd.escalations()[0]
    assert (herd.desk.state(1), herd.attempts(1)) == ("changes-requested", [])


def test_a_change_that_is_red_with_main_in_it_is_reworked(herd):
    herd.plan("a")
    herd.run("--once")
    herd.desk.approve(1)
    herd.desk.pass_checks(1)
    herd.desk.push({"GATES.md": GATES.replace("broken`", "item-1.txt`")})
    ratchet("deliver", "merge", cwd=herd.desk.repo.path)
    if herd.desk.name == "github":
        herd.run("--once")
        assert (herd.launches(), herd.escalations()) == (["dispatch"], [])
        herd.desk.hub.check(herd.desk.pull_of(1), "failure")
        ratchet("deliver", "merge", cwd=herd.desk.repo.path)
    herd.run("--once")
    assert herd.launches() == ["dispatch", "rework"]


def test_a_claim_that_is_not_its_own_is_escalated_and_left(herd):
    herd.plan("a", "b")
    herd.script(1, "RATCHET_OWNER=stranger; claim; exit 1")
    herd.script(2, "RATCHET_OWNER=herd-elsewhere-2; claim; exit 1")
    for number in (1, 2):  # Apart, or one's poll could sweep the other's dead claim.
        herd.run("--issue", number)
        assert herd.desk.state(number) == "in-progress"
    assert ["held by stranger" in each for each in herd.escalations()] == [True]


def test_a_worker_that_claims_under_another_id_is_not_started_without_end(herd):
    herd.configure(reworkCap=0)
    herd.plan("a")
    herd.script(1, "RATCHET_OWNER=stranger; claim; exit 1")
    herd.run("--issue", 1)
    ratchet("deliver", "requeue", "--issue", 1, "--owner", "stranger", "--reason", "Gone")
    herd.run("--once")
    assert len(herd.launches()) == 1
    assert "reworkCap is reached" in herd.escalations()[-1]


def test_what_is_wrong_on_github_is_escalated_once(github):
    herd = Herd(github)
    herd.plan("a")
    herd.run("--once")
    pull = github.hub.issues[github.pull_of(1)]
    for edit in ({"body": "Fixes things."}, {"state": "closed"}):
        pull.update(edit)
        herd.run("--once")
        herd.run("--once")
    body, state = herd.escalations()
    assert "does not begin with `Closes #1`" in body
    assert "is in-review but has no open pull request" in state
    assert (github.state(1), herd.launches()) == ("in-review", ["dispatch"])


def test_a_lock_with_no_claim_and_two_states_are_escalated(github):
    herd = Herd(github)
    herd.plan("a", "b")
    github.repo.git("push", "-q", "origin", "main:refs/heads/agent/issue-1")
    herd.script(2, "exit 1")
    herd.run("--issue", 1)
    herd.run("--once", "--issue", 2, code=1)
    github.hub.set_labels(2, ["state:ready", "state:in-review"])
    herd.run("--once")
    lock, state = herd.escalations()
    assert "its lock is taken" in lock
    assert "has no state label, or several" in state
    assert herd.launches(key="issue") == [2]


def test_closing_an_item_stops_its_worker(herd):
    herd.plan("a")
    herd.script(1, "hang")
    with herd.running("--once") as process:
        pids = herd.hanging(1)
        herd.desk.backend.set_state(herd.desk.backend.item(1), "closed")
        assert process.wait(120) == 0
    assert not any(map(is_running, pids))
    assert [event["reason"] for event in herd.events("worker-kill")] == ["closed"]


def test_the_cost_cap_ends_the_run(herd):
    usage = {"costUsd": r"cost \$([\d.]+)", "tokensIn": r"in ([\d,]+)", "tokensOut": "(never)"}
    herd.configure({"usage": usage}, maxCostUsd=1, maxWorkers=1)
    herd.plan("a", "b")
    herd.script("any", "claim; echo 'cost $0.25 cost $1.25 in 1,200'; exit 1")
    herd.run()
    assert herd.launches(key="issue") == [1]
    assert herd.status()["items"][0]["usage"] == {"costUsd": 1.25, "tokensIn": 1200}
    assert ["reached its maxCostUsd of $1" in each for each in herd.escalations()] == [True]


def test_a_killed_worker_counts_toward_the_cost_cap(herd):
    message = {"id": "a", "model": "claude-haiku-4-5", "usage": {"output_tokens": 400_000}}
    line = json.dumps({"type": "assistant", "message": message})
    herd.configure({"usage": {"tokensIn": r"in (\d+)"}}, maxCostUsd=1, maxWorkers=1)
    herd.plan("a", "b")
    herd.script("any", f"claim; echo 'in 7'; echo '{line}'; kill -9 $$")
    herd.run()
    assert herd.launches(key="issue") == [1]
    assert herd.status()["items"][0]["usage"] == {"costUsd": 2, "tokensIn": 7, "tokensOut": 400_000}


def test_a_dry_run_changes_nothing(herd):
    herd.plan("a", "b", "c")
    herd.desk.add("No plan", priority="high")
    lines = [line[9:] for line in herd.run("--dry-run", "--max", 2).out.splitlines()]
    assert lines[0].startswith("skipped T-0004")
    assert lines[1:] == [f"would dispatch T-000{n} with script" for n in (1, 2)]
    assert (herd.events(), herd.desk.backend.records(4)) == ([], [])
    assert os.listdir(herd.repo.path / ".ratchet") == ["herd.json"]


def test_no_named_item_is_eligible(herd):
    herd.plan("a", "b", c={"blocked_by": ["0001-a"]}, d={"criteria": ()})
    herd.desk.start(2)
    said = herd.run("--issues", "2,3,4,99", code=3).err
    for reason in ("T-0002 is in-progress", "T-0003 is blocked", "T-0004 is draft", "99 is not"):
        assert reason in said
    assert herd.events() == []


@pytest.mark.parametrize("args", ["--max 0", "--issue x", "--issues 1,,2", "--issues=", "now"])
def test_bad_arguments(repo, args):
    ran = ratchet("herd", "run", *args.split())
    assert (ran.code, ran.err.count("\n")) == (2, 1)


def test_it_sweeps_the_board_and_prunes_only_its_own_old_logs(herd):
    herd.plan("a")
    herd.script(1, "exit 1")
    herd.desk.start(1, env=at(0))
    names = ("issue-7-20200101T000000Z-1.log", "issue-notes.log", "issue-8-20200101T000000Z-1.log")
    old, theirs, recent = (herd.repo.write(f".ratchet/logs/{name}", "x") for name in names)
    for path in (old, theirs):
        os.utime(path, (0, 0))
    os.utime(recent, (2e9, 2e9))
    herd.run("--once", code=1, env=at(180))
    assert [each.get("swept") for each in herd.attempts(1)] == [True]
    assert herd.launches() == ["dispatch"]
    assert [path.exists() for path in (old, theirs, recent)] == [False, True, True]
