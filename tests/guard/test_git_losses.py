"""`git-destructive` under `standard`, in repos that have something to lose."""

import pytest

from ratchet import guard
from tests.support.repo import Repo

STOP = "git-destructive"


@pytest.fixture
def judge(own_world):
    return lambda command, cwd="main": own_world.judge(command, cwd, profile="standard")


@pytest.fixture
def origin(own_world):
    own_world.repo.git("clone", "-q", "--bare", ".", str(own_world.home / "origin.git"))
    own_world.repo.git("remote", "add", "origin", str(own_world.home / "origin.git"))
    own_world.repo.git("fetch", "-q", "origin")


def message(world, command):
    return guard.judge(world.call("Bash", {"command": command}, "main", profile="standard")).message


def test_only_a_discard_that_reaches_an_edit_is_stopped(own_world, judge):
    own_world.repo.write("src/app.py", "edited")
    for command in (
        "git reset --hard",
        "git checkout .",
        "git checkout src/",
        "git checkout -f t1",
        "git checkout -p",
        "git checkout main src/app.py",
        "cd src && git restore app.py",
        "git restore '*.py'",
        'git restore "$FILE"',
        "git rm -f src/app.py",
        "git checkout --theirs src/app.py",
        "git stash push README.md && git reset --hard",
        "cd {tmp}/missing; git reset --hard",
    ):
        assert judge(command) == STOP, command
    for command in (
        "git checkout -- README.md",
        "git restore src/small.py",
        "git clean -fd",
        "git -C {worktree} reset --hard",
        "git stash && git reset --hard",
    ):
        assert judge(command) == "allow", command
    assert "src/app.py" in message(own_world, "git reset --hard")


def test_a_staged_edit_is_lost_only_with_the_index(own_world, judge):
    own_world.repo.write("README.md", "edited")
    own_world.repo.git("add", "README.md")
    assert judge("git restore README.md") == judge("git checkout -- README.md") == "allow"
    assert judge("git restore -SW README.md") == judge("git checkout HEAD README.md") == STOP
    assert judge("git reset README.md && git checkout README.md") == STOP


def test_a_deleted_file_may_be_brought_back(own_world, judge):
    (own_world.main / "README.md").unlink()
    assert judge("git restore README.md") == "allow"


def test_edits_that_git_is_told_to_overlook_are_kept(own_world, judge):
    own_world.repo.git("update-index", "--assume-unchanged", "README.md")
    own_world.repo.write("README.md", "edited")
    assert judge("git reset --hard") == STOP


def test_an_untracked_file_is_lost_only_if_it_is_cleaned_or_overwritten(own_world, judge):
    own_world.linked.commit({"notes/é.md": "theirs"})
    own_world.repo.write("notes/é.md", "mine")
    own_world.repo.git("config", "status.showUntrackedFiles", "no")
    assert judge("git reset --hard") == judge("git clean -fd src") == "allow"
    assert judge("git clean -fd -e notes") == "allow"
    for command in ("git clean -fdq", "git reset --hard t1", "git checkout t1 -- notes"):
        assert judge(command) == STOP, command
    assert (own_world.main / "notes/é.md").exists()


def test_a_reset_may_drop_only_commits_that_are_held_elsewhere(own_world, judge, origin):
    own_world.repo.commit({"a": "1"}, message="the only copy")
    assert judge("git reset --hard HEAD~1") == judge("git reset --hard origin/main") == STOP
    assert judge("git fetch && git reset --hard origin/main") == STOP
    assert "the only copy" in message(own_world, "git reset --hard HEAD~1")
    assert judge("git branch saved && git reset --hard origin/main") == "allow"
    assert judge("git branch saved main && git reset --hard upstream/main") == "allow"
    assert judge("git branch t1; git reset --hard origin/main") == STOP
    assert judge("git switch t1; git reset --hard origin/main") == STOP  # t1 is in use.
    own_world.repo.git("push", "-q", "origin", "main")
    assert judge("git reset --hard HEAD~1") == "allow"
    assert judge("git fetch && git reset --hard origin/main") == "allow"


