import os
import shutil
import subprocess

import pytest

from ratchet.board.worktrees import bases
from ratchet.views import task as task_view
from tests.support.board import held, new, refused
from tests.support.projects import EDITABLE, caller_in, npm_workspace, python_project
from tests.support.repo import Repo
from tests.support.run import ok, ratchet


def claim(*args, **options):
    """Return the worktree, and the notices."""
    result = ok("task", "claim", *args, "--worktree", **options)
    return Repo(result.out.splitlines()[-1]), result.err


def passes(checkout):
    ran = subprocess.run([".venv/bin/check"], cwd=checkout.path, capture_output=True)
    return ran.returncode == 0


@pytest.mark.parametrize("style", EDITABLE)
def test_the_venv_tests_the_worktrees_code(repo, style):
    python_project(repo, style)
    assert passes(repo)
    new()
    made, _ = claim(1)
    assert passes(made)
    assert made.git("status", "--porcelain") == ""
    made.write("src/calc/__init__.py", "ANSWER = None\n")
    assert not passes(made)
    shutil.rmtree(made.path / ".venv/lib")
    assert passes(repo)


def test_scripts_run_from_a_path_with_a_space(repo, scratch):
    python_project(repo)
    new()
    ok("task", "claim", 1, "--worktree", scratch / "my work")
    assert passes(Repo(scratch / "my work"))


def test_a_proof_uses_the_worktrees_venv_when_mains_is_active(repo, monkeypatch):
    python_project(repo)
    monkeypatch.setenv("PATH", f"{repo.path}/.venv/bin:{os.environ['PATH']}")
    new("T", "-c", "green", "--proof", "1=check")
    made, _ = claim(1)
    ok("task", "check", 1, 1)
    made.write("src/calc/__init__.py", "ANSWER = None\n")
    assert "AssertionError" in ratchet("task", "check", 1, 1).err


def test_workspace_links_lead_to_the_worktrees_packages(repo):
    npm_workspace(repo)
    new()
    made, _ = claim(1)
    made.commit({"packages/calc/index.js": "changed"})
    modules = made.path / "node_modules"
    assert (modules / "@app/calc/index.js").read_text() == "changed"
    assert (modules / "absolute/index.js").read_text() == "changed"
    assert (modules / ".bin/tool").resolve() == modules / "tool/cli.js"
    assert (made.path / "packages/calc/node_modules/inner/index.js").exists()


def test_only_ignored_files_that_are_listed_are_copied(repo):
    repo.commit({".gitignore": ".env\ndata/\n", ".worktreeinclude": ".env\r\n*.csv\r\nnotes\r\n"})
    for name in (".env", "data/a b.csv", "data/big.bin", "notes"):
        repo.write(name, name)
    new()
    made, _ = claim(1)
    assert (made.path / ".env").read_text() == ".env"
    assert os.listdir(made.path / "data") == ["a b.csv"]
    assert not (made.path / "notes").exists()


def test_submodules_are_checked_out_without_their_remote(repo, scratch):
    library = Repo.create(scratch / "library")
    library.commit({"lib.py": "x"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "lib")
    repo.git("commit", "-m", "Add the library")
    shutil.rmtree(library.path)
    new()
    made, _ = claim(1)
    assert (made.path / "lib/lib.py").read_text() == "x"
    assert Repo(made.path / "lib").git("config", "remote.origin.url") == str(library.path)


def test_a_failed_setup_keeps_the_claim_and_is_retried_until_it_passes(repo):
    setup = "test -e ../../go && echo $RATCHET_PORT >> port"
    repo.commit({"ratchet.toml": f'[worktree]\nsetup = "{setup}"\n'})
    new()
    assert "[worktree] setup" in refused("task", "claim", 1, "--worktree")
    assert held()[0] == "in_progress"
    repo.write("go", "")
    claim(1)
    made, _ = claim(1)
    assert (made.path / "port").read_text() == f"{ok('task', 'show', 1, '--json').json['port']}\n"


def test_each_worktree_has_a_port_that_its_proofs_get(repo):
    ports = set()
    for number in (1, 2):
        new("T", "-c", "port", "--proof", "1=echo $RATCHET_PORT | grep .")
        claim(number)
        ok("task", "check", number, 1)
        shown = ok("task", "show", number, "--json").json
        [run] = [event for event in shown["events"] if event["kind"] == "proof.run"]
        assert run["data"]["tail"] == str(shown["port"])
        assert f"RATCHET_PORT {shown['port']}" in ok("task", "show", number).out
        ports.add(shown["port"])
    assert len(ports) == 2


def test_base_chooses_the_start_and_the_branch_to_land_on(repo):
    repo.git("switch", "-c", "release")
    repo.commit({"fix": ""})
    repo.git("switch", "main")
    new()
    assert "no branch, tag or commit" in refused("task", "claim", 1, "--base", "relase")
    assert held() == ("backlog", None)
    made, _ = claim(1, "--base", "release")
    assert (made.path / "fix").exists()
    caller = caller_in(repo)
    assert bases.base_branch(caller, task_view.read(caller, "T-0001").task) == "release"


def test_it_says_what_the_worktree_will_not_have(repo):
    new()
    assert claim(1)[1] == ""
    repo.git("switch", "-c", "other")
    repo.commit({"theirs": ""})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.write("draft.txt", "")
    new()
    _, notices = claim(2)
    for fact in ("is on other", "draft.txt", "origin/main is ahead by 1 commit."):
        assert fact in notices


def test_in_a_linked_worktree_that_one_is_bound_and_made_ready(repo):
    python_project(repo)
    session = repo.worktree("session")
    new()
    made, _ = claim(1, cwd=session.path)
    assert made.path == session.path
    assert passes(made)


def test_another_tasks_worktree_is_not_shared(repo):
    new()
    new()
    first, _ = claim(1)
    assert claim(2, cwd=first.path)[0].path.name == "T-0002"


def test_an_unrelated_branch_of_the_same_name_is_left_alone(repo):
    repo.git("switch", "-c", "task/T-0001")
    repo.commit({"unrelated": ""})
    repo.git("switch", "main")
    new()
    made, notices = claim(1)
    assert "works on task/T-0001-2" in notices
    made.commit({"work": ""})
    repo.git("worktree", "remove", str(made.path))
    claim(1)
    assert (made.path / "work").exists()
    assert not (made.path / "unrelated").exists()


def test_the_path_of_a_worktree_that_is_gone_is_not_printed(repo):
    new()
    made, _ = claim(1)
    shutil.rmtree(made.path)
    claimed = ok("task", "claim", 1)
    assert str(made.path) not in claimed.out
    assert "is gone" in claimed.err
    assert f"checkout {made.path}" not in ok("task", "show", 1).out
