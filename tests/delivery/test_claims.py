import json
import shutil
import subprocess
from pathlib import Path

import pytest

from ratchet import home
from tests.support.board import fire, held, start
from tests.support.repo import Repo
from tests.support.run import ROOT, ok


def take(desk, number, owner="ann", **options):
    return desk.deliver("start", "--issue", number, "--owner", owner, **options)


def give_back(desk, number, *flags, reason="too large", **options):
    return desk.deliver("requeue", "--issue", number, "--reason", reason, *flags, **options)


def test_start_makes_a_marked_worktree_on_fresh_main(desk):
    number = desk.add()
    desk.push({"late.txt": "new\n"})
    claim = take(desk, number)
    worktree = Repo(claim["worktree"])
    assert (claim["result"], claim["priorAttempts"]) == ("claimed", [])
    assert worktree.git("branch", "--show-current") == f"agent/issue-{number}"
    assert (worktree.path / "late.txt").exists()
    assert (worktree.path / ".ratchet-owner").read_text() == "ann\n"
    assert worktree.git("status", "--porcelain") == desk.repo.git("status", "--porcelain") == ""
    assert desk.state(number) == "in-progress"


def test_only_the_holder_resumes(desk):
    number = desk.add()
    desk.start(number).write("half.txt", "half\n")
    refusal = take(desk, number, "bob", code=3)
    assert (refusal["result"], refusal["owner"]) == ("foreign", "ann")
    again = take(desk, number)
    assert again["result"] == "resumed"
    assert (Repo(again["worktree"]).path / "half.txt").exists()


def test_a_draft_blocked_or_closed_item_cannot_be_started(desk):
    closed, draft = desk.add(), desk.add(state="draft")
    blocked, mislabelled = desk.add(after=[draft]), desk.add(after=[draft], state="ready")
    desk.finish(closed)
    for number in (closed, draft, blocked, mislabelled):
        assert take(desk, number, code=4)["result"] == "not-ready"
    assert f"issue-{draft}" not in desk.repo.git("branch")


def test_a_requeued_item_continues_on_its_kept_work(desk):
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"one.txt": "1\n"})
    worktree.write("two.txt", "2\n")
    reason = "fails on --> and <b>; $(touch x)\nsecond line"
    assert give_back(desk, number, "--gate", "tests", reason=reason)["state"] == "ready"
    assert not (worktree.path / ".ratchet-owner").exists()
    claim = take(desk, number, "bob")
    assert claim["priorAttempts"] == [
        {"attempt": 1, "owner": "ann", "gate": "tests", "reason": reason}
    ]
    assert all((worktree.path / name).exists() for name in ("one.txt", "two.txt"))


def test_requeue_deletes_an_empty_branch_and_repeats_harmlessly(desk):
    number = desk.add()
    worktree = desk.start(number)
    assert give_back(desk, number, cwd=worktree.path)["worktree"] is None
    assert give_back(desk, number)["attempt"] == 1
    assert not worktree.path.exists()
    assert f"agent/issue-{number}" not in desk.backend.branches()
    assert len(take(desk, number, "bob")["priorAttempts"]) == 1


def test_uncommitted_work_alone_keeps_the_worktree(desk):
    number = desk.add()
    draft = desk.start(number).write("draft.txt", "words\n")
    desk.repo.git("config", "status.showUntrackedFiles", "no")
    assert give_back(desk, number)["worktree"] == str(draft.parent)
    assert draft.exists()


def test_a_former_owner_cannot_give_back_the_new_owners_claim(desk):
    number = desk.add()
    desk.start(number)
    give_back(desk, number)
    desk.start(number, "bob")
    assert give_back(desk, number, "--owner", "ann", code=3)["result"] == "foreign"
    assert desk.state(number) == "in-progress"


def test_a_worktree_with_a_strangers_mark_is_unsafe(desk):
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"one.txt": "1\n"})
    give_back(desk, number)
    worktree.write(".ratchet-owner", "eve\r\n")
    assert take(desk, number, "bob", code=4)["result"] == "unsafe"
    assert desk.state(number) == "ready"
    worktree.write(".ratchet-owner", "ann\n")  # As a sweep from another machine leaves it.
    assert take(desk, number, "bob")["result"] == "claimed"


def test_a_deleted_worktree_comes_back_with_its_commits(local):
    number = local.add()
    worktree = local.start(number)
    worktree.commit({"one.txt": "1\n"})
    shutil.rmtree(worktree.path)
    assert (local.start(number).path / "one.txt").exists()


def test_a_claim_that_gets_no_worktree_goes_back_with_the_reason(local):
    number = local.add()
    local.repo.git("branch", "agent")  # Then git cannot make agent/issue-1.
    assert take(local, number, code=1)["result"] == "error"
    local.repo.git("branch", "-D", "agent")
    assert "No worktree could be made" in take(local, number)["priorAttempts"][0]["reason"]


