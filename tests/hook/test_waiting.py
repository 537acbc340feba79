"""A session at a permission prompt, its name, and the notify command."""

import json
import os
import time

import pytest

from ratchet import notifier, process
from ratchet.board import names
from tests.support.board import at, claimed, fire, held, refused, session, start
from tests.support.run import hook, ok

ID = "71f64f5d-d899-4652-b50f-b1de90be4b32"
NAME = names.short_name(ID)


def inbox(**options):
    return ok("inbox", "--json", **options).json


@pytest.fixture
def transcript(scratch):
    path = scratch / "transcript.jsonl"
    path.write_text('{"type":"tool_result"}\n')
    return path


@pytest.fixture
def told(scratch, state):
    """Set a notify command. Returns what waits for it to have run so many times."""
    log = scratch / "told"
    log.touch()
    state.mkdir(exist_ok=True)
    (state / "config.toml").write_text(f"[notify]\ncommand = 'cat >> \"{log}\"'\n")

    def wait_for(count):
        deadline = time.monotonic() + 60
        while log.read_text().count("\n") < count and time.monotonic() < deadline:
            time.sleep(0.05)
        return [json.loads(line) for line in log.read_text().splitlines()]

    return wait_for


def prompt_for_permission(transcript, **options):
    fire("Notification.permission_prompt", ID, transcript_path=str(transcript), **options)


def append(transcript, kind):
    with transcript.open("a") as file:
        file.write(json.dumps({"type": kind}) + "\n")


def test_a_waiting_session_shows_until_its_call_has_a_result(repo, transcript):
    claimed(ID)
    prompt_for_permission(transcript)
    append(transcript, "title")
    [item] = inbox()
    assert (item["kind"], item["task"], item["session"]) == ("question", "T-0001", ID)
    assert ID in ok(*item["command"].split()[1:]).out
    assert ok("session", "list").out.split()[:2] == [NAME, "waiting"]
    status = ok("status").out
    assert status.startswith("inbox: 1 item (1 question).")
    assert f"{NAME} (waiting)" in status
    assert f"sessions: 1 waiting at a permission prompt ({NAME})" in status
    append(transcript, "tool_result")
    assert inbox() == []
    assert "waiting_since" not in session(ID)


@pytest.mark.parametrize("event", ["UserPromptSubmit", "Stop", "SessionEnd.other"])
def test_any_later_hook_ends_the_wait(repo, transcript, event):
    prompt_for_permission(transcript)
    fire(event, ID, transcript_path=str(transcript))
    assert inbox() == []


def test_other_notifications_are_no_wait(repo, transcript):
    prompt_for_permission(transcript, notification_type="idle_prompt")
    assert inbox() == []


def test_a_long_wait_is_still_a_question(repo, transcript):
    claimed(ID, env=at(0))
    prompt_for_permission(transcript, env=at(1))
    assert [item["kind"] for item in inbox(env=at(600))] == ["question"]


def test_a_name_stands_for_its_session(repo):
    assert (NAME, names.short_name("worker-1")) == ("quiet-parrot", "worker-1")
    assert NAME in start(ID).context
    claimed(NAME)
    assert held() == ("in_progress", ID)
    assert session(NAME)["id"] == ID
    assert f"held by {NAME}" in ok("task", "show", 1).out
    assert NAME in refused("task", "claim", 1, "--session", "b")


def test_a_name_that_two_open_sessions_share_is_refused(repo):
    ids = (f"{number:032x}" for number in range(100_000))
    twin = next(each for each in ids if names.short_name(each) == NAME)
    start(ID)
    start(twin)
    assert twin in refused("session", "show", NAME)
    fire("SessionEnd.other", twin)
    assert session(NAME)["id"] == ID


def test_the_notify_command_runs_once_for_each_item(repo, transcript, told):
    prompt_for_permission(transcript)
    assert told(1) == inbox()
    hook("PreToolUse.Bash", tool_input={"command": "cat .env"})
    told(2)
    ok("task", "ask", claimed("a"), "Which?", "--session", "a")
    told(3)
    notifier.main()
    assert [(item["kind"], item["task"]) for item in told(3)] == [
        ("question", None),
        ("guard", None),
        ("question", "T-0001"),
    ]


def test_a_repos_notify_command_is_ignored_with_a_warning(repo, monkeypatch):
    (repo.path / "ratchet.toml").write_text("[notify]\ncommand = 'true'\n")
    started = []
    monkeypatch.setattr(process, "start_detached", started.append)
    ok("task", "ask", claimed("a"), "Which?", "--session", "a")
    assert started == []
    assert "[notify] is ignored here" in ok("status").out


def test_a_failing_notify_command_is_reported_at_the_next_command(repo, state):
    ok("task", "ask", claimed("a"), "Which?", "--session", "a")
    (state / "config.toml").write_text("[notify]\ncommand = 'echo no route; exit 3'\n")
    os.utime(state / "config.toml", (0, 0))
    notifier.main()
    assert "exited with 3 (no route)" in ok("inbox", cwd=repo.path).err


def test_items_from_before_the_command_was_set_are_no_news(repo, request):
    ok("task", "ask", claimed("a", env=at(0)), "Old?", "--session", "a", env=at(0))
    told = request.getfixturevalue("told")
    ok("task", "ask", claimed("b", env=at(1)), "New?", "--session", "b", env=at(1))
    assert [item["text"] for item in told(1)] == ["New?"]
