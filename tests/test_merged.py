"""Telling whether a branch was merged, in any of the three ways."""

import pytest

from ratchet.vcs import git

LINES = [f"line {number}\n" for number in range(20)]
MERGES = {
    "merge": [["merge", "--no-ff", "--no-edit", "topic"]],
    "squash": [["merge", "--squash", "topic"], ["commit", "-m", "squashed"]],
    "rebase": [["cherry-pick", "main..topic"]],
}


@pytest.fixture
def topic(repo):
    repo.commit({"text": "".join(LINES)})
    topic = repo.worktree("topic")
    topic.commit({"text": "".join(["first\n", *LINES[1:]])})
    topic.commit({"new file": "x"})
    repo.commit({"text": "".join([*LINES[:2], "nearby\n", *LINES[3:]])})
    return topic


def is_merged(repo):
    return git.is_merged(str(repo.path), "topic", "main")


@pytest.mark.parametrize("way", MERGES)
def test_a_merge_is_seen_even_after_later_edits(repo, topic, way):
    assert not is_merged(repo)
    for command in MERGES[way]:
        repo.git(*command)
    assert is_merged(repo)
    repo.commit({"text": "rewritten\n", "new file": "y"})
    objects = sorted((repo.path / ".git" / "objects").rglob("*"))
    assert is_merged(topic)
    assert sorted((repo.path / ".git" / "objects").rglob("*")) == objects
    topic.commit({"new file": "later work"})
    assert not is_merged(repo)


def test_part_of_a_branch_is_not_the_branch(repo, topic):
    repo.git("cherry-pick", "topic")
    assert not is_merged(repo)


def test_work_that_was_undone_on_the_branch_is_not_merged(repo, topic):
    topic.git("revert", "--no-edit", "HEAD", "HEAD~1")
    assert not is_merged(repo)


def test_a_missing_branch_is_not_merged(repo):
    assert not is_merged(repo)
