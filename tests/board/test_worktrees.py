import shutil

import pytest

from tests.support.board import claimed, held, new, refused
from tests.support.repo import Repo
from tests.support.run import ok


def claim(*args, **options):
    return ok("task", "claim", *args, **options).out.splitlines()[-1]


@pytest.mark.parametrize("args", [[1, "--worktree"], ["--worktree", 1], ["--next", "--worktree"]])
def test_it_makes_a_worktree_from_the_default_branch(repo, args):
    repo.commit({".gitignore": ""})
    repo.git("switch", "-c", "other")
    repo.commit({"other": ""})
    new("T", "--ready")
    made = Repo(claim(*args))
    assert made.path == repo.path / ".worktrees" / "T-0001"
    assert made.git("rev-parse", "HEAD") == repo.git("rev-parse", "main")
    assert repo.git("status", "--porcelain") == ""


def test_the_next_holder_gets_the_same_work_even_if_the_folder_is_gone(repo):
    new()
    made = Repo(claim(1, "--worktree", "--session", "a"))
    made.commit({"work": "x"})
    ok("task", "status", 1, "ready")
    shutil.rmtree(made.path)
    assert claim(1, "--worktree", "--session", "b") == str(made.path)
    assert (made.path / "work").exists()


def test_a_checkout_is_bound_once(repo):
    first, second = repo.worktree("first"), repo.worktree("second")
    new()
    assert claim(1, "--worktree", first.path) == str(first.path)
    assert "task edit T-0001 --worktree" in refused("task", "claim", 1, "--worktree", second.path)
    assert claim(1, cwd=second.path) == str(first.path)


def test_a_folder_that_is_no_worktree_refuses_the_claim(repo, scratch):
    new()
    other = Repo.create(scratch / "other")
    assert "not a worktree of this repo" in refused("task", "claim", 1, "--worktree", other.path)
    assert held() == ("backlog", None)


def test_a_refused_claim_makes_no_worktree(repo):
    claimed("a")
    refused("task", "claim", 1, "--worktree", "--session", "b")
    assert not (repo.path / ".worktrees").exists()
