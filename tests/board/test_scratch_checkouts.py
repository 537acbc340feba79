import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ratchet.board.runner import Origin, Runner
from ratchet.board.worktrees import preparation, scratch
from tests.support.projects import caller_in, python_project


def run(root, command):
    return Runner(None, root, Origin.OWNER, 60).run(command, content="")


def test_each_checkout_tests_its_own_commit_with_fresh_dependencies(repo):
    python_project(repo)
    good = repo.git("rev-parse", "HEAD")
    repo.commit({"src/calc/__init__.py": "ANSWER = 0\n"})
    with scratch.ready_checkout(caller_in(repo), good) as root:
        assert run(root, ".venv/bin/check && test $RATCHET_PORT -gt 0").passed
        Path(root, ".venv/bin/check").write_text("#!/bin/sh\n")
    assert not os.path.exists(root)
    with scratch.ready_checkout(caller_in(repo), "HEAD") as root:
        assert "AssertionError" in run(root, ".venv/bin/check").tail
    with scratch.ready_checkout(caller_in(repo), good) as root:
        assert run(root, ".venv/bin/check").passed
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_two_at_once_have_their_own_folders_and_ports(repo):
    with (
        scratch.ready_checkout(caller_in(repo), "HEAD") as first,
        scratch.ready_checkout(caller_in(repo), "HEAD") as second,
    ):
        assert run(first, "echo $RATCHET_PORT").tail != run(second, "echo $RATCHET_PORT").tail


def test_what_a_killed_run_left_is_cleared_away(repo):
    script = (
        "import os\n"
        "from ratchet.board.worktrees import scratch\n"
        "from tests.support.projects import caller_in\n"
        "from tests.support.repo import Repo\n"
        f"with scratch.ready_checkout(caller_in(Repo({str(repo.path)!r})), 'HEAD') as root:\n"
        "    open(root + '/left', 'w').close()\n"
        "    os.kill(os.getpid(), 9)\n"
    )
    killed = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    assert len(repo.git("worktree", "list").splitlines()) == 2
    with scratch.ready_checkout(caller_in(repo), "HEAD") as root:
        assert not Path(root, "left").exists()
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_a_failed_setup_leaves_no_checkout(repo):
    repo.commit({"ratchet.toml": '[worktree]\nsetup = "exit 3"\n'})
    with pytest.raises(preparation.SetupFailed), scratch.ready_checkout(caller_in(repo), "HEAD"):
        pass
    assert len(repo.git("worktree", "list").splitlines()) == 1
