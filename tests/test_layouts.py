"""A day's work, from `init` to a merge, in every way that a repo can be laid out."""

import os
import subprocess
from pathlib import Path

import pytest

from ratchet import store
from ratchet.store import events
from ratchet.vcs import checkout
from tests.support.board import new, place, refused, task
from tests.support.delivery import GATES, LocalDesk
from tests.support.repo import Repo
from tests.support.run import ROOT, ok, ratchet, spawn

FILES = {"GATES.md": GATES, "src/app.py": "1\n", "docs/guide.md": "Guide\n"}
NEW_GIT = ROOT / ".hosts" / "git" / "bin"
LOCAL_CLONES = ("-c", "protocol.file.allow=always")


# Each layout builds a repo in a folder, and returns its checkout and the folder to rename.
def plain(folder, monkeypatch):
    repo = Repo.create(folder / "app", FILES)
    return repo, repo.path


def bare(folder, monkeypatch):
    source = Repo.create(folder / "source", FILES)
    source.git("clone", "-q", "--bare", ".", str(folder / "all" / "app.git"))
    git_dir = Repo(folder / "all" / "app.git")
    git_dir.git("worktree", "add", "-q", "../main", "main")
    git_dir.git("worktree", "add", "-q", "-b", "other", "../other")
    return Repo(folder / "all" / "main"), folder / "all"


def bare_with_one_worktree_renamed(folder, monkeypatch):
    repo, _ = bare(folder, monkeypatch)
    return repo, repo.path


def separate_git_dir(folder, monkeypatch):
    repo, _ = plain(folder, monkeypatch)
    repo.git("init", "-q", "--separate-git-dir", str(folder / "app.git"))
    return repo, repo.path


def a_submodule(folder, monkeypatch):
    source = Repo.create(folder / "source", FILES)
    outer = Repo.create(folder / "outer", {"README.md": "outer\n"})
    outer.git(*LOCAL_CLONES, "submodule", "add", "-q", str(source.path), "app")
    outer.commit()
    return Repo(outer.path / "app"), outer.path


def with_a_submodule(folder, monkeypatch):
    repo, _ = plain(folder, monkeypatch)
    library = Repo.create(folder / "library", {"lib.py": "good\n"})
    repo.git(*LOCAL_CLONES, "submodule", "add", "-q", str(library.path), "lib")
    repo.commit()
    return repo, repo.path


def reftable(folder, monkeypatch):
    if not NEW_GIT.is_dir():
        pytest.skip("needs the git that `scripts/check --hosts` fetches")
    monkeypatch.setenv("PATH", str(NEW_GIT), prepend=os.pathsep)
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    repo, _ = plain(folder, monkeypatch)
    assert (repo.path / ".git" / "reftable").is_dir()
    return repo, repo.path


def sparse(folder, monkeypatch):
    repo, _ = plain(folder, monkeypatch)
    repo.git("sparse-checkout", "set", "--sparse-index", "src")
    return repo, repo.path


def safecrlf(folder, monkeypatch):
    repo, _ = plain(folder, monkeypatch)
    repo.git("config", "core.autocrlf", "input")
    repo.git("config", "core.safecrlf", "true")
    return repo, repo.path


def signed(folder, monkeypatch):
    repo, _ = plain(folder, monkeypatch)
    key = folder / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    for name, value in {"gpg.format": "ssh", "user.signingkey": key, "commit.gpgsign": 1}.items():
        repo.git("config", name, str(value))
    return repo, repo.path


LAYOUTS = [
    plain,
    bare,
    bare_with_one_worktree_renamed,
    separate_git_dir,
    a_submodule,
    with_a_submodule,
    reftable,
    sparse,
    safecrlf,
    signed,
]


def rename(folder, *repos):
    renamed = folder.rename(folder.with_name("renamed"))
    return [Repo(renamed / repo.path.relative_to(folder)) for repo in repos]


@pytest.mark.parametrize("is_renamed", [False, True], ids=["in place", "renamed"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_a_day_from_init_to_a_merge(layout, is_renamed, scratch, monkeypatch):
    repo, folder = layout(scratch / "home", monkeypatch)
    ok("init", cwd=repo.path)
    desk = LocalDesk(repo)
    side = new("A side job", "-c", "works", "--proof", "1=test -f src/app.py", cwd=repo.path)
    ok("task", "claim", side, "--worktree", cwd=repo.path)
    side_tree = Repo(place(side, cwd=repo.path)["worktree"])
    side_tree.write("docs/windows.txt", "outside the cone\r\nwith CRLF\r\n")
    ok("task", "check", side, 1, cwd=side_tree.path)
    ok("task", "review", side, "approve", "Good.", "--as-owner", cwd=repo.path)
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"src/app.py": "2\n"})

    if is_renamed:
        repo, side_tree, worktree = rename(folder, repo, side_tree, worktree)
        desk.repo = repo

    # The first command after the rename runs in a worktree, which git itself cannot use yet.
    assert place(side, cwd=side_tree.path)["worktree"] == str(side_tree.path)
    assert side_tree.git("branch", "--show-current") == f"task/{side}"
    assert "passed" in ok("task", "show", side, cwd=repo.path).out
    ok("task", "status", side, "done", cwd=side_tree.path)
    desk.tick(number)
    desk.submit(number, cwd=worktree.path)
    desk.approve(number)
    ok("deliver", "merge", cwd=repo.path)
    assert (desk.state(number), desk.on_main("src/app.py")) == ("closed", "2")
    assert (repo.path / "src" / "app.py").read_text() == "2\n"
    assert ("gpgsig" in repo.git("cat-file", "commit", "main")) == (layout is signed)
    side_tree.git("-c", "core.safecrlf=false", "add", "--sparse", "--all")
    side_tree.git("commit", "-m", "Add a page")
    ok("task", "land", side, cwd=repo.path)
    assert "outside the cone" in repo.git("show", "main:docs/windows.txt")
    assert not side_tree.path.exists()
    listed = ok("repo", "list", "--json", cwd=repo.path).json
    assert [(each["path"], each["tasks"]) for each in listed] == [(str(repo.path), 2)]
    ok("db", "verify")


