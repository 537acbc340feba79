from ratchet.vcs import checkout, content
from tests.support.repo import Repo


def of(repo):
    return content.of(checkout.find(str(repo.path)))


def test_it_is_gits_tree_and_committing_does_not_change_it(repo):
    repo.write("new.py", "x")
    (repo.path / "README.md").unlink()
    before = of(repo)
    repo.commit()
    assert of(repo) == before == repo.git("rev-parse", "HEAD^{tree}")


def test_ignored_files_worktrees_and_ratchets_own_are_not_content(repo):
    repo.commit({".gitignore": "*.log\n"})
    before = of(repo)
    repo.write("run.log", "x")
    repo.write(".ratchet/map.md", "x")
    repo.worktree("t1").commit({"a": "x"})
    Repo.create(repo.path / "empty", {})
    assert of(repo) == before


def test_an_edit_that_git_was_told_to_overlook_counts(repo):
    before = of(repo)
    repo.git("update-index", "--assume-unchanged", "README.md")
    repo.write("README.md", "# edited in secret\n")
    found = checkout.find(str(repo.path))
    assert content.changed_files(found, before, of(repo)) == ["README.md"]


def test_taking_it_writes_nothing_in_the_repo(repo):
    repo.write("untracked", "x")

    def files():
        return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    before = files()
    of(repo)
    assert files() == before


def test_a_repo_with_no_commit_has_content(scratch):
    repo = Repo.create(scratch / "new", {})
    empty = of(repo)
    repo.write("a", "x")
    assert of(repo) != empty
