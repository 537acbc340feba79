"""The workflows' commands as a runner meets them: a new clone, and an empty home."""

import json
import shlex
import shutil

import pytest
import yaml

from tests.support import install
from tests.support.delivery import plan_text
from tests.support.herd import AGENT
from tests.support.plugin import write_script
from tests.support.repo import Repo
from tests.support.run import ratchet


class Runner:
    """`claude` is the herd's scripted agent. Nothing of one job is left for the next."""

    def __init__(self, desk, scratch):
        self.desk, self.machine, self.agent = desk, scratch / "runner", scratch / "agent"
        paths = install.with_workflows(desk.repo)
        self.workflows = {name: yaml.safe_load(path.read_text()) for name, path in paths.items()}
        write_script(self.agent / "claude", AGENT)
        second = plan_text("Second", blocked_by=["0001-first"])
        desk.push({"plan/0001-first.md": plan_text("First"), "plan/0002-second.md": second})

    def run(self, name):
        """The result of the job's last `ratchet` command."""
        (job,) = self.workflows[name]["jobs"].values()
        shutil.rmtree(self.machine, ignore_errors=True)
        (self.machine / "home").mkdir(parents=True)
        clone = Repo(self.machine / "work")
        depth = [] if job["steps"][0]["with"].get("fetch-depth") == 0 else ["--depth=1"]
        self.desk.repo.git("clone", "-q", *depth, self.desk.hub.bare.path.as_uri(), str(clone.path))
        env = {
            "HOME": str(self.machine / "home"),
            "GITHUB_ACTIONS": "true",
            "PATH": f"{self.agent}:/usr/bin:/bin",
        }
        lines = [line for step in job["steps"] for line in step.get("run", "").splitlines()]
        ran = None
        for line in (line for line in lines if line.startswith("ratchet ")):
            assert not (ran and ran.code), ran
            ran = ratchet(*shlex.split(line.replace("$BUMP", "minor"))[1:], cwd=clone.path, env=env)
        return ran

    def passes(self, *names):
        for name in names:
            ran = self.run(name)
            assert ran.code == 0, ran


@pytest.fixture
def runner(github, scratch):
    made = Runner(github, scratch)
    made.passes("plan-sync")
    return made


def test_an_item_goes_from_machine_to_machine_and_loses_nothing(runner, github):
    turns = {
        "1.1": "claim; build; echo one > unsaved-1.txt; exit 3",
        "1.2": "claim; build; echo two > unsaved-2.txt; requeue --reason 'Too hard.'",
    }
    for name, script in turns.items():
        (runner.agent / name).write_text(f"{script}\n")
        runner.passes("ratchet-run")
        assert github.state(1) == "ready"
    runner.passes("ratchet-run")
    home = runner.machine / "home"
    for hooks in (".claude/settings.json", ".codex/hooks.json"):
        assert json.loads((home / hooks).read_text())["hooks"]["PreToolUse"]
    github.approve(1)
    github.pass_checks(1)
    for name in ("review-verdict", "sweep-stale-claims", "auto-merge", "unblock-dependents"):
        runner.passes(name)
        assert not list(home.rglob("*.db"))
    runner.passes("release")
    assert github.on_main("item-1.txt") == "turn 1\nturn 2\nturn 3"
    assert (github.on_main("unsaved-1.txt"), github.on_main("unsaved-2.txt")) == ("one", "two")
    assert (github.state(1), github.state(2)) == ("closed", "ready")
    assert github.backend.tags() == ["v0.1.0"]


def test_an_agent_that_cannot_start_fails_the_job_with_its_last_words(runner, github):
    (runner.agent / "1").write_text("echo 'Not logged in'; exit 1\n")
    ran = runner.run("ratchet-run")
    assert (ran.code, "Not logged in" in ran.err, github.state(1)) == (1, True, "ready")
