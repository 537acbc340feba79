from ratchet.vcs import git
from tests.support.repo import Repo


def test_a_git_hooks_variables_do_not_redirect_a_question(repo, scratch, monkeypatch):
    empty = Repo.create(scratch / "empty", files={})
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    assert git.has_commits(str(repo.path))
    assert not git.has_commits(str(empty.path))


def test_names_survive_odd_characters(repo):
    repo.write('a "b"\nü', "")
    assert git.names(git.run(".", "ls-files", "-z", "--others")) == ['a "b"\nü']


def test_the_default_branch_is_not_the_one_being_worked_on(repo):
    repo.git("switch", "-q", "-c", "feature")
    assert git.default_branch(".") == "main"


def test_a_tag_of_the_same_name_does_not_change_the_branchs(repo):
    repo.git("branch", "-m", "stable")
    repo.git("tag", "stable")
    assert git.default_branch(".") == "stable"
