"""`fs-destructive`, where the verdict depends on what is on the disk."""

import os

import pytest

from ratchet import guard
from ratchet.guard import places
from ratchet.guard.tracking import Tracking
from ratchet.vcs import checkout, git
from tests.support.repo import Repo

ASK = "ask:fs-destructive"


@pytest.fixture
def git_starts(monkeypatch):
    """The arguments of each git process that the guard starts."""
    started = []
    run = git.run

    def recording(folder, *args, **options):
        started.append(args)
        return run(folder, *args, **options)

    monkeypatch.setattr(git, "run", recording)
    return started


@pytest.fixture
def mac_disk(scratch, monkeypatch):
    """A disk that ignores case. Where the real one does not, its one look-up is stood in for."""
    monkeypatch.setattr(checkout, "DISK_MAY_IGNORE_CASE", True)
    if (scratch / "HOME").exists():
        return

    def lexists(path):
        folder, name = os.path.split(path)
        return os.path.isdir(folder) and name.lower() in map(str.lower, os.listdir(folder))

    monkeypatch.setattr("ratchet.files.letter_case.lexists", lexists)


def test_a_folder_of_new_files_is_asked_about(own_world):
    own_world.linked.write("feature/api/new.py", "x")
    for command in ("rm -rf feature", "rm -r feature/api", "rm -rf feature/*"):
        assert own_world.judge(command) == ASK, command
    assert own_world.judge("find feature -type f -delete") == ASK
    assert own_world.judge("rm feature/api/new.py") == own_world.judge("rm -rf src") == "allow"
    own_world.linked.write("src/new.py", "x")
    assert own_world.judge("rm -rf src") == ASK
    own_world.linked.write("src/small.py", "edited")
    assert own_world.judge("rm -rf src") == "fs-destructive"


def test_caches_and_empty_folders_go_without_starting_git(own_world, git_starts):
    for name in ("build/a", "node_modules/a", "dist/a", "src/__pycache__/a.pyc", ".mypy_cache/a"):
        own_world.linked.write(name, "x")
    (own_world.worktree / "empty" / "inner").mkdir(parents=True)
    command = "rm -rf build node_modules dist src/__pycache__ .mypy_cache empty absent"
    assert own_world.judge(command) == "allow"
    assert own_world.judge("mkdir out && echo x > out/a && rm -rf out") == "allow"
    assert git_starts == []
    assert own_world.judge("rm -rf src") == "allow"


def test_another_repo_loses_only_what_it_has_not_committed(own_world):
    files = {".gitignore": "*.db\n", "a/clean": "x", "b/edited": "x", "c/clean": "x"}
    other = Repo.create(own_world.home / "other", files)
    for name in ("b/edited", "new", "c/data.db"):
        other.write(name, "changed")
    for command in ("rm ~/other/{}", "echo x > ~/other/{}"):
        assert own_world.judge(command.format("a/clean")) == "allow"
        for name in ("b/edited", "new", "c/data.db", ".git/config"):
            assert own_world.judge(command.format(name)) == ASK, name
    assert own_world.judge("rm -rf ~/other/a") == "fs-destructive"
    assert own_world.judge("rm -rf ~/other/a", profile="standard") == "allow"
    for name in ("b", "c", ".git", ""):
        assert own_world.judge(f"rm -rf ~/other/{name}", profile="standard") == "fs-destructive"


def test_a_missing_folder_may_be_cleared_where_the_session_works(own_world):
    def judge(command, folder):
        call = own_world.call("Bash", {"command": command}, "main", profile="standard")
        call.cwd = str(own_world.home / folder)
        return guard.judge(call)

    assert judge("rm -rf out", "data") is None
    assert judge("mv ledger.db out && rm -rf out", "data").rule == "fs-destructive"
    assert judge("rm -rf out", "").rule == "fs-destructive"


def test_the_hosts_own_files_and_cached_files_are_free(own_world, monkeypatch):
    home = Repo(own_world.home)
    for name in (".claude/plans/a.md", "moved/plans/a.md", ".cache/pip/a"):
        home.write(name, "x")
    assert own_world.judge("echo > ~/.claude/plans/a.md; rm ~/.cache/pip/a") == "allow"
    assert own_world.judge("rm ~/moved/plans/a.md") == ASK
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(own_world.home / "moved"))
    assert own_world.judge("rm ~/moved/plans/a.md") == "allow"
    assert places.is_hosts_own(f"{own_world.home}/moved/projects/-a/1/tool-results/b.txt")
    assert not places.is_hosts_own(f"{own_world.home}/moved/projects/-a/1.jsonl")


def test_a_path_in_another_case_is_the_same_path(own_world, mac_disk):
    for command in ("rm ~/PROJECT/.git/index", "rm {main}/.GIT/Index", "rm -rf ~/Project/.Git"):
        assert own_world.judge(command) == "fs-destructive", command
    assert own_world.judge("rm ~/documents/THESIS.docx") == ASK
    assert own_world.judge("echo x > ~/Project/SRC/new.py") == "main-tree"
    assert own_world.judge("echo x > Ratchet.TOML") == "owner-only"
    assert own_world.judge("rm -rf ~/Project/BUILD") == "allow"
    assert checkout.find(f"{own_world.home}/PROJECT/src").main == str(own_world.main)


def test_ignoring_case_starts_no_git_and_agrees_with_it(repo, git_starts):
    repo.commit({".gitignore": "Build/\n*.LOG\n"})
    repo.git("config", "core.ignorecase", "true")
    names = ["build/a", "a.log", "src/A.Log", "src/a.py"]
    tracking = Tracking(checkout.find(str(repo.path)))
    ignored = [name for name in names if tracking.ignores(name)]
    assert ignored == repo.git("check-ignore", *names).split() == names[:3]
    assert git_starts == []


@pytest.mark.parametrize("setting", ["core.bare=false", "index.version=4", "core.excludesFile=x"])
def test_many_paths_start_git_only_a_few_times(repo, git_starts, setting):
    repo.git("config", *setting.split("="))
    (repo.path / ".git" / "index").unlink()
    repo.commit({"src/kept.o": "", "src/a.c": ""})
    repo.write(".gitignore", "*.o\n")
    objects = [f"src/{number}.o" for number in range(200)]
    for name in objects:
        repo.write(name, "")
    tracking = Tracking(checkout.find(str(repo.path)))
    names = [*objects, "src/kept.o", "src/a.c", "src", "src/new.o", "src/new.c"]
    assert [name for name in names if tracking.ignores(name)] == [*objects, "src/new.o"]
    assert len(git_starts) < 25