def test_every_worktree_of_a_bare_repo_has_the_one_board(scratch, monkeypatch):
    main, folder = bare(scratch / "home", monkeypatch)
    ok("init", cwd=folder / "other")
    assert (main.path / "ratchet.toml").exists()
    new(cwd=folder / "other")
    assert place(cwd=main.path)["repo"] == str(main.path)
    Repo(folder / "app.git").git("worktree", "remove", "--force", str(main.path))
    assert place(cwd=folder / "other")["repo"] == str(folder / "other")


def test_the_boards_that_a_bare_repos_worktrees_once_had_are_joined(scratch, monkeypatch):
    main, folder = bare(scratch / "home", monkeypatch)
    data = {"title": "Old", "body": "", "status": "ready", "priority": 2, "parent": None}
    data |= {"tags": [], "after": [], "checklist": []}
    with store.writing() as db:
        for subject, name in (("T-0001", "main"), ("T-0002", "other")):
            where = {"repo": str(folder / name), "subject": subject, "session": "terminal"}
            events.append(db, kind="task.created", data=data, **where)
    assert len(ok("task", "list", "--json", cwd=folder / "other").json) == 2
    assert place(2, cwd=main.path)["repo"] == str(main.path)


def test_a_bare_repos_worktree_keeps_its_guard_when_the_main_one_has_not_opted_in(
    scratch, monkeypatch
):

    main, folder = bare(scratch / "home", monkeypatch)
    new(cwd=main.path)
    (folder / "other" / "ratchet.toml").write_text("")
    assert checkout.governing(str(folder / "other")).main == str(folder / "other")
    assert place(cwd=folder / "other")["repo"] == place(cwd=main.path)["repo"]


def test_done_runs_a_proof_again_after_an_edit_inside_a_submodule(scratch, monkeypatch):
    repo, _ = with_a_submodule(scratch / "home", monkeypatch)
    monkeypatch.chdir(repo.path)
    new("Fix it", "-c", "works", "--proof", "1=grep -q good lib/lib.py")
    ok("task", "claim", 1)
    ok("task", "check", 1, 1)
    repo.write("lib/lib.py", "bad\n")
    assert "not proven" in ratchet("task", "status", 1, "done").err


def test_a_signing_key_that_is_missing_is_named(scratch, monkeypatch):
    repo, _ = signed(scratch / "home", monkeypatch)
    ok("init", cwd=repo.path)
    desk = LocalDesk(repo)
    number = desk.add()
    desk.submitted(number)
    desk.approve(number)
    (scratch / "home" / "key").unlink()
    ran = ratchet("deliver", "merge", cwd=repo.path)
    assert "commit.gpgsign is set" in ran.out + ran.err
    assert desk.state(number) == "in-review"


def as_plain_user(*args, cwd):
    """Run a command as someone whom file modes bind, as they do not bind root."""
    dropping = []
    if os.geteuid() == 0:
        dropping = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
        if spawn([*dropping, "true"]).code:
            pytest.skip("root cannot become a plain user here")
    return spawn([*dropping, ROOT / "bin" / "ratchet", *args], cwd=cwd)


@pytest.mark.parametrize("is_renamed", [False, True], ids=["in place", "renamed"])
@pytest.mark.slow
def test_a_day_with_an_unreadable_untracked_file(is_renamed, scratch, monkeypatch):
    repo, folder = plain(scratch / "home", monkeypatch)
    ok("init", cwd=repo.path)
    desk = LocalDesk(repo)
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"src/app.py": "2\n"})
    desk.tick(number)
    desk.submit(number)
    for each in (repo, worktree):
        each.write("volume/left-by-docker", "x").chmod(0)
    if is_renamed:
        [repo] = rename(folder, repo)
    for command in (
        ["task", "review", "1", "approve", "Good.", "--as-owner"],
        ["deliver", "merge"],
    ):
        ran = as_plain_user(*command, cwd=repo.path)
        assert ran.code == 0, ran
    assert repo.git("show", "main:src/app.py") == "2"


def test_an_unreadable_tracked_file_is_named(repo):
    new()
    repo.write("README.md", "edited\n").chmod(0)
    ran = as_plain_user("task", "review", "1", "approve", "Good.", "--as-owner", cwd=repo.path)
    assert "README.md is tracked, but cannot be read" in ran.err


def test_a_repo_with_a_read_only_git_directory_goes_by_its_path(repo):
    git_dir = repo.path / ".git"
    git_dir.chmod(0o555)
    assert as_plain_user("task", "new", "First", cwd=repo.path).code == 0
    assert not (git_dir / "ratchet-id").exists()
    git_dir.chmod(0o755)
    assert task()["title"] == "First"
    assert (git_dir / "ratchet-id").exists()


def test_a_repo_that_git_does_not_trust_is_named_until_it_is_trusted(repo, monkeypatch):
    new()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    advice = f"git config --global --add safe.directory {repo.path}"
    assert task()["title"] == "Port the parser"
    assert advice in refused("task", "claim", 1, "--worktree")
    assert advice in refused("init", "--force")
    assert advice in ratchet("doctor").out
    repo.git(*advice.split()[1:])
    ok("task", "claim", 1, "--worktree")
    assert Path(place()["worktree"]).is_dir()
    assert "safe.directory" not in ratchet("doctor").out