def test_a_heartbeat_needs_a_claim(desk):
    number = desk.add()
    assert desk.deliver("heartbeat", "--issue", number, code=4)["result"] == "not-held"
    desk.start(number)
    assert desk.deliver("heartbeat", "--issue", f"#{number}")["result"] == "renewed"


@pytest.mark.parametrize(
    "args",
    [
        ["start", "--issue", "1"],
        ["start", "--issue", "one", "--owner", "ann"],
        ["start", "--issue", "0", "--owner", "ann"],
        ["start", "--issue", "99", "--owner", "ann"],
        ["start", "--issue", "1", "--owner", "two\nlines"],
        ["requeue", "--issue", "1", "--reason", " "],
        ["submit", "--issue", "1", "--body-file", "missing.md"],
        ["next", "--watch", "--interval", "nan"],
    ],
)
def test_bad_arguments_are_one_json_line_and_write_nothing(local, args):
    number = local.add()
    assert local.deliver(*args, code=2)["result"] == "invalid"
    assert (local.state(number), local.backend.records(number)) == ("ready", [])


def test_of_racing_processes_one_wins(local):
    number = local.add()
    command = [ROOT / "bin" / "ratchet", "deliver", "start", "--issue", str(number), "--owner"]
    racers = [subprocess.Popen([*command, f"w{n}"], stdout=subprocess.PIPE) for n in range(4)]
    results = [json.loads(racer.communicate()[0])["result"] for racer in racers]
    assert results.count("claimed") == 1
    assert set(results) <= {"claimed", "foreign", "unsafe"}


def test_a_session_that_ends_uses_an_attempt_and_one_that_returns_has_its_claim(local):
    number = local.add()
    start("s")
    local.start(number, env={"RATCHET_SESSION_ID": "s"})
    assert held(number) == ("in_progress", "s")
    fire("SessionEnd.clear", "s")
    assert local.state(number) == "ready"
    start("s")
    again = take(local, number, env={"RATCHET_SESSION_ID": "s"})
    assert again["result"] == "resumed"
    assert [attempt["reason"] for attempt in again["priorAttempts"]] == ["session s ended"]


def test_any_task_is_an_item(local):
    ok("task", "new", "By hand", "-c", "it works", "--ready")
    assert "- [ ] it works" in take(local, "T-0001")["body"]
    assert "delivery.claim" in ok("task", "show", 1).out
    ok("db", "verify")


def test_the_manuals_place_for_the_description_is_there_and_ignored(local):
    worktree = local.start(local.add())
    (worktree.path / ".ratchet" / "body.md").write_text("Closes #1\n")
    assert worktree.git("status", "--porcelain") == ""


def test_uncommitted_files_that_other_machines_will_lack_are_named(github):
    number = github.add()
    github.start(number).write("notes.txt", "half\n")
    assert "notes.txt" in give_back(github, number)["warnings"][0]
    assert github.backend.fetch(f"agent/issue-{number}") is None


def test_start_does_not_write_through_a_committed_link(local, scratch):
    precious = scratch / "precious"
    precious.write_text("mine\n")
    number = local.add()
    (local.repo.path / ".ratchet-owner").symlink_to(precious)
    local.repo.git("add", "--force", ".ratchet-owner")
    local.repo.git("commit", "-m", "Add a link")
    refusal = take(local, number, code=1)
    assert ".ratchet-owner is not a regular file" in json.dumps(refusal)
    assert precious.read_text() == "mine\n"
    assert local.state(number) == "ready"


def test_requeue_keeps_ignored_files_and_says_where(desk):
    desk.push({".gitignore": "data/\n"})
    number = desk.add()
    labels = desk.start(number).write("data/labels.csv", "a,1\n")
    [warning] = give_back(desk, number)["warnings"]
    [kept] = Path(home.path("kept")).glob("*/data/labels.csv")
    assert not labels.exists()
    assert kept.read_text() == "a,1\n"
    assert str(kept.parents[1]) in warning


def test_start_runs_the_setup_and_its_failure_keeps_the_claim(desk):
    config = desk.repo.path / "ratchet.toml"
    config.write_text(config.read_text() + '\n[worktree]\nsetup = "cp ../../go ready"\n')
    number = desk.add()
    assert "[worktree] setup" in take(desk, number, "ann")["warnings"][0]
    desk.repo.write("go", "")
    resumed = take(desk, number, "ann")
    assert (resumed["result"], resumed["warnings"]) == ("resumed", [])
    assert Path(resumed["worktree"], "ready").exists()
