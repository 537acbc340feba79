from pathlib import Path

import pytest

from ratchet import home
from ratchet.board.worktrees import removal
from ratchet.errors import RatchetError
from ratchet.views import task as task_view
from tests.support.board import new
from tests.support.projects import caller_in
from tests.support.repo import Repo
from tests.support.run import ok


def kept():
    files = [path for path in Path(home.path("kept")).rglob("*") if path.is_file()]
    return {"/".join(path.relative_to(home.path("kept")).parts[1:]): path for path in files}


def remove_task(repo, **options):
    caller = caller_in(repo)
    return removal.remove_for_task(caller, task_view.read(caller, "T-0001").task, **options)


def test_only_files_that_exist_nowhere_else_are_kept(repo):
    repo.commit({".gitignore": ".env\ndata/\nsame\n", "edited": "", "hidden": "", "clean": ""})
    work = repo.worktree("work")
    work.git("update-index", "--assume-unchanged", "hidden")
    unique = {".env", "data/labels.csv", "untracked", "edited", "hidden"}
    disposable = {"same", ".venv/pyvenv.cfg", "a/node_modules/x.js", "data/__pycache__/x.pyc"}
    for name in unique | disposable:
        work.write(name, name)
    repo.write("same", "same")
    repo.write(".env", "another")
    [notice] = removal.remove(str(repo.path), str(work.path))
    assert not work.path.exists()
    assert {name: path.read_text() for name, path in kept().items()} == {n: n for n in unique}
    assert str(kept()[".env"].parent) in notice


def test_a_submodules_own_files_and_commits_are_kept(repo, scratch):
    library = Repo.create(scratch / "library")
    library.commit({"lib.py": "x"})
    submodule = ("-c", "protocol.file.allow=always", "submodule")
    repo.git(*submodule, "add", str(library.path), "lib")
    repo.git("commit", "-m", "Add the library")
    work = repo.worktree("work")
    work.git(*submodule, "update", "--init")
    inner = Repo(work.path / "lib")
    inner.commit({"lib.py": "y"})
    commit = inner.git("rev-parse", "HEAD")
    inner.write("notes", "")
    removal.remove(str(repo.path), str(work.path))
    assert set(kept()) == {"lib.bundle", "lib/notes"}
    assert commit in repo.git("bundle", "list-heads", str(kept()["lib.bundle"]))


def test_a_worktree_stays_if_its_files_cannot_be_saved(repo):
    work = repo.worktree("work")
    work.write("notes", "")
    home.write("kept", data=b"")
    with pytest.raises(RatchetError, match="could not be saved"):
        removal.remove(str(repo.path), str(work.path))
    assert (work.path / "notes").exists()


def test_a_tasks_branch_goes_only_once_its_base_has_the_work(repo):
    new()
    made = Repo(ok("task", "claim", 1, "--worktree").out.splitlines()[-1])
    made.commit({"work": "x"})
    assert "main lacks" in remove_task(repo)[0]
    repo.git("merge", "task/T-0001")
    assert remove_task(repo) == remove_task(repo) == []
    assert not made.path.exists()
    assert repo.git("branch", "--list", "task/*") == ""


def test_a_worktree_that_someone_else_made_stays(repo):
    session = repo.worktree("session")
    new()
    ok("task", "claim", 1, cwd=session.path)
    assert "did not make it" in remove_task(repo)[0]
    assert session.path.exists()
