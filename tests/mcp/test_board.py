"""The board's tools, and whose session they act for."""

import os
import uuid

import pytest

from tests.support import board, landing
from tests.support.mcp_client import Client
from tests.support.run import ok


@pytest.mark.slow
def test_a_task_is_worked_from_new_to_handoff(workspace):
    first = workspace.call("task.new", title="Port it", checklist=["a", "b"], ready=True)["id"]
    second = workspace.call("task.new", title="Ship it", after=[first], priority=1, tags=["x"])[
        "id"
    ]
    assert "unfinished" in workspace.call("task.claim", id=second)["message"]
    assert workspace.call("task.claim")["id"] == first
    workspace.call("task.check", id=first, items=[2])
    assert "no item 3" in workspace.call("task.check", id=first, items=[1, 3])["message"]
    workspace.call("task.note", id=first, text="A finding")
    assert [task["id"] for task in workspace.call("task.list", mine=True)["tasks"]] == [first]
    assert workspace.call("task.list", limit=1)["more"] is True
    workspace.call("task.handoff", id=first, text="Half done", status="review")

    task = board.task(first)
    assert (task["status"], task["session"][:4]) == ("review", "mcp-")
    assert [item["done"] for item in task["checklist"]] == [False, True]
    assert {"A finding", "Half done"} <= {event["data"].get("text") for event in task["events"]}


def test_a_task_is_claimed_as_it_is_made_and_then_cancelled(workspace, repo):
    made = workspace.call("task.new", title="Port it", worktree=True)
    assert (made["status"], made["session"][:4]) == ("in_progress", "mcp-")
    assert made["worktree"] == str(repo.path / ".worktrees" / made["id"])
    later = workspace.call("task.new", title="Ship it", after=[made["id"]])["id"]
    assert workspace.call("task.cancel", id=made["id"], why="Not wanted")["waiting"] == [later]
    assert [task["id"] for task in workspace.call("task.list")["tasks"]] == [later]


def test_a_new_task_can_have_a_budget(workspace):
    made = workspace.call("task.new", title="Port it", budget=2.5)
    shown = workspace.call("task.show", id=made["id"])
    assert (shown["budget"], shown["spent"]) == (2.5, 0)
    assert "is not a budget" in workspace.call("task.new", title="Ship it", budget=-1)["message"]


def test_no_proof_is_run(workspace, repo):
    task_id = board.new("Port it", "-c", "plain", "-c", "proven", "--proof", "2=touch ran")
    workspace.call("task.claim", id=task_id)
    refused = workspace.call("task.check", id=task_id, items=[1, 2])
    assert f"ratchet task check {task_id} 2" in refused["message"]
    assert not any(item["done"] for item in board.task(task_id)["checklist"])
    assert "error" not in workspace.call("task.check", id=task_id, items=[1])
    done = workspace.call("task.handoff", id=task_id, text="x", status="done")
    assert done["error"] == "InvalidArguments"
    assert not (repo.path / "ran").exists()


@pytest.mark.slow
def test_approved_work_lands_and_red_work_does_not(workspace, repo):
    landing.project(repo)
    ids = [landing.approved(files).path.name for files in (landing.RENAME, landing.NEW_CALLER)]
    answer = workspace.call("task.land", ids=ids)
    assert answer["landed"] is False
    assert [task["landing"]["result"] for task in answer["tasks"]] == ["landed", "red-check"]
    assert landing.is_green(repo)


def test_a_living_sessions_task_is_not_taken(workspace):
    task_id = board.claimed("rival")
    assert "held by session rival" in workspace.call("task.claim", id=task_id)["message"]
    released = workspace.call("task.handoff", id=task_id, text="x", status="ready")
    assert released["message"].startswith("The handoff was recorded, but not the move")
    assert board.held(task_id) == ("in_progress", "rival")


def test_the_session_that_codex_names_in_a_call_is_the_writer(workspace):
    named, chosen = str(uuid.uuid4()), str(uuid.uuid4())
    meta = {"sessionId": named}
    assert workspace.call("task.claim", meta=meta, id=board.new())["session"] == named
    board.start(named, env={"RATCHET_SESSION_ID": chosen})
    assert workspace.call("task.claim", meta=meta, id=board.new())["session"] == chosen


@pytest.mark.slow
def test_the_writer_follows_the_host_through_a_clear(repo):
    host = {"CLAUDE_PID": os.getpid()}
    with Client("--root", repo.path, "--write", env={"CLAUDE_CODE_SESSION_ID": "old"}) as client:
        workspace = client.open(repo.path)
        assert workspace.call("task.claim", id=board.new())["session"] == "old"
        board.start("old", env=host)
        board.fire("SessionEnd.clear", "old", env=host)
        board.fire("SessionStart.clear", "new", env=host)
        assert workspace.call("task.claim", id=board.new())["session"] == "new"


def test_a_question_blocks_the_task_and_its_answer_is_feedback(workspace):
    task_id = workspace.call("task.new", title="Port the parser", claim=True)["id"]
    assert workspace.call("task.ask", id=task_id, text="Keep the flag?")["status"] == "blocked"
    ok("task", "answer", task_id, "Keep it")
    assert workspace.call("task.show", id=task_id)["feedback"][0]["text"] == "Keep it"
