from unittest import mock

import pytest

from ratchet import clock
from ratchet.errors import RatchetError
from ratchet.vcs import branches
from tests.support.board import held, start
from tests.support.run import ok, ratchet


def merge(desk, *flags, code=0, **options):
    ran = ratchet("deliver", "merge", "--json", *flags, cwd=desk.repo.path, **options)
    assert ran.code == code, ran
    return [(each["result"], each["reason"]) for each in ran.json["items"]]


def waits(desk, **options):
    [(result, reason)] = merge(desk, **options)
    assert result == "waiting"
    return reason


def green(desk, **options):
    number = desk.add(**options)
    worktree = desk.submitted(number)
    desk.pass_checks(number)
    return number, worktree


def test_an_approved_green_change_merges_and_frees_what_waited(desk):
    number, worktree = green(desk)
    later = desk.add(after=[number])
    assert "no approval" in waits(desk)
    desk.approve(number)
    assert merge(desk, "--dry-run")[0][0] == "would-merge"
    assert desk.state(number) == "in-review"
    assert merge(desk)[0][0] == "merged"
    assert desk.on_main(f"item-{number}.txt") == "done"
    assert (desk.state(number), desk.state(later)) == ("closed", "ready")
    [record] = [r.data for r in desk.backend.records(number) if r.kind == "merge"]
    assert (record["sha"], record["tier"]) == (worktree.git("rev-parse", "HEAD"), "normal")
    assert merge(desk) == []


def test_an_approval_of_an_older_commit_never_merges(desk):
    number, worktree = green(desk)
    desk.approve(number)
    worktree.commit({"sneaked.txt": "in\n"})
    desk.submit(number)
    desk.pass_checks(number)
    assert "older commit" in waits(desk)


def test_an_outsider_neither_approves_nor_blocks(desk):
    number, _ = green(desk)
    desk.approve(number, by="outsider")
    assert "no approval" in waits(desk)
    desk.approve(number)
    desk.reject(number, by="outsider")
    assert merge(desk)[0][0] == "merged"


def test_a_rejection_stands_until_its_author_approves(desk):
    number, _ = green(desk)
    desk.approve(number, by="bot")
    desk.reject(number)
    assert "asked for changes" in waits(desk)
    desk.approve(number)
    assert merge(desk)[0][0] == "merged"


def test_high_risk_needs_a_person(desk):
    number, _ = green(desk, labels=["risk:high"])
    later = {"RATCHET_NOW": clock.stamp(clock.now() + 16 * 60)}
    desk.approve(number, by="bot")
    assert "no person" in waits(desk, env=later)
    desk.approve(number)
    assert "15 minutes" in waits(desk, env={"RATCHET_NOW": clock.stamp(clock.now() + 13 * 60)})
    assert merge(desk, env=later)[0][0] == "merged"


def test_a_conflicting_change_waits(desk):
    number, _ = green(desk)
    desk.approve(number)
    desk.push({f"item-{number}.txt": "other\n"})
    assert "conflicts" in waits(desk)


def test_the_board_asks_for_its_done_gate(local):
    number, worktree = green(local)
    ok("task", "uncheck", number, 1)
    local.approve(number)
    assert "unchecked items" in waits(local)
    local.tick(number)
    worktree.write("README.md", "edited\n")
    assert "changed since it was submitted" in waits(local)


def test_the_session_that_did_the_work_cannot_approve_it(local):
    number = local.add()
    local.approve(number, by="bot")  # This registers the session.
    local.start(number, env={"RATCHET_SESSION_ID": "bot"}).commit({"one.txt": "1\n"})
    local.tick(number)
    local.submit(number)
    local.approve(number, by="bot")
    assert "no approval" in waits(local)


@pytest.mark.parametrize("flags", [[], ["--as-owner"]])
def test_no_approval_of_a_herds_worker_counts(local, flags):
    number = local.add()
    local.submitted(number)
    worker = {"RATCHET_SESSION_ID": "herd-0a1b2c3d-7"}
    start(*worker.values())
    ok("task", "review", number, "approve", "Fine by me.", *flags, env=worker)
    assert "no approval that counts" in ok("deliver", "merge").out


def test_uncommitted_work_stops_a_merge_only_if_it_would_be_overwritten(local):
    number, _ = green(local)
    local.approve(number)
    edited = local.repo.write("README.md", "my edit\n")
    in_the_way = local.repo.write(f"item-{number}.txt", "mine\n")
    [(result, reason)] = merge(local, code=1)
    assert result == "skipped"
    assert f"are in the way: item-{number}.txt." in reason
    assert (in_the_way.read_text(), local.state(number)) == ("mine\n", "in-review")
    in_the_way.unlink()
    assert merge(local)[0][0] == "merged"
    assert (edited.read_text(), in_the_way.read_text()) == ("my edit\n", "done\n")


def test_main_need_not_be_checked_out(local):
    number, _ = green(local)
    local.approve(number)
    local.repo.git("switch", "-qc", "mine")
    merge(local)
    assert local.on_main(f"item-{number}.txt") == "done"
    assert not (local.repo.path / f"item-{number}.txt").exists()


def test_a_merge_that_dies_after_main_moved_is_finished_by_the_next(local):
    number, _ = green(local)
    local.approve(number)
    with mock.patch("ratchet.board.done.close", side_effect=KeyboardInterrupt):
        assert ratchet("deliver", "merge").code == 130
    main = local.repo.git("rev-parse", "main")
    assert (local.on_main(f"item-{number}.txt"), held(number)[0]) == ("done", "review")
    merge(local)
    assert (local.repo.git("rev-parse", "main"), held(number)[0]) == (main, "done")


@pytest.mark.slow
def test_the_receipt_counts_each_merge_once(desk):
    ok("task", "new", "Makes a database", cwd=desk.repo.path)
    for merged in (1, 2):
        number, _ = green(desk)
        desk.approve(number)
        assert merge(desk)[0][0] == "merged"
        receipt = ok("receipt", "--json", cwd=desk.repo.path).json
        assert receipt["proof"]["landedTasks"] == merged


def test_a_dirty_main_checkout_is_refused_with_the_names_of_its_files(local):
    tip = local.repo.git("rev-parse", "HEAD")
    local.repo.write("notes.txt", "mine\n")
    with pytest.raises(RatchetError, match=r"with uncommitted files: notes\.txt\."):
        branches.move(str(local.repo.path), "main", tip, expected=tip)
