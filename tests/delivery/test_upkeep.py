"""Verdicts, the sweep, and what `next` makes of them."""

import json
import subprocess
from pathlib import Path

import pytest

from ratchet import clock, home
from ratchet.delivery.watch import Watcher
from tests.support.board import claimed, fire, held, start
from tests.support.run import ROOT, ok


def run(desk, verb, *flags, hours=0):
    env = {"RATCHET_NOW": clock.stamp(clock.now() + hours * 3600)} if hours else {}
    ran = ok("deliver", verb, "--json", *flags, cwd=desk.repo.path, env=env)
    return [(each["issue"], each["result"]) for each in ran.json["items"]]


def test_a_rejection_sends_an_item_back_once(desk):
    number = desk.add()
    desk.submitted(number)
    desk.reject(number, by="outsider")
    assert run(desk, "verdict") == []
    desk.reject(number, "Why not a list?")
    assert run(desk, "verdict") == [(number, "changes-requested")]
    resumed = desk.deliver("start", "--issue", number, "--owner", "ann")
    assert [each["text"] for each in resumed["feedback"]] == ["Why not a list?"]
    desk.submit(number)  # An answer, with no new commit.
    assert (run(desk, "verdict"), desk.state(number)) == ([], "in-review")


def test_a_rejection_counts_though_the_branch_has_moved_since(github):
    number = github.add()
    worktree = github.submitted(number)
    github.reject(number)
    worktree.commit({"more.txt": "more\n"})
    worktree.git("push", "-q", "origin", "HEAD")
    assert run(github, "verdict") == [(number, "changes-requested")]


def test_a_rejection_of_commits_that_were_never_submitted_counts(local):
    number = local.add()
    local.submitted(number).commit({"more.txt": "more\n"})
    local.reject(number)
    assert ok("status", "--json").json["queue"]["action"].startswith("Rework T-0001.")
    assert local.deliver("next")["result"] == "rework"


def test_a_submission_answers_a_rejection_that_no_verdict_has_seen(desk):
    number = desk.add()
    desk.submitted(number)
    desk.reject(number)
    desk.submit(number)
    assert (run(desk, "verdict"), desk.state(number)) == ([], "in-review")


def test_a_rejection_that_came_during_the_rework_is_not_taken_for_answered(local, monkeypatch):
    number = local.add()
    worktree = local.submitted(number)
    local.reject(number)
    run(local, "verdict")
    local.start(number)
    monkeypatch.setenv("RATCHET_NOW", clock.stamp(clock.now() + 60))
    local.reject(number, "And another thing.", by="bot")
    worktree.commit({"more.txt": "more\n"})
    local.submit(number)
    assert run(local, "verdict") == [(number, "changes-requested")]


def test_the_conflict_label_is_kept_current(desk):
    number = desk.add()
    worktree = desk.submitted(number, {"README.md": "mine\n"})
    desk.push({"README.md": "theirs\n"})
    assert (run(desk, "verdict"), run(desk, "verdict")) == ([(number, "conflict")], [])
    assert desk.deliver("next")["reason"] == "conflict"
    worktree.git("merge", "-X", "ours", "-m", "resolve", desk.backend.fetch("main"))
    desk.submit(number)
    assert run(desk, "verdict") == [(number, "resolved")]


def test_a_silent_claim_is_swept_and_a_heartbeat_saves_it(desk):
    number = desk.add()
    desk.start(number)
    assert run(desk, "sweep", hours=1) == []
    assert run(desk, "sweep", "--stale-hours", 5, hours=3) == []
    assert run(desk, "sweep", hours=3) == [(number, "requeued")]
    [attempt] = desk.deliver("start", "--issue", number, "--owner", "bob")["priorAttempts"]
    assert (attempt["owner"], attempt["swept"]) == ("ann", True)


def test_a_heartbeat_a_commit_and_a_late_review_are_activity(local, monkeypatch):
    beating, committing, reviewed, silent = (local.add() for _ in range(4))
    worktrees = {number: local.start(number) for number in (beating, committing, silent)}
    local.submitted(reviewed)
    soon = clock.stamp(clock.now() + 2 * 3600)
    monkeypatch.setenv("RATCHET_NOW", soon)
    monkeypatch.setenv("GIT_COMMITTER_DATE", soon)
    local.deliver("heartbeat", "--issue", beating)
    worktrees[committing].commit({"one.txt": "1\n"})
    local.reject(reviewed)
    run(local, "verdict")
    assert run(local, "sweep", hours=1) == [(silent, "requeued")]
    assert len(run(local, "sweep", hours=3)) == 3


def test_an_open_change_stays_in_review_and_a_missing_one_does_not(desk):
    waiting, empty = desk.add(), desk.add()
    desk.submitted(waiting)
    desk.start(empty)
    desk.backend.set_state(desk.backend.item(empty), "in-review")
    assert run(desk, "sweep", hours=100) == [(empty, "requeued")]


def test_rework_of_a_closed_change_is_not_swept_from_under_its_worker(github):
    number = github.add()
    github.submitted(number)
    github.reject(number)
    pull = github.pull_of(number)
    github.hub.close(pull)
    github.hub.issues[pull]["closed_at"] = "2020-01-01T00:00:00Z"
    github.start(number)
    assert run(github, "sweep") == []
    assert run(github, "sweep", hours=3) == [(number, "requeued")]


def test_the_sweep_leaves_work_taken_by_hand_unless_its_session_is_dead(local):
    at_work, in_review = claimed("terminal"), claimed("terminal")
    ok("task", "status", in_review, "review")
    forgotten = claimed("gone")
    assert run(local, "sweep", hours=100) == [(3, "requeued")]
    assert [held(each)[0] for each in (at_work, in_review, forgotten)] == [
        "in_progress",
        "review",
        "ready",
    ]