def test_a_reset_is_judged_on_the_branch_that_was_switched_to(own_world, judge):
    own_world.repo.git("switch", "-qc", "topic")
    own_world.repo.commit({"a": "1"})
    assert judge("git switch main && git reset --hard t1") == "allow"
    own_world.repo.git("switch", "-q", "main")
    assert judge("git switch topic && git reset --hard HEAD~1") == STOP


def test_a_branch_may_go_once_its_commits_are_elsewhere(own_world, judge, origin):
    own_world.linked.commit({"a": "1"})
    assert judge("git branch -D t1") == judge("git update-ref -d refs/heads/t1") == STOP
    own_world.repo.git("branch", "twin", "t1")
    assert judge("git branch -D twin") == judge("git branch -f twin main") == "allow"
    assert judge("git branch -D twin t1") == judge("git branch -D twin; git branch -D t1") == STOP
    own_world.repo.git("branch", "-D", "twin")
    own_world.repo.git("push", "-q", "origin", "t1")
    assert judge("git fetch && git branch -D t1") == "allow"
    assert judge("git fetch --prune && git branch -D t1") == STOP
    assert judge("git push origin --delete t1") == STOP


def test_a_squash_merged_branch_may_go_here_and_on_the_remote(own_world, judge, origin):
    own_world.linked.commit({"a": "1"})
    own_world.linked.commit({"b": "2"})
    own_world.repo.git("merge", "--squash", "t1")
    own_world.repo.commit()
    own_world.repo.git("push", "-q", "origin", "main", "t1")
    assert judge("git branch -D t1 && git push origin --delete t1") == "allow"
    assert judge("git push origin :refs/heads/t1") == "allow"
    assert judge("git push origin :t1 +main") == judge("git push -d origin t1 main") == STOP
    assert judge("git fetch && git push origin :t1") == STOP
    own_world.linked.commit({"b": "3"})
    assert judge("git branch -D t1") == STOP


def test_a_worktree_may_go_only_if_it_holds_nothing(own_world, judge):
    own_world.linked.write("new.py", "x")
    assert judge("git worktree remove -f .worktrees/t1") == STOP
    assert judge("git worktree remove -f t1") == STOP
    own_world.linked.git("switch", "-q", "--detach")
    own_world.linked.commit()
    assert judge("git worktree remove -f t1") == STOP
    own_world.linked.git("switch", "-qc", "kept")
    assert judge("git worktree remove -f t1") == "allow"


def test_a_side_may_be_taken_in_a_conflict_from_a_stash(own_world, judge):
    own_world.repo.write("README.md", "stashed\n")
    own_world.repo.git("stash")
    own_world.repo.commit({"README.md": "committed\n"})
    own_world.repo.git("stash", "pop", check=False)
    own_world.repo.write("src/app.py", "edited")
    assert judge("git checkout --theirs README.md") == "allow"
    assert judge("git restore --ours -- README.md") == "allow"
    assert judge("git checkout --theirs .") == STOP


@pytest.mark.parametrize("profile", ["strict", "standard"])
def test_a_repo_in_a_temp_folder_is_scratch_but_a_worktree_is_not(own_world, profile):
    Repo.create(own_world.tmp / "clone").write("README.md", "edited")
    other = Repo.create(own_world.home / "other")
    for repo, name in ((own_world.repo, "ours"), (other, "theirs")):
        repo.git("worktree", "add", "-q", str(own_world.tmp / name))
        (own_world.tmp / name / "README.md").write_text("edited")
    for command in ("git -C {tmp}/X reset --hard", "rm -rf {tmp}/X", "rm -rf {tmp}/X/.git"):
        assert own_world.judge(command.replace("X", "clone"), profile=profile) == "allow"
        assert own_world.judge(command.replace("X", "ours"), profile=profile) != "allow"
        assert own_world.judge(command.replace("X", "theirs"), profile=profile) != "allow"


def test_nothing_passes_when_git_refuses_the_repo(own_world, judge, monkeypatch):
    own_world.repo.write("src/app.py", "edited")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in message(own_world, "git reset --hard")
    assert judge("git branch -D t1") == judge("git clean -fd") == STOP
    assert judge("rm -rf src") == own_world.judge("rm -rf src", "main") == "fs-destructive"
