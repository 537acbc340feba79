"""Less usual roads through `task land`, by which main could go red or nothing could land."""

import os
import venv

import pytest

from tests.support.board import held, new
from tests.support.landing import approve, approved, project, worktree_count
from tests.support.repo import Repo
from tests.support.run import ok, ratchet


@pytest.fixture(autouse=True)
def _project(repo):
    project(repo)


def land(*args):
    return ratchet("task", "land", *args)


def claimed_in_main_checkout():
    new("Work", "-c", "done")
    ok("task", "claim", 1, "--session", "worker")
    ok("task", "check", 1, 1, "--session", "worker")


def test_a_pass_that_an_ignored_file_brought_about_is_not_trusted(repo):
    work = approved({"a.txt": "a"}, proof="sh run.sh")
    work.write("settings.log", "true\n")
    work.commit({"use_settings.sh": ". ./settings.log\n"})
    approve(1)
    tip = repo.git("rev-parse", "main")
    assert "settings.log" in land(1).err
    assert repo.git("rev-parse", "main") == tip


def test_closing_a_task_unreviewed_does_not_hide_its_flags(repo):
    new("Work", "-c", "done")
    work = ok("task", "claim", 1, "--worktree").out.splitlines()[-1]
    Repo(work).commit({"run.sh": "true\n"})
    ok("task", "check", 1, 1)
    ok("task", "status", 1, "done", "--unreviewed")
    refusal = land(1).err
    assert "runner-changed" in refusal
    assert "task status T-0001 backlog" in refusal


def test_removing_the_worktree_before_the_review_does_not_hide_its_flags(repo):
    new("Work", "-c", "done", "--proof", "1=test -d .")
    work = ok("task", "claim", 1, "--worktree").out.splitlines()[-1]
    Repo(work).commit({"run.sh": "true\n"})
    ok("task", "check", 1, 1)
    repo.git("worktree", "remove", work)
    ok("task", "review", 1, "approve", "Fine", "--as-owner")
    assert "runner-changed" in land(1).err
    approve(1)
    ok("task", "land", 1)


def test_a_file_that_is_dropped_from_git_but_left_on_disk_is_flagged(repo):
    repo.commit({"tests/test_a.py": "def test_a():\n    assert 1 + 1 == 2\n"})
    work = approved({".gitignore": ".worktrees/\ntest_a.py\n"})
    work.git("rm", "--cached", "tests/test_a.py")
    work.git("commit", "-m", "Stop tracking it")
    ok("task", "review", 1, "approve", "Fine", "--as-owner")
    assert "tests-weakened" in land(1).err


def test_an_approval_survives_a_rebase_on_the_base_that_the_claim_chose(repo):
    repo.git("switch", "-c", "release")
    repo.commit({"one.txt": "1"})
    work = approved({"a.txt": "a"}, worktree=("--base", "release"))
    repo.commit({"two.txt": "2"})
    work.git("rebase", "release")
    ok("task", "land", 1)


def test_a_gone_worktrees_path_is_not_printed(repo):
    new("Work", "-c", "done", "--proof", "1=test -d .")
    work = ok("task", "claim", 1, "--worktree").out.splitlines()[-1]
    repo.git("worktree", "remove", work)
    refusal = ratchet("task", "check", 1, 1).err
    assert "is gone" in refusal
    assert work not in refusal


def test_commits_from_before_the_claim_are_flagged_if_they_would_land(repo):
    repo.git("switch", "-c", "feature")
    repo.commit({"run.sh": "true\n"})
    claimed_in_main_checkout()
    ok("task", "review", 1, "approve", "Fine", "--as-owner")
    assert "runner-changed" in land(1).err
    approve(1)
    ok("task", "land", 1)


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_a_commit_that_is_not_the_approved_files_does_not_land(repo, mark):
    work = approved({"a.txt": "a"})
    before = (work.path / "run.sh").read_text()
    work.commit({"run.sh": "true\n"})
    work.git("update-index", mark, "run.sh")
    work.write("run.sh", before)
    assert "run.sh" in land(1).err
    assert (repo.path / "run.sh").read_text() == before


def test_a_local_edit_that_git_overlooks_holds_up_no_other_file(repo):
    work = approved({"a.txt": "a"})
    work.git("update-index", "--skip-worktree", "README.md")
    work.write("README.md", "mine\n")
    approve(1)
    ok("task", "land", 1)


def test_edits_at_the_claim_do_not_get_a_task_blamed_for_a_red_main(repo):
    repo.commit({"lib.sh": ""})
    repo.write("draft.txt", "not committed yet")
    claimed_in_main_checkout()
    repo.commit({"a.txt": "a"})
    ok("task", "status", 1, "review")
    approve(1)
    assert "already red" in land(1).err
    assert held()[0] == "review"


def guessed_checks(repo, *programs):
    """Make the repo one whose checks are detected, and give its venv these programs."""
    repo.git("rm", "-q", "GATES.md")
    repo.commit({"pyproject.toml": "[tool.ruff]\n", ".gitignore": ".worktrees/\n.venv/\n"})
    venv.create(repo.path / ".venv")
    for name, body in programs:
        repo.write(f".venv/bin/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)


def test_a_detected_linter_that_is_not_installed_is_left_out(repo):
    guessed_checks(repo)
    approved({"a.txt": "a"})
    assert "not installed" in ok("task", "land", 1).err


def test_a_detected_linter_that_only_the_work_lacks_still_counts(repo):
    guessed_checks(repo, ("ruff", "true"))
    work = approved({"a.txt": "a"})
    (work.path / ".venv/bin/ruff").unlink()
    assert "exited 127" in land(1).err


def test_a_detected_check_that_is_red_on_main_names_the_way_to_choose_others(repo):
    guessed_checks(repo, ("ruff", "false"))
    approved({"a.txt": "a"})
    assert "GATES.md" in land(1).err


@pytest.mark.skipif(os.name == "nt", reason="the cache folder is not chosen by a variable")
def test_it_lands_where_the_cache_folder_cannot_be_written(repo, scratch, monkeypatch):
    approved({"a.txt": "a"})
    (scratch / "a-file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(scratch / "a-file"))
    ok("task", "land", 1)
    assert worktree_count(repo) == 1
