"""A command puts a waiting plan on a task, and it then shows wherever the task does."""

import pytest

from ratchet.board import approved_plans
from tests.support.board import claimed, fire, new, refused, start, task
from tests.support.mcp_client import Client
from tests.support.review import in_review
from tests.support.run import ok

PLAN = "# Port the parser\n\n1. Port the <b>lexer</b>\n2. Run the tests"


def plan(task_id, text=PLAN):
    approved_plans.save("a", text)
    return ok("task", "plan", task_id, "--session", "a")


def test_a_plan_shows_in_the_task_and_to_its_reviewer(repo):
    in_review({"a.py": "a = 1\n"})
    before = task()
    assert plan(1).out == "T-0001 plan recorded\n"

    after = task()
    assert after.pop("plan")["text"] == PLAN
    assert after | {"events": []} == before | {"events": []}  # No handoff, and no flag.
    for command in ("show", "diff"):
        assert "\n  | 2. Run the tests\n" in ok("task", command, 1).out
    with Client("--root", repo.path) as client:
        assert client.open(repo.path).call("task.show", id="1")["plan"]["text"] == PLAN


def test_the_latest_plan_stands_however_much_came_after(repo):
    new()
    plan(1, "The first")
    plan(1, "The second")
    ok("task", "note", 1, *"abcdefghijkl")
    shown = ok("task", "show", 1).out
    assert "The second" in shown
    assert "The first" not in shown


def test_a_briefing_has_the_plan_after_a_compaction_and_after_a_handoff(repo):
    plan(claimed("a"), PLAN + " and more" * 1000)
    briefings = [fire("SessionStart.compact", "a").out]
    ok("task", "handoff", 1, "Half done", "--status", "ready", "--session", "a")
    briefings.append(start("b").out)
    for briefing in briefings:
        assert "2. Run the tests" in briefing
        assert "all of it: `ratchet task show T-0001 --full`" in briefing
    assert "It has an approved plan" in ok("task", "claim", 1, "--session", "b").out


def test_a_refused_command_leaves_the_plan_waiting_and_a_kept_plan_is_used_up(repo):
    ok("task", "cancel", new(), "--why", "Not needed")
    approved_plans.save("a", PLAN)
    assert "takes no plan" in refused("task", "plan", 1, "--session", "a")
    assert "no approved plan" in refused("task", "new", "Other", "--plan", "--session", "b")

    assert new("Mine", "--plan", "--session", "a") == "T-0002"
    assert task(2)["plan"]["text"] == PLAN
    assert "no approved plan" in refused("task", "plan", 2, "--session", "a")


@pytest.mark.parametrize("padding", [0, approved_plans.MAX_CHARACTERS - 15])
def test_secrets_are_hidden_even_where_a_huge_plan_is_cut(padding, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "hunter2-hunter2-hunter2")
    kept = approved_plans.redact_and_trim(
        "." * padding + "Use hunter2-hunter2-hunter2\0\ud800" + " x" * 9
    )
    assert "Use ***?" in kept
    assert kept.endswith("characters were kept.]") == bool(padding)
