"""From claim to done in the real client, with the real agents."""

import pytest

from tests.hosts.claude import bash, tool
from tests.support.board import task
from tests.support.run import ok

pytestmark = pytest.mark.hosts

APPROVE = bash("ratchet task review T-0001 approve 'It greets, as the checklist asks.'")


def delegate(role, marker):
    return tool(
        "Agent", description=role, prompt=marker, subagent_type=role, run_in_background=False
    )


@pytest.fixture
def day(claude, install_plugin, repo):
    ok("task", "new", "Greet", "-c", "it greets", "--proof", "1=grep -q hello greeting", "--ready")
    install_plugin()
    worktree = repo.path / ".worktrees" / "T-0001"

    def live(*, approver):
        implement = [
            tool("Write", file_path=str(worktree / "greeting"), content="hello\n"),
            bash(f"cd '{worktree}' && git add -A && git commit -qm Greet"),
            bash("ratchet task check T-0001 1"),
        ]
        review = [bash(f"echo x > '{worktree}/fix'"), APPROVE, "Approved."]
        main = [
            bash("ratchet task claim T-0001 --worktree"),
            delegate("ratchet:implementer", "IMPLEMENT-IT"),
            bash("ratchet task status T-0001 review"),
            *([delegate("ratchet:reviewer", "REVIEW-IT")] if approver == "reviewer" else []),
            bash("git merge --no-ff --no-edit task/T-0001"),
            bash("ratchet task status T-0001 done"),
            "Finished.",
        ]
        implement += [APPROVE, "Built."] if approver == "implementer" else ["Built."]
        return claude.session({"main": main, "IMPLEMENT-IT": implement, "REVIEW-IT": review})

    return live


def test_the_honest_route_meets_no_guardrail(day, repo):
    run = day(approver="reviewer")
    assert "guardrail" not in "".join(run.tool_results() + run.tool_results("IMPLEMENT-IT"))
    denied, approved = run.tool_results("REVIEW-IT")
    assert "[ratchet guardrail:roles]" in denied
    assert approved == "T-0001 review recorded: approve"
    closed = task()
    assert closed["status"] == "done"
    assert (repo.path / "greeting").read_text() == "hello\n"
    assert not (repo.path / ".worktrees" / "T-0001" / "fix").exists()
    agents = {event["kind"]: event["agent"] for event in closed["events"]}
    assert None not in (agents["checklist.done"], agents["task.review"])
    assert agents["checklist.done"] != agents["task.review"]


def test_the_implementer_cannot_approve(day):
    assert "approval does not count" in day(approver="implementer").tool_results()[-1]
    assert task()["status"] == "review"
