"""Codex and Gemini CLI, on their captured payloads."""

import json
import sys

import pytest

from tests.support import board, wired
from tests.support.run import PAYLOADS, ROOT, ok, payload, spawn
from tests.support.wired import send

ATTENDED = {"RATCHET_SESSION_MODE": "interactive"}
CALLS = sorted(p.stem for glob in ("codex-pre-*", "gemini-*-tool-*") for p in PAYLOADS.glob(glob))
SHELL = {"codex": "codex-pre-tool-use-bash", "gemini": "gemini-before-tool-shell"}
PROMPT = {"codex": "codex-user-prompt-submit", "gemini": "gemini-before-agent"}
STOP = {"codex": "codex-stop", "gemini": "gemini-after-agent"}
# A person's prompt, a tool call and a reply, as each host's transcript has them.
RECORDS = {
    "codex": [
        {"type": "event_msg", "payload": {"type": "task_started"}},
        {"type": "response_item", "payload": {"type": "custom_tool_call", "name": "exec"}},
        {"type": "response_item", "payload": {"type": "message", "role": "assistant"}},
    ],
    "gemini": [
        {"type": "user", "content": [{"text": "Go on."}]},
        {"type": "user", "content": [{"functionResponse": {"name": "replace"}}]},
        {"type": "gemini", "content": "done"},
    ],
}

both_hosts = pytest.mark.parametrize("host", ["codex", "gemini"])


@pytest.fixture(autouse=True)
def installed(repo):
    ok("install", "codex")
    ok("install", "gemini")


def write_rule(repo, **fields):
    rule = {"id": "r", "message": "No.", "alternative": "Use X.", "tools": ["Bash"]}
    rule |= {"kind": "command", "pattern": "^curl"} | fields
    repo.write("rules.toml", "[[rules]]\n" + "".join(f"{k} = {v!r}\n" for k, v in rule.items()))
    repo.write("ratchet.toml", '[guardrails]\nextra = "rules.toml"')


def blocking_rule(ran):
    """Read as strictly as the hosts do: each has one form of refusal that it obeys."""
    if not ran.out:
        return None
    if list(ran.json) == ["hookSpecificOutput"]:
        assert ran.decision == "deny"
        return "codex", ran.reason.partition("]")[0].removeprefix("[ratchet guardrail:")
    assert (list(ran.json), ran.json["decision"]) == (["decision", "reason"], "block")
    return "gemini", ran.json["reason"].partition("]")[0].removeprefix("[ratchet guardrail:")


def start(host, **options):
    ok("db", "migrate")
    return send(f"{host}-session-start", session_id="a", **options)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.slow
def test_with_no_objection_it_prints_nothing(repo, name):
    ran = send(name, cwd=repo.worktree("t1").path)
    assert (ran.out, ran.err) == ("", "")


@pytest.mark.parametrize(
    "name",
    [
        "codex-pre-tool-use-apply-patch",
        "codex-pre-tool-use-bash-apply-patch-heredoc",
        "gemini-before-tool-write-file",
        "gemini-before-tool-replace",
    ],
)
def test_an_edit_by_a_relative_path_is_kept_out_of_the_main_checkout(name):
    assert blocking_rule(send(name)) == (name.partition("-")[0], "main-tree")


@pytest.mark.parametrize(
    ("tool", "fields", "rule"),
    [
        ("run_shell_command", {"command": "git reset --hard"}, "git-destructive"),
        ("run_shell_command", {"command": "touch a"}, "main-tree"),
        ("run_shell_command", {"command": "touch a", "dir_path": ".worktrees/t1"}, None),
        ("read_file", {"file_path": ".env"}, "env-files"),
        ("read_file", {"file_path": "big.txt"}, "big-read"),
        ("read_file", {"file_path": "big.txt", "start_line": 5, "end_line": 9}, None),
        ("read_many_files", {"include": ["README.md", ".env"]}, "env-files"),
        ("grep_search", {"pattern": "KEY", "include_pattern": ".env"}, "env-files"),
        ("grep_search", {"pattern": "KEY", "dir_path": ".env"}, "env-files"),
        ("grep_search", {"pattern": ".env"}, None),
        ("glob", {"pattern": ".env"}, None),
        ("write_todos", {"todos": []}, None),
    ],
)
@pytest.mark.slow
def test_geminis_tools(repo, tool, fields, rule):
    repo.worktree("t1")
    repo.write(".env", "KEY=1\n")
    repo.write("big.txt", "line\n" * 1000)
    ran = send(SHELL["gemini"], tool_name=tool, tool_input=fields)
    assert blocking_rule(ran) == (rule and ("gemini", rule))


def test_geminis_dir_path_can_lead_into_a_guarded_repo(repo):
    fields = {"command": "git reset --hard", "dir_path": repo.path.name}
    assert blocking_rule(send(SHELL["gemini"], cwd=repo.path.parent, tool_input=fields))


@pytest.mark.parametrize("name", ["codex-pre-tool-use-mcp", "gemini-before-tool-mcp"])
def test_one_rule_names_an_mcp_tool_for_every_host(repo, name):
    write_rule(repo, tools=["mcp__board__task_note"], kind="content", pattern="hi")
    assert blocking_rule(send(name))[1] == "r"


@both_hosts
def test_an_ask_is_a_block(repo, host):
    write_rule(repo, action="ask")
    assert blocking_rule(send(SHELL[host], tool_input={"command": "curl x"})) == (host, "r")


