import pytest

from ratchet.vcs import checkout, content, objects, staging
from tests.support.repo import Repo


def of(repo):
    return content.tree_hash(checkout.find(str(repo.path)))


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


def here(repo):
    return checkout.find(str(repo.path))


def stored(state):
    return {path: path.stat().st_size for path in state.glob("content/*/??/*")}


@pytest.fixture
def large(repo):
    """An untracked file that is too large to keep."""
    lines = staging.LARGE_BYTES // 64 + 1
    return repo.write("data.csv", "".join(f"{n:063}\n" for n in range(lines)))


def test_a_large_file_is_hashed_as_git_does_but_not_kept(repo, state, large):
    before = of(repo)
    with large.open("a") as file:
        file.write("x")
    after = of(repo)
    assert content.changed_files(here(repo), before, after) == ["data.csv"]
    assert sum(stored(state).values()) < 1000
    repo.commit()
    assert after == repo.git("rev-parse", "HEAD^{tree}")


def test_git_can_still_count_a_large_files_lines(repo, state, large):
    now = of(repo)
    counted = content.ask(here(repo), "diff-tree", "--numstat", "HEAD", now).checked().text
    assert counted == f"{large.read_text().count(chr(10))}\t0\tdata.csv"
    assert (
        content.ask(here(repo), "cat-file", "blob", f"{now}:data.csv").stdout == large.read_bytes()
    )
    assert sum(stored(state).values()) < 1000


def test_a_changed_large_file_is_not_the_same_work_after_a_rebase(repo, large):
    work = repo.worktree("work")
    work.write("a.txt", "first in the diff\n")
    data = large.rename(work.path / "data.csv")
    was = (repo.git("rev-parse", "HEAD"), of(work))
    repo.commit({"other": "x"})
    work.git("merge", "main")
    assert content.is_same_work(here(work), "main", was, ("HEAD", of(work)))
    data.write_text(data.read_text() + "x")
    assert not content.is_same_work(here(work), "main", was, ("HEAD", of(work)))


def test_a_hash_that_is_not_kept_is_the_same_and_stores_nothing(repo, state):
    repo.write("src/new.py", "x")
    unkept = content.tree_hash(here(repo), keep=False)
    assert content.changed_since(here(repo), "HEAD") == ["src/new.py"]
    assert not state.exists()
    assert unkept == of(repo)


def test_an_edit_inside_a_submodule_counts_until_it_is_undone(repo, scratch):
    library = Repo.create(scratch / "library", {"lib.py": "1\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "lib")
    repo.commit()
    clean = of(repo)
    assert clean == repo.git("rev-parse", "HEAD^{tree}")
    repo.write("lib/lib.py", "2\n")
    edited = of(repo)
    assert content.changed_since(here(repo), clean) == ["lib"]
    assert content.changed_since(here(repo), edited) == []
    repo.write("lib/lib.py", "3\n")
    assert of(repo) not in (clean, edited)
    repo.write("lib/lib.py", "1\n")
    assert of(repo) == clean


def test_a_file_outside_a_sparse_cone_counts_and_a_hidden_one_is_not_deleted(repo):
    repo.commit({"in/a": "a", "out/b": "b"})
    repo.git("sparse-checkout", "set", "in")
    whole = of(repo)
    assert whole == repo.git("rev-parse", "HEAD^{tree}")
    repo.write("out/new", "x")
    repo.write(".ratchet/map.md", "x")
    assert content.changed_files(here(repo), whole, of(repo)) == ["out/new"]


def test_pruning_leaves_what_a_wanted_hash_needs_and_what_is_recent(repo, state):
    repo.write("deep/er/file", "approved\n")
    approved = of(repo)
    needed = stored(state)
    repo.write("deep/er/file", "abandoned\n")
    of(repo)
    everything = stored(state)
    assert objects.prune([approved], older_than=3600) == 0
    spare = sum(everything.values()) - sum(needed.values())
    assert objects.prune([approved], older_than=-1, dry_run=True) == spare
    assert stored(state) == everything
    assert objects.prune([approved], older_than=-1) == spare
    assert stored(state) == needed
    assert (
        content.ask(here(repo), "cat-file", "blob", f"{approved}:deep/er/file").text == "approved"
    )
