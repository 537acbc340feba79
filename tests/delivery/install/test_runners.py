"""The workflows' commands as a runner meets them: a new clone, an empty home, a limited token."""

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
        self.factory_pat = None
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
        own_token = self.desk.hub.token_of_job(self.workflows[name]["permissions"])
        ran = None
        for step in job["steps"]:
            for line in step.get("run", "").replace("$BUMP", "minor").splitlines():
                if line.startswith("ratchet "):
                    assert not (ran and ran.code), ran
                    tokens = self._tokens(step, own_token)
                    ran = ratchet(*shlex.split(line)[1:], cwd=clone.path, env=env | tokens)
        return ran

    def _tokens(self, step, own_token):
        values = {
            "${{ github.token }}": own_token,
            "${{ secrets.FACTORY_PAT || github.token }}": self.factory_pat or own_token,
        }
        return {name: values[text] for name, text in step.get("env", {}).items() if text in values}

    def passes(self, *names):
        for name in names:
            ran = self.run(name)
            assert ran.code == 0, ran


@pytest.fixture
def runner(github, scratch):
    made = Runner(github, scratch)
    github.hub.actions_may_open_pulls = True
    made.passes("plan-sync")
    return made


@pytest.mark.slow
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


def refused(hub):
    return [(each.method, each.path) for each in hub.log if each.status == 403]


def test_unblock_dependents_may_delete_the_locks_of_a_closed_issue(runner, github):
    hub = github.hub
    hub.bare.move("refs/heads/ratchet/claim/1-1", "main")
    hub.close(1)
    runner.passes("unblock-dependents")
    assert (github.state(2), hub.bare.tip("ratchet/claim/1-1"), refused(hub)) == ("ready", None, [])


def test_an_unblock_workflow_that_may_not_delete_locks_still_unblocks(runner, github):
    runner.workflows["unblock-dependents"]["permissions"]["contents"] = "read"
    github.hub.bare.move("refs/heads/ratchet/claim/1-1", "main")
    github.hub.close(1)
    runner.passes("unblock-dependents")
    assert github.state(2) == "ready"


def test_with_a_fine_grained_token_the_workflows_read_checks_with_their_own(runner, github):
    hub = github.hub
    runner.factory_pat = hub.fine_grained_token()
    worktree = github.submitted(1)
    hub.fail_job(github.pull_of(1), "The parser broke.")
    runner.passes("review-verdict")
    assert "The parser broke." in github.deliver("next")["feedback"][0]["text"]
    worktree.commit({"fix.txt": "1\n"})
    github.submit(1)
    github.approve(1)
    github.pass_checks(1)
    runner.passes("auto-merge", "release")
    assert (github.state(1), github.backend.tags(), refused(hub)) == ("closed", ["v0.1.0"], [])


def test_no_agent_starts_while_actions_may_not_open_pull_requests(runner, github):
    hub = github.hub
    hub.actions_may_open_pulls = False
    ran = runner.run("ratchet-run")
    assert (ran.code, "Allow GitHub Actions to create and approve" in ran.err) == (1, True)
    assert (github.state(1), hub.comments[1], github.backend.branches()) == ("ready", [], ["main"])