def test_a_warning_reaches_the_model_and_stops_nothing(repo):
    write_rule(repo, action="warn")
    line, call = "[ratchet guardrail:r] No. Use X.", {"tool_input": {"command": "curl x"}}
    codex = send(SHELL["codex"], **call)
    assert (codex.decision, codex.context) == ("", line)
    assert send(SHELL["gemini"], **call).json == {"systemMessage": line}
    assert send("gemini-after-tool-shell-failed", **call).context == line
    assert send("gemini-after-tool-shell-failed").out == ""


@both_hosts
def test_a_malformed_call_runs_and_is_reported(host):
    assert list(send(SHELL[host], tool_input=7).json) == ["systemMessage"]


@both_hosts
def test_a_session_from_briefing_to_end(host, state):
    board.new("Port the parser", "--ready")
    assert "Port the parser" in start(host, env=ATTENDED).context
    assert board.session("a")["host"] == host
    ok("task", "claim", 1, "--session", "a")
    options = {"session_id": "a", "env": ATTENDED}
    assert "T-0001 in_progress" in send(PROMPT[host], **options).context
    refusal = send(STOP[host], **options).json
    assert (refusal["decision"], "ratchet task handoff" in refusal["reason"]) == ("block", True)
    assert send(f"{STOP[host]}-second", **options).out == ""
    assert send(f"{host}-session-end", **options).out == ""
    assert (board.held()[0], board.session("a")["state"]) == ("ready", "ended")
    assert not (state / "logs" / "errors.log").exists()


@both_hosts
@pytest.mark.parametrize(("lines", "is_refused"), [((0, 1, 2), True), ((0, 1, 2, 0, 2), False)])
@pytest.mark.slow
def test_a_turn_of_only_talk_may_stop(host, scratch, lines, is_refused):
    path = scratch / "transcript.jsonl"
    path.write_text("".join(json.dumps(RECORDS[host][n]) + '\n{"$set": {}}\n' for n in lines))
    start(host, env=ATTENDED)
    board.claimed("a")
    ran = send(STOP[host], session_id="a", transcript_path=str(path), env=ATTENDED)
    assert bool(ran.out) == is_refused


def codex_record(**item):
    return {"type": "response_item", "payload": item}


SHELL_RECORDS = {
    "codex script": lambda command: codex_record(
        type="custom_tool_call",
        name="exec",
        input=f"text(await tools.exec_command({{cmd:{json.dumps(command)}}}))",
    ),
    "codex function": lambda command: codex_record(
        type="function_call", name="exec_command", arguments=json.dumps({"cmd": command})
    ),
    "gemini shell": lambda command: {
        "type": "gemini",
        "toolCalls": [
            {"name": "read_file", "args": {"file_path": "a"}},
            {"name": "run_shell_command", "args": {"command": command}},
        ],
    },
}


@pytest.mark.parametrize("form", SHELL_RECORDS)
def test_a_turn_that_only_read_may_stop(form, scratch):
    host, path = form.split()[0], scratch / "transcript.jsonl"
    start(host, env=ATTENDED)
    board.claimed("a")
    for command, is_refused in (('grep "a b" c', False), ("make", True)):
        records = [RECORDS[host][0], SHELL_RECORDS[form](command)]
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        ran = send(STOP[host], session_id="a", transcript_path=str(path), env=ATTENDED)
        assert bool(ran.out) == is_refused


def test_a_codex_subagent_is_told_of_the_task():
    start("codex")
    board.claimed("a")
    assert "T-0001" in send("codex-subagent-start", session_id="a").context
    assert send("codex-subagent-stop", session_id="a").out == ""
    assert ("subagent.stopped",) in board.sql("SELECT kind FROM events")


@pytest.mark.parametrize(("source", "mode"), [("exec", "headless"), ("cli", "interactive")])
def test_codexs_mode_is_in_its_transcript(scratch, source, mode):
    path = scratch / "rollout.jsonl"
    path.write_text(f'{{"type":"session_meta","payload":{{"source":"{source}"}}}}\n')
    start("codex", transcript_path=str(path), env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    assert board.session("a")["mode"] == mode


@pytest.mark.skipif(sys.platform != "linux", reason="the host's flags are read from /proc")
@pytest.mark.parametrize(("flags", "mode"), [(["-p", "Go on."], "headless"), ([], "interactive")])
def test_on_a_terminal_geminis_mode_is_in_its_flags(scratch, flags, mode):
    ok("db", "migrate")
    (scratch / "sent").write_text(json.dumps(payload("gemini-session-start", session_id="a")))
    line = wired.command("gemini", "SessionStart")
    (scratch / "gemini").write_text(f"{line} <'{scratch}/sent'\nexit\n")
    on_terminal = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]
    spawn([*on_terminal, "sh", scratch / "gemini", *flags])
    assert board.session("a")["mode"] == mode


def test_the_briefing_says_how_to_reach_the_board_where_the_shell_does_not_know(scratch):
    on_path = {"PATH": f"{ROOT / 'bin'}:/usr/bin:/bin"}
    assert "`" not in start("codex", env=on_path).context
    assert str(ROOT / "bin" / "ratchet") in start("codex", env={"PATH": "/usr/bin:/bin"}).context
    assert "`" not in start("gemini", env=on_path).context
    outer = {"CLAUDE_CODE_SESSION_ID": "outer", "CLAUDE_ENV_FILE": scratch / "outer.sh"}
    assert "`--session a`" in start("codex", env=outer).context
    assert not (scratch / "outer.sh").exists()
