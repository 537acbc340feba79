"""Messages that wait for a session's agent."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ratchet import mailbox
from tests.support import wired
from tests.support.run import hook, ok

LS = {"command": "ls"}


@pytest.mark.parametrize("name", ["PreToolUse.Bash", "UserPromptSubmit"])
def test_messages_reach_their_session_once_and_in_order(repo, state, name):
    hook("SessionStart.startup", session_id="a")
    mailbox.post("a", "first")
    mailbox.post("a", "second")
    assert hook(name, session_id="b", tool_input=LS).context == ""
    assert hook(name, session_id="a", tool_input=LS).context == "first\nsecond"
    assert hook(name, session_id="a", tool_input=LS).out == ""
    assert list((state / "mail").iterdir()) == []


def test_a_subagent_and_a_stopped_call_leave_it_waiting(repo):
    mailbox.post("a", "news")
    assert hook("PreToolUse.Bash.subagent", session_id="a", tool_input=LS).out == ""
    assert hook("PreToolUse.Bash", session_id="a", tool_input={"command": "cat .env"}).context == ""
    assert mailbox.take("a") == ["news"]


def test_gemini_hears_it_after_the_call(repo):
    ok("install", "gemini")
    mailbox.post("a", "news")
    assert wired.send("gemini-before-tool-shell", session_id="a", tool_input=LS).out == ""
    assert wired.send("gemini-after-tool-shell-failed", session_id="a").context == "news"


def test_what_does_not_fit_waits_for_the_next_call():
    mailbox.post("a", "x" * 3000)
    mailbox.post("a", "y" * 12000)
    assert mailbox.take("a") == ["x" * 3000]
    assert mailbox.take("a") == ["y" * 8999 + "…"]


def test_parallel_hooks_deliver_each_message_once(repo):
    sent = [f"message-{number}" for number in range(50)]
    for text in sent:
        mailbox.post("a", text)
    with ThreadPoolExecutor(4) as pool:
        calls = [
            pool.submit(hook, "PreToolUse.Bash", session_id="a", tool_input=LS) for _ in range(4)
        ]
    assert sorted(word for call in calls for word in call.result().context.split()) == sorted(sent)
