import pytest

from tests.support.board import claimed, held, new, refused, start, task
from tests.support.delivery import plan_text
from tests.support.run import hook, ok

pytestmark = pytest.mark.usefixtures("repo")
CANCEL = ("task", "cancel", 1, "--why", "Not wanted")


def listed(*flags):
    return [each["id"] for each in ok("task", "list", "--json", *flags).json]


def agent_asks(command, session):
    hook("PreToolUse.Bash", session_id=session, tool_input={"command": command})


@pytest.mark.parametrize("status", ["backlog", "ready", "blocked", "review"])
def test_an_unfinished_task_is_cancelled_and_brought_back(status):
    claimed("a")
    ok("task", "status", 1, status)
    ok(*CANCEL)
    assert held() == ("cancelled", None)
    assert (listed(), listed("--status", "cancelled")) == ([], ["T-0001"])
    assert "T-0001" not in ok("board").out
    assert "cancelled" in ok("task", "search", "parser").out
    ok("db", "verify")
    ok("task", "status", 1, "backlog")
    assert listed() == ["T-0001"]


def test_a_cancelled_task_is_not_done_and_frees_nothing():
    claimed("a", "-c", "one")
    new("Later", "--after", 1, "--ready")
    assert "ratchet task edit T-0002 --remove-after T-0001" in ok(*CANCEL).out
    assert listed("--ready") == []
    assert "--remove-after T-0001" in refused("task", "claim", 2)
    for command in (["status", 1, "done"], ["claim", 1], ["check", 1, 1], CANCEL[1:]):
        assert "backlog" in refused("task", *command)
    ok("task", "edit", 2, "--remove-after", 1)
    assert listed("--ready") == ["T-0002"]
    ok("task", "archive", 1)
    assert listed("--archived") == ["T-0001"]


def test_it_needs_a_reason_by_every_route():
    new()
    assert "--why" in refused("task", "cancel", 1, code=2)
    assert "--why" in refused("task", "status", 1, "cancelled", code=2)


@pytest.mark.parametrize("status", ["blocked", "review"])
def test_another_living_sessions_task_is_not_an_agents_to_cancel(status):
    start("a")
    claimed("a")
    ok("task", "status", 1, status)
    agent_asks("ratchet task cancel 1 --why x", "b")
    assert "held by a" in refused(*CANCEL)
    agent_asks("ratchet task cancel 1 --why x --session a", "b")
    assert "own name" in refused(*CANCEL, "--session", "a")
    ok(*CANCEL, "--session", "a")


def test_a_sync_does_not_revive_it(repo):
    repo.commit({"plan/0001-port.md": plan_text("Port the parser")})
    ok("plan", "sync")
    ok(*CANCEL)
    ok("plan", "sync")
    assert (task()["status"], listed()) == ("cancelled", [])


def test_new_claims_for_the_session_that_asked(repo):
    start("a")
    agent_asks("ratchet task new Port --claim --worktree", "a")
    printed = ok("task", "new", "Port", "--claim", "--worktree").out
    assert held() == ("in_progress", "a")
    assert printed.splitlines()[-1] == str(repo.path / ".worktrees" / "T-0001")


def test_new_says_that_the_task_exists_if_the_claim_is_refused():
    new()
    assert "T-0002 was created" in refused("task", "new", "Later", "--after", 1, "--claim")
    assert held(2) == ("backlog", None)
