"""Repos that keep their refs in a reftable, made by a git that is new enough."""

import os
import subprocess
from pathlib import Path

import pytest

from ratchet.vcs import checkout
from tests.support.repo import Repo
from tests.support.world import World

pytestmark = pytest.mark.hosts

NEW_GIT = Path(__file__).resolve().parents[2] / ".hosts" / "git" / "bin"


@pytest.fixture(autouse=True)
def reftable(scratch, monkeypatch):
    if not (NEW_GIT / "git").exists():
        pytest.skip("needs the git that `scripts/check --hosts` installs with micromamba")
    monkeypatch.setenv("PATH", f"{NEW_GIT}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")


def branch_and_head(repo):
    found = checkout.find(str(repo.path))
    return found.branch(), found.head()


@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_the_branch_and_head_agree_with_git(scratch, monkeypatch, hash_name):
    monkeypatch.setenv("GIT_DEFAULT_HASH", hash_name)
    repo = Repo.create(scratch / "demo", files={})
    assert ".invalid" in (repo.path / ".git" / "HEAD").read_text()
    assert branch_and_head(repo) == ("main", None)
    repo.commit()
    repo.git("tag", "-a", "-m", "a tag", "v1")
    many = "".join(f"create refs/heads/a/{number} HEAD\n" for number in range(900))
    subprocess.run(["git", "update-ref", "--stdin"], cwd=repo.path, input=many.encode(), check=True)
    linked = repo.worktree("topic/é")
    for tidy in (["status"], ["pack-refs", "--all"]):
        linked.commit()
        repo.git(*tidy)
        assert branch_and_head(repo) == ("main", repo.git("rev-parse", "HEAD"))
        assert branch_and_head(linked) == ("topic/é", linked.git("rev-parse", "HEAD"))
    linked.git("switch", "-q", "--detach")
    assert branch_and_head(linked) == (None, linked.git("rev-parse", "HEAD"))
    repo.git("update-ref", "-d", "refs/heads/main")
    assert branch_and_head(repo) == ("main", None)


def test_the_guard_knows_the_branch_and_keeps_the_tables(scratch):
    world = World(scratch)
    assert world.judge("git push --force-with-lease", cwd="main") == "git-destructive"
    assert world.judge("git push --force-with-lease") == "allow"
    assert world.judge("rm .git/reftable/*", cwd="main") == "fs-destructive"
    assert world.judge("echo x > new.py", cwd="main") == "main-tree"