def test_rework_outlives_the_session_that_submitted(local):
    number = local.add()
    start("worker")
    local.start(number, env={"RATCHET_SESSION_ID": "worker"}).commit({"one.txt": "1\n"})
    local.submit(number, env={"RATCHET_SESSION_ID": "worker"})
    fire("SessionEnd.clear", "worker")
    local.reject(number)
    run(local, "verdict")
    start("other")
    assert (run(local, "sweep"), local.state(number)) == ([], "changes-requested")


def test_next_takes_rework_then_priority_then_age(desk):
    rejected = desk.add(priority="low")
    desk.submitted(rejected)
    _, older, _ = (desk.add(priority=each) for each in ("medium", "high", "high"))
    assert desk.deliver("next")["issue"] == older
    desk.reject(rejected)
    picked = desk.deliver("next")
    assert (picked["result"], picked["issue"], picked["owner"]) == ("rework", rejected, "ann")
    assert desk.deliver("next", "--owner", "bob")["issue"] == older


@pytest.mark.slow
def test_next_brings_main_forward_and_removes_only_finished_worktrees(desk):
    clean, dirty = desk.add(), desk.add()
    for number in (clean, dirty):
        desk.finish(number)
    notes = desk.repo.write(f".worktrees/issue-{dirty}/notes.txt", "mine\n")
    picked = desk.deliver("next")
    assert picked["result"] == "empty"
    assert picked["removed"] == [str(desk.repo.path / ".worktrees" / f"issue-{clean}")]
    assert notes.exists()
    assert "holds work that main lacks: notes.txt." in picked["warnings"][0]
    assert (desk.repo.path / f"item-{dirty}.txt").exists()


@pytest.mark.parametrize("verb", ["sweep", "next"])
@pytest.mark.slow
def test_removing_a_worktree_names_the_files_that_are_kept(desk, verb):
    desk.push({".gitignore": "data/\n"})
    number = desk.add()
    if verb == "sweep":
        desk.start(number)
    else:
        desk.finish(number)
    labels = desk.repo.write(f".worktrees/issue-{number}/data/labels.csv", "a,1\n")
    later = {"RATCHET_NOW": clock.stamp(clock.now() + 100 * 3600)}
    said = ok("deliver", verb, cwd=desk.repo.path, env=later).out
    [kept] = Path(home.path("kept")).glob("*/data/labels.csv")
    assert (labels.exists(), kept.read_text()) == (False, "a,1\n")
    assert str(kept.parents[1]) in said


def test_next_keeps_the_worktree_that_it_runs_in(local):
    number = local.add()
    local.finish(number)
    worktree = local.repo.path / ".worktrees" / f"issue-{number}"
    picked = local.deliver("next", cwd=worktree)
    assert (picked["removed"], "from another folder" in picked["warnings"][0]) == ([], True)
    assert local.deliver("next")["removed"] == [str(worktree)]


@pytest.mark.parametrize("saved", [b"\xff", b"{", b"[]", b'{"x": []}', b'{"1": 5}'])
@pytest.mark.slow
def test_the_watcher_starts_afresh_from_a_damaged_file(local, saved):
    number = local.add()
    local.submitted(number)
    local.reject(number)
    home.write("watch", home.key(str(local.repo.path)), data=saved)
    assert [event["event"] for event in Watcher(local.backend).poll()] == ["rework"]


def test_an_agents_event_command_is_no_way_round_the_guard(local):
    env = {"RATCHET_ON_EVENT": "cat .env", "RATCHET_SESSION_ID": "agent"}
    refused = local.deliver("next", "--watch", code=1, env=env)
    assert "env-files" in refused["error"]


def test_the_watcher_tells_each_thing_once_across_restarts(desk, monkeypatch, scratch):
    monkeypatch.setenv("RATCHET_ON_EVENT", 'echo "$RATCHET_EVENT $RATCHET_ISSUE" >> "$TMPDIR/told"')
    number = desk.add()
    desk.submitted(number)

    def news():
        return [event["event"] for event in Watcher(desk.backend).poll()]

    assert news() == []
    desk.reject(number)
    assert (news(), news()) == (["rework"], [])
    desk.approve(number)
    desk.pass_checks(number)
    assert news() == ["note"]
    run(desk, "merge")
    desk.deliver("next")
    assert (news(), news()) == (["advance"], [])
    last = json.loads((desk.repo.path / ".ratchet" / "last-event.json").read_text())
    assert (last["event"], last["issue"]) == ("advance", number)
    assert (scratch / "tmp" / "told").read_text().split()[::2] == ["rework", "note", "advance"]
    assert desk.repo.git("status", "--porcelain") == ""


def test_watch_prints_a_line_for_each_event(local):
    number = local.add()
    local.submitted(number)
    command = [ROOT / "bin" / "ratchet", "deliver", "next", "--watch", "--interval", "0.05"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watcher:
        local.reject(number)
        line = watcher.stdout.readline()
        watcher.kill()
    assert json.loads(line)["result"] == "rework"


def test_next_names_the_files_of_commits_that_came_after_the_merge(local):
    number = local.add()
    local.finish(number)
    worktree = f".worktrees/issue-{number}"
    local.repo.write(f"{worktree}/late.txt", "mine\n")
    local.repo.git("-C", worktree, "add", "late.txt")
    local.repo.git("-C", worktree, "commit", "-m", "Late work")
    assert "holds work that main lacks: late.txt." in local.deliver("next")["warnings"][0]
