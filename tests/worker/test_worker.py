"""The shell and api workers. The real hosts are in tests/hosts/test_worker.py."""

import json
import os
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ratchet import worker
from ratchet.errors import CannotStart
from ratchet.usage.spend import Spend
from ratchet.worker import Job
from tests.hosts.claude import tool
from tests.hosts.scripted_model import ScriptedModel

KEY = "dummy-key-for-the-scripted-model"


def chosen(agent, command=None, single_file=True):
    return worker.choose(agent, command=command, model=None, single_file=single_file)


@pytest.fixture
def answering(monkeypatch):
    """Points the api agent at a server that gives these statuses and bodies in turn."""
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, body = answers.pop(0)
            self.send_response(status)
            self.send_header("retry-after", "0")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        yield answers.extend
        server.shutdown()


def test_what_cannot_be_used_says_why(scratch, monkeypatch):
    monkeypatch.setenv("PATH", str(scratch))
    for agent, said in [("shell", "`claude` or `codex`"), ("codex", "`codex`"), ("api", "a key")]:
        with pytest.raises(CannotStart, match=said):
            chosen(agent)
    with pytest.raises(CannotStart, match="single file"):
        chosen("api", single_file=False)


def test_a_shell_agent_reads_its_prompt_outside_the_outer_session(scratch, monkeypatch):
    monkeypatch.setenv("RATCHET_SESSION_ID", "outer")
    job = Job("$(prompt)", str(scratch), 30, env={"ADDED": "added"})
    assert (
        chosen("shell", 'cat; echo "$RATCHET_SESSION_ID $ADDED"').run(job).text == "$(prompt) added"
    )
    assert chosen("shell", "echo no >&2; exit 4").run(job).error == "the agent command exited 4: no"


def test_a_hung_shell_agent_is_ended_with_its_children(scratch):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    outcome = chosen("shell", "sleep 60 > pipe & wait").run(Job("", str(scratch), 0.5))
    assert outcome.error == "the agent command timed out after 0.5 s"
    assert select.select([reader], [], [], 20)[0]  # Its last writer is gone.
    os.close(reader)


def test_the_api_rewrites_a_file_as_it_was_saved_and_is_priced(repo, monkeypatch):
    prices = "{ input = 1000, cache_write = 0, cache_read = 0, output = 2000 }"
    repo.write("ratchet.toml", f'[usage.weights]\n"claude-haiku" = {prices}')
    (repo.path / "a.md").write_bytes("old\r\n".encode("utf-16"))
    scenario = {"main": [tool("write_file", summary="Renew", content="néw")], "side": ["0.5"]}
    with ScriptedModel(scenario) as model:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        outcome = chosen("api").run(Job("Go", str(repo.path), 30, file="a.md"))
        assert chosen("api").run(Job("Rate", str(repo.path), 30, read_only=True)).text == "0.5"
    assert outcome == worker.Outcome("Renew", None, "claude-haiku-4-5-20251001", Spend(60, 0.11))
    assert (repo.path / "a.md").read_bytes() == "néw\r\n".encode("utf-16")
    assert "<file>\nold\n</file>" in model.requests[0]["body"]["messages"][0]["content"]


def test_a_silent_api_runs_out_of_time(scratch, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        outcome = chosen("api").run(Job("Go", str(scratch), 0.3))
    assert outcome.error == "the API timed out after 0.3 s"


CUT = {
    "model": "m",
    "stop_reason": "max_tokens",
    "usage": {"output_tokens": 7},
    "content": [{"type": "tool_use", "input": {"summary": "s", "content": "half"}}],
}


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ([(529, {}), (200, CUT)], "cut short (max_tokens)"),
        ([(200, CUT | {"stop_reason": "end_turn", "content": []})], "no new content"),
        ([(401, {"error": {"message": f"bad {KEY}"}})], "401: bad [the key]"),
        ([(200, "a login page")], "no message"),
    ],
)
def test_a_failed_reply_changes_nothing(scratch, answering, answers, said):
    answering(answers)
    (scratch / "a.md").write_text("old")
    assert said in chosen("api").run(Job("Go", str(scratch), 30, file="a.md")).error
    assert (scratch / "a.md").read_text() == "old"
