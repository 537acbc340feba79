import shutil
import time
from pathlib import Path
from unittest import mock

import pytest

from ratchet import home, process, store
from tests.support.board import new, start, task
from tests.support.repo import Repo
from tests.support.run import ok


def begin(*flags):
    task_id = new("Port the parser", *flags)
    claim = ok("task", "claim", task_id, "--worktree")
    return task_id, Repo(Path(claim.out.splitlines()[-1]))


def worktree_of(task_id):
    return Repo(Path(ok("task", "claim", task_id).out.splitlines()[-1]))


def close(task_id):
    return ok("task", "status", task_id, "done", "--why", "it works", "--unreviewed")


def done_on_branch(files):
    task_id, worktree = begin()
    worktree.commit(files)
    close(task_id)
    return worktree


def landed(task_id=1):
    found = task(task_id)
    assert found["status"] == "done"
    return found["landed"]


def test_the_list_can_hold_only_unmerged_tasks(repo):
    done_on_branch({"one.py": "1\n"})
    done_on_branch({"two.py": "2\n"})
    repo.git("merge", "task/T-0001")
    listed = ok("task", "list", "--status", "unmerged", "--limit", 1, "--json").json
    assert [each["id"] for each in listed] == ["T-0002"]


def test_every_screen_says_unmerged_until_the_merge(repo):
    done_on_branch({"parser.py": "1\n"})
    screens = [("task", "show", 1), ("task", "list"), ("task", "search", "parser"), ("board",)]
    screens.append(("status",))
    for screen in screens:
        assert "unmerged" in ok(*screen).out, screen
        assert '"landed":false' in ok(*screen, "--json").out.replace(" ", ""), screen
    assert ok("task", "note", 1, "Waiting.", "--json").json["landed"] is False
    assert "T-0001  unmerged" in start("first").out

    repo.git("merge", "task/T-0001")
    assert "T-0001  unmerged" not in start("second").out
    assert landed()
    for screen in screens:
        assert "unmerged" not in ok(*screen).out, screen


@pytest.mark.parametrize("way", ["merge", "squash", "rebase", "amend"])
def test_each_way_to_merge_counts_after_the_branch_is_deleted(repo, way):
    worktree = done_on_branch({"parser.py": "1\n"})
    repo.commit({"other.py": "1\n"})
    if way == "amend":
        worktree.write("parser.py", "2\n")
        worktree.git("commit", "-qa", "--amend", "--no-edit")
    assert not landed()
    if way == "merge":
        repo.git("merge", "--no-edit", "task/T-0001")
    elif way == "rebase":
        repo.git("cherry-pick", "task/T-0001")
    else:
        repo.git("merge", "--squash", "task/T-0001")
        repo.git("commit", "-m", "Port the parser")
    repo.commit({"parser.py": "3\n"})
    repo.git("worktree", "remove", str(worktree.path))
    repo.git("branch", "-D", "task/T-0001")
    assert landed()


def test_task_land_ends_the_wait(repo):
    done_on_branch({"parser.py": "1\n"})
    ok("task", "land", 1, "--squash")
    assert landed()


def test_work_that_was_thrown_away_has_not_landed(repo):
    worktree = done_on_branch({"parser.py": "1\n"})
    repo.commit({"other.py": "1\n"})
    worktree.git("reset", "--hard", "main")
    assert not landed()
    repo.git("worktree", "remove", str(worktree.path))
    repo.git("branch", "-D", "task/T-0001")
    shutil.rmtree(home.path("cache", "unmerged"))
    assert not landed()


def test_a_base_that_only_origin_has_moved_counts(repo):
    done_on_branch({"parser.py": "1\n"})
    repo.git("update-ref", "refs/remotes/origin/main", "task/T-0001")
    assert landed()


def test_uncommitted_work_must_be_committed_and_then_merged(repo):
    task_id, worktree = begin()
    worktree.write("parser.py", "1\n")
    closed = close(task_id)
    assert closed.out.rstrip().endswith("(done)")  # Scripts read this line.
    assert "unmerged" in closed.err
    worktree.commit({"parser.py": "2\n"})
    assert not landed()
    repo.git("merge", "task/T-0001")
    assert landed()


def test_in_the_main_checkout_only_what_changed_since_the_claim_counts(repo):
    repo.write("my-notes.txt", "mine\n")
    time.sleep(0.05)
    ok("task", "claim", new())
    repo.write("parser.py", "1\n")
    close(1)
    assert not landed()
    repo.git("add", "parser.py")
    repo.git("commit", "-m", "Port the parser")
    assert landed()


def test_a_reopened_task_is_judged_afresh(repo):
    worktree = done_on_branch({"parser.py": "1\n"})
    ok("task", "status", 1, "backlog")
    assert "landed" not in task(1)
    worktree.git("reset", "--hard", "main")
    ok("task", "claim", 1)
    close(1)
    assert landed()


def test_a_task_closed_with_no_record_is_unmerged_only_if_its_worktree_shows_it(repo):
    with mock.patch("ratchet.board.unmerged.detection.of_task", return_value=None):
        done_on_branch({"a.py": "1\n"})
        repo.git("worktree", "remove", str(done_on_branch({"b.py": "1\n"}).path))
        done_on_branch({"c.py": "1\n"}).commit({"later.py": "1\n"})
    shutil.rmtree(home.path("cache", "unmerged"))
    assert [landed(n) for n in (1, 2, 3)] == [False, True, True]


def test_reading_again_starts_no_git_and_takes_no_write_lock(repo):
    done_on_branch({"parser.py": "1\n"})
    repo.commit({"other.py": "1\n"})
    with mock.patch.object(store, "writing", side_effect=AssertionError):
        assert "unmerged" in ok("task", "list").out
        with mock.patch("ratchet.process._start", side_effect=AssertionError):
            assert "unmerged" in ok("task", "list").out


def test_an_unrelated_commit_costs_no_more_git_for_more_tasks(repo):
    counts = []
    for n in range(2):
        done_on_branch({f"parser-{n}.py": "1\n"})
        repo.commit({f"other-{n}.py": "1\n"})
        with mock.patch("ratchet.process._start", wraps=process._start) as run:
            assert ok("task", "list").out.count("unmerged") == n + 1
        counts.append(run.call_count)
    assert counts[0] == counts[1]


def test_a_task_is_judged_against_the_base_that_it_was_claimed_on(repo):
    repo.git("branch", "next")
    ok("task", "claim", new(), "--worktree", "--base", "next")
    worktree_of(1).commit({"parser.py": "1\n"})
    close(1)
    assert not landed()
    repo.git("branch", "-f", "next", "task/T-0001")
    assert landed()


def test_a_later_task_starts_from_all_the_unmerged_work_before_it(repo):
    done_on_branch({"a.py": "1\n"})
    task_id, uncommitted = begin()
    uncommitted.write("b.py", "2\n")
    close(task_id)
    done_on_branch({"a.py": "3\n"})
    repo.commit({"main.py": "4\n"})

    later = new("Later", "--after", 1, "--after", 2, "--after", 3)
    claim = ok("task", "claim", later, "--worktree")
    root = worktree_of(4).path
    texts = [(root / name).read_text() for name in ("a.py", "b.py", "main.py")]
    assert texts == ["1\n", "2\n", "4\n"]
    said = claim.out + claim.err
    assert "from the work of T-0001" in said
    assert "from the work of T-0002" in said
    assert "T-0003 is unmerged too, but conflicts" in said
    assert uncommitted.git("status", "--porcelain") == "?? b.py"
