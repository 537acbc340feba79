"""What the owner says reaches the task's agent once, and stays with the task until it is done."""

import pytest

from tests.support.agent import Agent
from tests.support.board import fire, held, new, refused, start, task
from tests.support.repo import Repo
from tests.support.run import hook, ok, ratchet

TEXT = "Use tinybench,\nnot a loop of your own"
REJECT = ("task", "review", 1, "changes", TEXT, "--as-owner")


@pytest.fixture
def lead(repo, scratch):
    return Agent.start("lead", scratch)


@pytest.fixture
def work(lead):
    new("T", "-c", "works")
    worktree = Repo(lead.ok("task", "claim", 1, "--worktree").out.splitlines()[-1])
    worktree.commit({"work.py": "work\n"})
    lead.ok("task", "check", 1, 1)
    return worktree


def told(name="PreToolUse.Bash"):
    return hook(name, session_id="lead", tool_input={"command": "ls"}).context


@pytest.mark.parametrize(
    "command", [REJECT, ("task", "note", 1, TEXT), ("task", "note", 1, TEXT, "--as-owner")]
)
def test_it_is_told_once_and_stays_until_the_task_is_handed_in(work, lead, command):
    ok(*command)
    assert told("PreToolUse.Bash.subagent") == ""
    assert TEXT in told()
    assert "tinybench" not in told() + told("UserPromptSubmit")
    assert "tinybench" in start("lead").context
    assert "tinybench" in lead.ok("task", "claim", 1).out
    lead.ok("task", "status", 1, "review")
    assert task()["feedback"] == []


def test_an_answer_comes_with_the_next_prompt(work, lead):
    lead.ok("task", "ask", 1, "Which library?")
    ok("task", "answer", 1, TEXT)
    assert TEXT in told("UserPromptSubmit")


def test_a_failed_landing_is_told(work, repo):
    repo.commit({"work.py": "theirs\n"})
    assert ratchet("task", "review", 1, "approve", "--as-owner", "--land").code == 1
    assert "T-0001: landing failed" in told()


def test_a_session_hears_no_echo_and_cannot_write_as_the_owner(work, lead):
    lead.subagent("rev", "ratchet:reviewer").ok("task", "review", 1, "changes", TEXT)
    assert told() == ""
    assert "owner-only" in lead.announce("task", "note", 1, TEXT, "--as-owner").out


def test_a_long_text_arrives_whole_in_parts_that_the_host_keeps(work):
    lines = [f"point {number} 🙂" for number in range(1200)]
    ok("task", "note", 1, "\n".join(lines))
    heard = list(iter(told, ""))
    assert max(len(each.encode("utf-16-le")) // 2 for each in heard) < 10_000
    assert [line for each in heard for line in each.splitlines() if "point" in line] == lines


def test_with_its_holder_gone_the_task_returns_to_the_queue(work, lead):
    lead.ok("task", "status", 1, "review")
    fire("SessionEnd.other", "lead")
    assert "waits in the queue" in ok(*REJECT).out
    assert held()[0] == "ready"
    assert "tinybench" in start("next").context
    claimed = ok("task", "claim", "--next", "--session", "next", "--json").json
    assert claimed["feedback"][0]["text"] == TEXT


def test_the_owner_approves_and_lands_in_one_step(work, repo):
    assert "--as-owner" in refused("task", "land", 1)
    assert "TEXT" in refused("task", "review", 1, "approve", code=2)
    assert "--as-owner" in refused("task", "review", 1, "approve", "Fine", "--land", code=2)
    landed = ok("task", "review", 1, "approve", "--as-owner", "--land", "--json").json
    assert (landed["status"], landed["review"]["counts"]) == ("done", True)
    assert repo.git("show", "main:work.py") == "work"
