"""The engine, with agents that are small functions and judges that are real commands."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ratchet.loops import judges, runs
from ratchet.loops.base import Limits, Loop
from ratchet.loops.engine import Engine
from ratchet.loops.scratch import workspace
from ratchet.usage.spend import Spend
from ratchet.worker import Outcome, Worker


class Editing(Loop):
    def __init__(self, test, agents=1):
        self.test, self.agents = test, agents

    def prompts(self, number):
        return [f"{number}.{agent}" for agent in range(self.agents)]

    def judges(self, number):
        return [
            judges.scope(lambda path: path.startswith("src/"), "src/"),
            judges.passing(self.test, 30),
        ]


def drive(repo, script, test="true", *, agents=1, cost=None, space=None, **limits):
    """`script` is each agent's shell command, with its prompt as $1."""

    def work(job):
        done = subprocess.run(["sh", "-c", script, "agent", job.prompt], cwd=job.folder)
        return Outcome("Did it", "it failed" if done.returncode else None, spend=Spend(cost=cost))

    with workspace(str(repo.path), "src", **(space or {})) as opened:
        run = runs.start(str(repo.path), "terminal", "torque", "src", {})
        bounds = Limits(**{"attempts": 1} | limits)
        engine = Engine(
            run, opened, Worker("shell", None, work), bounds, repo.git("rev-parse", "HEAD")
        )
        run.end(engine.drive(Editing(test, agents)))
    return runs.latest(str(repo.path), "terminal")


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit({"src/app.py": "value = 1\n", ".gitignore": ".venv/\nnode_modules/\n*.cache\n"})


def test_each_keep_builds_on_the_last_and_the_checkout_is_untouched(repo):
    repo.write("src/app.py", "mine, uncommitted")
    before = repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")
    run = drive(repo, 'echo "# $1" >> src/app.py', "! grep -q 2.0 src/app.py", attempts=3)
    assert [(a["status"], a["judge"]) for a in run.attempts] == [
        ("kept", "tests"), ("discarded", "tests"), ("kept", "tests"),
    ]  # fmt: skip
    assert repo.git("show", f"{run.kept[-1]['commit']}:src/app.py") == "value = 1\n# 1.0\n# 3.0"
    assert "+# 2.0" in Path(run.attempts[1]["patch"]).read_text()
    assert (repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")) == before
    assert (repo.path / "src/app.py").read_text() == "mine, uncommitted"
    assert len(repo.git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize(
    ("script", "status", "said"),
    [
        ("true", "discarded", "changed nothing"),
        ("echo >> README.md; git commit -qam hidden", "discarded", "README.md"),
        ("touch src/scorer.sh", "discarded", "off limits"),
        ("rm .git; echo >> README.md", "discarded", "README.md"),
        ("touch src/new; exit 1", "error", "it failed"),
        ("touch src/new src/needed.cache", "discarded", "exited 1"),
    ],
)
def test_what_is_not_kept(repo, script, status, said):
    [attempt] = drive(repo, script, "test -e src/needed.cache").attempts
    assert attempt["status"] == status
    assert said in attempt["reason"]


def test_the_limits(repo):
    assert "--max-stale" in drive(repo, "true", attempts=9, max_stale=2).stop_reason
    spent = drive(repo, "touch src/$1", attempts=9, cost=0.6, max_spend=1)
    assert (len(spent.attempts), spent.stop_reason) == (2, "spent $1.20 of --max-spend 1")


def test_of_a_swarm_one_is_kept_and_all_are_logged(repo):
    run = drive(repo, "[ $1 = 1.1 ] && touch src/small || seq 50 > src/big", agents=3)
    assert sorted(a["judge"] for a in run.attempts) == ["swarm", "swarm", "tests"]
    assert [a["files"] for a in run.rounds] == [["src/small"]]


def test_an_editable_install_does_not_win_over_the_worktree(repo):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    repo.commit({"src/deep/lib.py": "value = 1\n"})
    [site] = repo.path.glob(".venv/lib/*/site-packages")
    (site / "editable.pth").write_text(f"{repo.path}/src/deep\n")
    test = "python -c 'import lib; assert lib.value == 2'"
    [attempt] = drive(repo, "echo 'value = 2' > src/deep/lib.py", test).attempts
    assert (attempt["status"], attempt["files"]) == ("kept", ["src/deep/lib.py"])
    assert (site / "editable.pth").exists()


def test_a_workspace_package_is_the_worktrees_own(repo):
    repo.write("node_modules/left-pad/index.js", "")
    os.symlink("../src", repo.path / "node_modules/app")
    test = "test -e node_modules/left-pad/index.js && test -e node_modules/app/new"
    assert drive(repo, "touch src/new", test).kept


def test_what_setup_makes_is_there_for_the_judges_and_no_part_of_the_change(repo):
    run = drive(repo, "touch src/new", "test -e built", space={"setup": "touch built"})
    assert [a["files"] for a in run.kept] == [["src/new"]]


def test_an_agent_cannot_change_the_users_dependencies_or_rely_on_a_patch(repo):
    repo.write("node_modules/dep/index.js", "as installed")
    repo.write(".venv/bin/pip", f"#!/bin/sh\ntouch {repo.path}/.venv/installed").chmod(0o755)
    script = ".venv/bin/pip && rm -r .venv/* && echo patched > node_modules/dep/index.js"
    test = "test -e .venv/bin/pip && grep -q installed node_modules/dep/index.js"
    assert drive(repo, f"{script} && touch src/new", test).kept
    assert (repo.path / "node_modules/dep/index.js").read_text() == "as installed"
    assert [path.name for path in (repo.path / ".venv").rglob("*")] == ["bin", "pip"]
