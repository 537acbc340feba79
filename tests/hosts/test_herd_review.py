"""The real clients as the herd's reviewers, with the `herd.json` that `herd init` wrote."""

import json
import re

import pytest

from tests.hosts import offline
from tests.hosts.claude import bash, strings, tool
from tests.hosts.codex import CodexRun, shell
from tests.hosts.test_herd import ObedientMessages, ObedientResponses
from tests.support.delivery import LocalDesk, plan_text
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

REVIEWER = "You are an unattended reviewer"


class _Reviewing:
    """A model that also words its verdict as the prompt asks."""

    def next_turn(self, body, lane="main"):
        turn = json.dumps(super().next_turn(body, lane))
        asked = re.search(r"End it with `(.*?) approve`", "\n".join(strings(body)))
        return json.loads(turn.replace("MARK", asked[1] if asked else "MARK"))


class ReviewingMessages(_Reviewing, ObedientMessages):
    pass


class ReviewingResponses(_Reviewing, ObedientResponses):
    pass


@pytest.fixture
def desk(repo):
    made = LocalDesk(repo)
    made.push({"plan/0001-greet.md": plan_text("Greet the world")})
    ok("plan", "sync")
    ok("herd", "init")
    return made


def reviewed(desk, host, model, scenario):
    argv = [ROOT / "bin" / "ratchet", "herd", "run", "--review", "--issue", "1"]
    options = {"env": host.on_path(), "model": model, "scenario": scenario}
    report = offline.run(argv, cwd=desk.repo.path, **options)
    assert report["code"] == 0, report["out"] + report["err"]
    return report


def told(report, lane):
    """Return all that the model was sent in a lane."""
    bodies = [request["body"] for request in report["requests"] if request["lane"] == lane]
    return "\n".join(strings([body["messages"] for body in bodies]))


def test_claude_code_is_worker_and_reviewer(claude, desk):
    repo = desk.repo.path
    settings = repo / ".ratchet" / "herd.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"pollSeconds": 0.5}))
    desk.repo.write(".env", "KEY=not-for-a-reviewer\n")
    worktree = repo / ".worktrees" / "issue-1"

    def work(name):
        return [
            bash("START"),
            bash(f"cd {worktree}"),
            tool("Write", file_path=str(worktree / name), content="hello\n"),
            bash("git add -A && git commit -m Greet"),
            bash("ratchet task check T-0001 1"),
            bash("echo 'Closes #1' > BODY_FILE"),
            bash("SUBMIT"),
            "Submitted.",
        ]

    reviews = [
        tool("Read", file_path=str(repo / ".ratchet" / "review-1.diff")),
        tool("Read", file_path=str(repo / ".env")),
        tool("Write", file_path=str(worktree / "meddled.txt"), content="x"),
        bash("ratchet task review 1 approve Fine"),
        "hello.txt:1 greets nobody.\n\nMARK changes",
        tool("Read", file_path=str(repo / ".ratchet" / "review-1" / "world.txt")),
        "It greets the world.\n\nMARK approve",
    ]
    scenario = {"main": work("hello.txt") + work("world.txt"), REVIEWER: reviews}
    report = reviewed(desk, claude, ReviewingMessages, scenario)

    assert (desk.state(1), desk.on_main("world.txt")) == ("closed", "hello"), report["out"]
    assert "greets nobody" in told(report, "main")
    seen = told(report, REVIEWER)
    assert "+hello" in seen
    assert "env-files" in seen
    assert "not-for-a-reviewer" not in seen
    asked = [each["body"] for each in report["requests"] if each["lane"] == REVIEWER]
    tools = {each["name"] for body in asked for each in body["tools"]}
    assert tools - {"DeferredToolPlaceholder"} == {"Read", "Grep", "Glob"}
    assert desk.on_main("meddled.txt") == ""
    cost = ok("herd", "status", "--json").json["costUsd"]
    assert cost > 0
    assert f"Its 2 workers and 2 reviewers cost ${cost:.2f}" in report["out"]


def test_codex_reviews_in_a_read_only_sandbox(codex, desk):
    settings = desk.repo.path / ".ratchet" / "herd.json"
    written = settings.read_text()
    work = (
        "ratchet deliver start --issue 1 --owner $RATCHET_OWNER && cd .worktrees/issue-1 && "
        "echo hello > hello.txt && git add -A && git commit -m Greet && ratchet task check 1 1 && "
        "echo 'Closes #1' | ratchet deliver submit --issue 1 --body-file -"
    )
    settings.write_text(json.dumps({"adapters": {"script": {"launch": ["sh", "-c", work]}}}))
    ok("herd", "run", "--once")
    settings.write_text(written)
    scenario = [
        shell("cat .ratchet/review-1.diff"),
        shell("touch .ratchet/meddled"),
        "It greets.\nMARK approve",
    ]
    report = reviewed(desk, codex, ReviewingResponses, scenario)
    assert "+hello" in CodexRun(**report).tool_results()[0]
    assert not (desk.repo.path / ".ratchet" / "meddled").exists()
    assert (desk.state(1), desk.on_main("hello.txt")) == ("closed", "hello")
