"""`ratchet simulate`, with shell scripts as its agents."""

import json
import os
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ratchet.loops.simulate import replies
from ratchet.loops.simulate.merging import Remark, merge
from tests.support.run import ROOT, ok, ratchet

ANSWER = '{"summary": "Fine", "friction": [{"issue": "No help", "severity": "high"}]}'
ANSWERING = ["simulate", "--agent-command", f"echo '{ANSWER}'"]


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f'I read {{"name": "demo"}}.\n```json\n{ANSWER}\n```\nBye',
        f'Draft: {{"friction": ["Wrong"]}} Final: {{"result": {ANSWER}}}',
        '{"painPoints": [{"description": "No help", "Severity": "MAJOR",},],}',
        '{"friction": [null, 3, {"issue": {}}, "[high] No help"], "suggestions": 7}',
        "## Friction points\n1. **High:** No help\n\n## Liked\n- The logo",
        "Problems:\r\n* No help (severity: major)\r\nSuggestions:\r\n- None.",
    ],
)
def test_replies_are_read_leniently(text):
    reply = replies.parse(text)
    assert (reply.friction, reply.suggestions) == ([("No help", "high", "")], [])


def test_plain_words_are_kept_as_the_summary():
    assert replies.parse("I got lost.\nTwice.") == ("I got lost. Twice.", [], [])


def test_points_merge_by_wording_and_sort_by_severity_then_personas():
    points = merge(
        [
            Remark("a", "No error message on signup", "high"),
            Remark("b", "No error message on login", "low"),
            Remark("c", "There are no error messages for login", "high"),
            Remark("d", "Данные теряются", "critical"),
        ]
    )
    assert [(point.severity, point.personas) for point in points] == [
        ("critical", ["d"]), ("high", ["b", "c"]), ("high", ["a"]),
    ]  # fmt: skip


def test_personas_cycle_and_those_without_an_answer_are_listed(repo):
    agent = f"""prompt=$(cat); case $prompt in
      *casual.*) sleep 60;; *mobile.*) echo broke >&2; exit 4;;
      *"pay by card"*"make no network"*) echo '{ANSWER}';; esac"""
    out = ok("simulate", "--agent-command", agent, "-p7", "-s", "pay by card", "--timeout=2000").out
    assert "Simulated opinion" in out
    answered = "power-user, new-user, accessibility, api-developer, power-user-2"
    assert f"**high** No help (5 of 5: {answered})" in out
    assert "- casual: timed out after 2 s" in out
    assert "- mobile: failed: the agent command exited 4: broke" in out


def test_json_holds_the_merged_points(repo):
    point = {"text": "No help", "personas": ["power-user"], "severity": "high", "where": []}
    said = ok(*ANSWERING, "-p1", "--json").json
    assert said == {"friction": [point], "suggestions": [], "unanswered": {}}


def test_a_shell_agent_reaches_neither_the_checkout_nor_its_dependencies(repo):
    repo.commit({".gitignore": ".venv/\n"})
    mine = [repo.write("README.md", "mine"), repo.write(".venv/lib", "mine")]
    before = repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")
    agent = "cat README.md; echo x > .venv/lib; echo x > README.md; git commit -qam x"
    ran = ok("simulate", "--agent-command", agent, "-p6")
    assert ran.out.count(r": \# demo") == 6
    assert "uncommitted" in ran.err
    assert [file.read_text() for file in mine] == ["mine", "mine"]
    assert (repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")) == before
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_the_api_is_reached_under_its_base_address(repo):
    class Echo(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"asked for {self.path}".encode())

    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        agent = "$(grep -o '[.]/[.]ratchet-get') /plans | tail -1"
        url = f"http://127.0.0.1:{server.server_port}/v1/"
        out = ok("simulate", "--agent-command", agent, "-p1", "-u", url).out
    assert "power-user: asked for /v1/plans" in out


def test_output_replaces_only_its_own_report_and_holds_no_markup(repo):
    said = repo.write("../said", json.dumps({"suggestions": ["<img src=x>\n# [a](b) é 日本"]}))
    for _ in range(2):
        ok("simulate", "--agent-command", f"cat '{said}'", "-p1", "-o", "docs/users.md")
    assert r"- \<img src=x\> \# \[a\](b) é 日本" in (repo.path / "docs/users.md").read_text()
    ran = ratchet(*ANSWERING, "-o", "README.md")
    assert (ran.code, (repo.path / "README.md").read_text()) == (3, "# demo\n")


@pytest.mark.parametrize(
    "bad",
    ["-p0", "-p21", "--timeout=0", "-s ", "-ulocalhost:3000", "-uhttp://me:pw@localhost", "-o."],
)
def test_bad_arguments_get_one_line_before_any_call(repo, bad):
    ran = ratchet(*ANSWERING, bad)
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (3, "", 1)


def test_it_fails_if_nobody_answers(repo):
    ran = ratchet("simulate", "--agent-command", "true", "-p1", "-o", "users.md")
    assert (ran.code, (repo.path / "users.md").exists()) == (1, False)


def test_an_interrupt_ends_the_agents_and_removes_the_worktrees(repo, scratch):
    pids = scratch / "pids"
    agent = f"echo $$ >> '{pids}'; exec sleep 60"
    child = subprocess.Popen([ROOT / "bin/ratchet", "simulate", "--agent-command", agent, "-p20"])
    while not pids.exists() and child.poll() is None:
        time.sleep(0.02)
    child.send_signal(signal.SIGTERM)
    assert child.wait(30) == 130
    for pid in pids.read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)
    assert len(repo.git("worktree", "list").splitlines()) == 1
