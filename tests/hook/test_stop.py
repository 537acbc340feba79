import json

import pytest

from tests.support.board import claimed, fire, start
from tests.support.run import ok


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def assistant(block):
    return {"type": "assistant", "message": {"role": "assistant", "content": [block]}}


PROMPT = user("Go on.")
TALK = assistant({"type": "text", "text": 'A block has "type": "tool_use".'})
CALL = assistant({"type": "tool_use", "name": "Edit", "input": {}})
READ = assistant({"type": "tool_use", "name": "Read", "input": {"file_path": "a"}})
RESULT = user([{"type": "tool_result", "content": "text"}])


def shell(command):
    return assistant({"type": "tool_use", "name": "Bash", "input": {"command": command}})


@pytest.fixture(autouse=True)
def holding_a_task(repo):
    start("a")
    fire("UserPromptSubmit", "a")
    claimed("a", "-c", "one")


def is_refused(name="Stop", **options):
    ran = fire(name, "a", **options)
    return bool(ran.out) and ran.json["decision"] == "block"


def test_a_stop_with_nothing_recorded_is_refused_once_for_each_prompt():
    assert "ratchet task handoff T-0001" in fire("Stop", "a").json["reason"]
    assert not is_refused()
    fire("UserPromptSubmit.notification", "a")
    assert not is_refused()
    fire("UserPromptSubmit", "a")
    assert is_refused()


@pytest.mark.parametrize("record", [["note", 1, "x"], ["handoff", 1, "x"], ["check", 1, 1]])
def test_a_record_counts_until_the_persons_next_prompt(record):
    ok("task", *record, "--session", "a")
    fire("UserPromptSubmit.notification", "a")
    fire("SessionStart.compact", "a")
    assert not is_refused()
    fire("UserPromptSubmit", "a")
    assert is_refused()


def test_others_words_and_ratchets_own_do_not_count():
    ok("task", "status", 1, "blocked")
    fire("SessionEnd.other", "a")
    ok("task", "claim", 1, "--session", "b")
    ok("task", "note", 1, "from someone else")
    fire("SubagentStart", "b")
    assert fire("Stop", "b").json["decision"] == "block"


@pytest.mark.parametrize("status", ["blocked", "review", "ready"])
def test_only_work_in_progress_needs_a_record(status):
    ok("task", "status", 1, status)
    assert not is_refused()


@pytest.mark.parametrize(
    ("name", "env"),
    [
        ("Stop.active", {}),
        ("Stop.background", {}),
        ("Stop", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}),
        ("Stop", {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}),
        ("Stop", {"RATCHET_SESSION_MODE": "headless"}),
    ],
)
def test_an_exception_lets_the_stop_pass_and_spends_no_refusal(name, env):
    assert not is_refused(name, env=env)
    assert is_refused(background_tasks=[{"status": "completed"}])


@pytest.mark.parametrize(
    ("records", "refusal"),
    [
        ([PROMPT, CALL, PROMPT, TALK], False),
        ([PROMPT, CALL, user([{"type": "text", "text": "Why?"}])], False),
        ([PROMPT, TALK, ["user"], {"type": "user"}], False),
        ([PROMPT, CALL, TALK], True),
        ([PROMPT, CALL, user("<task-notification>done"), TALK], True),
        ([PROMPT, CALL, user("Summary", isCompactSummary=True), user("x", isMeta=True)], True),
        ([], True),
        ([PROMPT, READ, RESULT, shell("git log | head"), RESULT, TALK], False),
        ([PROMPT, CALL, RESULT, READ, RESULT, TALK], True),
        ([PROMPT, shell("git log > log.txt"), RESULT], True),
        ([PROMPT, shell(7), RESULT], True),
    ],
)
@pytest.mark.slow
def test_a_turn_of_only_talk_may_stop(scratch, records, refusal):
    transcript = scratch / "a.jsonl"
    transcript.write_text("".join(json.dumps(r) + "\n" for r in records) + '{"type": "user", "to')
    assert is_refused(transcript_path=str(transcript)) == refusal
