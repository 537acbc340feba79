"""A session that comes back to find its task gone."""

import pytest

from tests.support.board import at, fire, held, new, start
from tests.support.run import hook, ok


@pytest.fixture
def worktree(repo):
    start("a", env=at(0))
    new()
    ok("task", "claim", 1, "--worktree", "--session", "a", env=at(0))
    return repo.path / ".worktrees" / "T-0001"


def told():
    ran = fire("UserPromptSubmit", "a", env=at(100))
    return ran.context if ran.out else ""


def take_over():
    start("b", env=at(90))
    ok("task", "claim", 1, "--session", "b", env=at(90))


def answer(session, command, folder):
    call = {"session_id": session, "tool_input": {"command": f"cd '{folder}' && {command}"}}
    return hook("PreToolUse.Bash", **call).out


def test_it_is_told_once(worktree):
    take_over()
    assert "You no longer hold T-0001: b has taken it" in told()
    assert told() == ""


def test_it_is_told_of_a_cancellation(worktree):
    ok("task", "cancel", 1, "--why", "Not wanted")
    assert "it is now cancelled" in told()


def test_a_task_that_nobody_took_is_not_lost(worktree):
    start("b", env=at(90))
    assert answer("a", "echo x > a.py", worktree) == ""
    assert "no longer" not in told()
    assert held() == ("in_progress", "a")


def test_a_task_that_it_gave_up_is_not_lost(worktree):
    ok("task", "status", 1, "ready", "--session", "a", env=at(1))
    take_over()
    assert told() == ""


@pytest.mark.parametrize("profile", ["standard", "strict"])
def test_its_writes_are_stopped_while_another_holds_the_task(repo, worktree, profile):
    repo.write("ratchet.toml", f'[guardrails]\nprofile = "{profile}"\n')
    take_over()
    assert "You no longer hold T-0001" in answer("a", "echo x > a.py", worktree)
    told()
    assert "You no longer hold T-0001" in answer("a", "git commit -am x", worktree)
    assert answer("a", "git log", worktree) == ""
    assert answer("b", "echo x > a.py", worktree) == ""
    ok("task", "status", 1, "ready", "--session", "b", env=at(101))
    ok("task", "claim", 1, "--session", "a", env=at(101))
    assert answer("a", "echo x > a.py", worktree) == ""
