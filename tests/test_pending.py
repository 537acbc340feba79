import pytest

from tests.support.agent import Agent
from tests.support.board import at, new, task
from tests.support.run import hook, ok

NOTE = ("task", "note", "T-0001", "x")


@pytest.fixture
def lead(repo, scratch):
    new()
    new()
    return Agent.start("lead", scratch)


def writer(task_id=1):
    event = task(task_id)["events"][-1]
    return event["session"], event["agent"]


def test_a_call_names_its_session_and_agent_once(lead):
    lead.subagent("a", "Explore").announce(*NOTE)
    ok("task", "note", 1, "x")
    assert writer() == ("lead", "a")
    ok(*NOTE)
    assert writer() == ("terminal", None)


def test_calls_are_told_apart_by_command_and_task(lead):
    lead.subagent("a", "Explore").announce(*NOTE)
    lead.subagent("b", "Explore").announce("task", "note", 2, "x")
    lead.subagent("c", "Explore").announce("task", "handoff", 1, "x")
    ok("task", "note", 2, "x")
    ok(*NOTE)
    assert (writer(1), writer(2)) == (("lead", "a"), ("lead", "b"))


def test_two_agents_at_once_are_unknown(lead):
    for agent in "ab":
        lead.subagent(agent, "Explore").announce(*NOTE)
    ok(*NOTE)
    assert writer() == ("lead", None)


def test_another_sessions_call_is_not_taken(lead):
    lead.subagent("a", "Explore").announce(*NOTE)
    ok(*NOTE, env={"RATCHET_SESSION_ID": "other"})
    assert writer() == ("other", None)


def test_each_write_of_a_line_gets_the_agent(lead):
    line = "for n in a b; do ratchet task note 1 $n; done; ratchet task note $(cat id) x"
    hook("PreToolUse.Bash.subagent", tool_input={"command": line}, agent_id="a", session_id="lead")
    for task_id in (1, 1, 2):
        ok("task", "note", task_id, "x")
        assert writer(task_id) == ("lead", "a")


def test_a_call_lapses(lead, state):
    hook("PreToolUse.Bash.subagent", env=at(0))
    ok(*NOTE, env=at(11))
    assert writer() == ("terminal", None)
    lead.announce("task", "note", 2, "x")
    assert len(list((state / "pending").iterdir())) == 1


def test_reads_and_blocked_calls_leave_nothing(lead, state):
    lead.announce("task", "show", 1)
    lead.announce("task", "status", 1, "done", "--unreviewed")
    assert not (state / "pending").exists()
