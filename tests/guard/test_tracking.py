"""The guard's reading of ignore files, against git's."""

import random

import pytest

from ratchet.guard.tracking import Tracking
from ratchet.vcs import checkout

PATTERNS = ["*.log", "out/", "/a", "a/b", "**/b", "a/**", "a/**/x.log", "!x.log", "!out/", "b", "*",
            "!*/", "[ab]/", "x.???", "# a", "out  ", "a/*", "!a/b", "\\#c"]  # fmt: skip
FILES = ["x.log", "y.txt", "#c", "a/x.log", "a/b/x.log", "a/b/y.txt", "out/y.txt", "b/out", "b/a/b"]


def ignored_by_git(repo, names):
    return set(repo.git("check-ignore", "--", *names, check=False).split("\n")) - {""}


@pytest.mark.parametrize("seed", range(4))
def test_ignoring_agrees_with_git(repo, seed):
    chance = random.Random(seed)
    for name in FILES:
        repo.write(name, "")
    repo.git("add", "--", *chance.sample(FILES, 2))
    names = [*FILES, "a/b", "out", "new.log", "out/new/file"]
    for _ in range(25):
        for source in (".gitignore", "a/.gitignore", ".git/info/exclude"):
            repo.write(source, "\n".join(chance.sample(PATTERNS, chance.randrange(4))))
        tracking = Tracking(checkout.find(str(repo.path)))
        assert {name for name in names if tracking.ignores(name)} == ignored_by_git(repo, names)


def test_a_global_ignore_file_counts(repo, scratch):
    (scratch / "ignore").write_text("*.bak\n")
    repo.git("config", "--global", "core.excludesFile", str(scratch / "ignore"))
    assert Tracking(checkout.find(str(repo.path))).ignores("a.bak")


@pytest.mark.parametrize("index", ["--index-version=4", "--split-index"])
def test_a_tracked_file_is_not_ignored_in_any_index_format(repo, index):
    repo.commit({"logs/a.log": "", "logs/ab.log": ""})
    repo.write(".gitignore", "*.log\n")
    repo.git("update-index", index)
    tracking = Tracking(checkout.find(str(repo.path)))
    assert not tracking.ignores("logs/ab.log")
    assert tracking.ignores("logs/b.log")
