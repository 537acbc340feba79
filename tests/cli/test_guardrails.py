import json
import os
import re
import subprocess

import pytest

from tests.support.run import ROOT, hook, ok, ratchet

RULE = """[[guardrails.rules]]
name = "no-curl"
match = '^curl'
message = "Use scripts/fetch."
examples = { block = ["sudo curl x"], allow = ["echo curl"] }
"""


def test_test_gives_the_hooks_verdict(repo):
    blocked = ratchet("guardrails", "test", "Bash", '{"command": "git clean -fd"}')
    assert blocked.code == 2
    assert blocked.out.startswith("[ratchet guardrail:git-destructive] ")
    assert ok("guardrails", "test", "Bash", "-", stdin='{"command": "ls"}').out == ""


@pytest.mark.parametrize("bad", ["ls", "[]", '{"command": 1}'])
def test_test_explains_bad_input(repo, bad):
    ran = ratchet("guardrails", "test", "Bash", bad)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert '{"command": "ls"}' in ran.err


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["test", "bash", '{"command": "git clean -fd"}'], "No rule judges `bash`"),
        (["test", "Bash", '{"cmd": "git clean -fd"}'], "has no command"),
        (["explain", "git commit", "--agent", "reviewer"], "write ratchet:reviewer"),
    ],
)
def test_a_pass_for_the_wrong_reason_is_pointed_out(repo, args, said):
    assert said in ok("guardrails", *args).err


def test_a_tool_that_a_rule_names_is_no_slip(repo):
    repo.write("ratchet.toml", RULE + 'tools = ["mcp__db__*"]')
    assert ok("guardrails", "test", "mcp__db__query", "{}").err == ""


@pytest.mark.parametrize("args", [["guardrails", "log"], ["task", "list"], ["task", "search", "x"]])
def test_an_empty_list_leaves_standard_output_empty(repo, args):
    ran = ok(*args, "--limit", 0)
    assert (ran.out, ran.err.count("\n")) == ("", 1)
    assert ok(*args, "--json").json == []


def test_allow_prints_the_block_as_json(repo):
    hook("PreToolUse.Bash", tool_input={"command": "git clean -fd"})
    assert [ok("guardrails", "allow", 1, "--json").json] == ok("guardrails", "log", "--json").json


def test_explain_shows_commands_folders_paths_and_verdicts(repo):
    out = ok("guardrails", "explain", "cd .. && sudo rm -rf demo").out
    assert "rm -rf demo  (through sudo)" in out
    assert f"in      {repo.path.parent}\n    delete  {repo.path}  (recursive)" in out
    assert "block: [ratchet guardrail:fs-destructive]" in out
    assert ok("guardrails", "explain", "ls", "--json").json["verdicts"] == []


def test_list_gives_kind_source_and_state(repo):
    repo.write("ratchet.toml", f'[guardrails]\noff = ["big-read"]\n{RULE}')
    rows = {
        line.split()[0]: line.split()[1:4] for line in ok("guardrails", "list").out.splitlines()
    }
    assert rows["main-tree"] == ["built-in", "built-in", "on"]
    assert rows["big-read"][2] == "off"
    assert rows["no-curl"] == ["command", "repo", "on"]


def test_check_runs_the_examples(repo):
    repo.write("ratchet.toml", RULE)
    assert "2 examples run, 0 errors" in ok("guardrails", "check").out
    repo.write("ratchet.toml", RULE.replace("^curl", "curl"))
    ran = ratchet("guardrails", "check")
    assert ran.code == 1
    assert "rule `no-curl` should allow `echo curl`" in ran.out


def test_check_names_the_file_and_the_line(repo):
    repo.write("ratchet.toml", "[repo]\noops")
    ran = ratchet("guardrails", "check")
    assert ran.code == 1
    assert "ratchet.toml" in ran.out
    assert "line 2" in ran.out


def test_replay_judges_each_past_call_of_this_repo_once(repo, scratch):
    def record(call_id, command, at="2026-03-01T09:00:00Z", cwd=repo.path):
        use = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
        return json.dumps({"timestamp": at, "cwd": str(cwd), "message": {"content": [use]}})

    folder = scratch / "home/.claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(repo.path))
    (folder / "s/subagents").mkdir(parents=True)
    lines = [
        record("1", "git reset --hard"),
        record("2", "ls"),
        record("3", "git clean -f", at="2025-01-01T09:00:00Z"),
        record("4", "git clean -f", cwd=f"{repo.path}-other"),
        record("5", "ls")[:-9],
    ]
    (folder / "s.jsonl").write_text("\n".join(lines))
    (folder / "fork.jsonl").write_text(lines[0])
    (folder / "s/subagents/agent-a.jsonl").write_text(record("6", "cat .env"))
    found = ok("guardrails", "replay", "--since", "2026-01-01", "--json").json
    assert (found["calls"], found["by_rule"]) == (3, {"git-destructive": 1, "env-files": 1})
    assert "Bash: git reset --hard" in ok("guardrails", "replay", "--since", "2026-01-01").out
    assert ratchet("guardrails", "replay", "--since", "soon").code == 2


def test_another_profile_can_be_tried_without_changing_the_repo(repo, scratch):
    edit = {"file_path": str(repo.path / "new.py"), "content": ""}
    assert ratchet("guardrails", "test", "Write", json.dumps(edit)).code == 2
    assert ok("guardrails", "test", "Write", json.dumps(edit), "--profile", "standard").out == ""
    assert "main-tree" in ok("guardrails", "explain", "touch new.py").out
    assert "allow" in ok("guardrails", "explain", "touch new.py", "--profile", "standard").out

    folder = scratch / "home/.claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(repo.path))
    folder.mkdir(parents=True)
    sessions = {"a": ["touch x.py", "touch y.py"], "b": ["touch x.py", "cat .env"], "c": ["ls"]}
    repo.write(".env", "KEY=1\n")
    for session, commands in sessions.items():
        uses = [
            {"type": "tool_use", "id": session + line, "name": "Bash", "input": {"command": line}}
            for line in commands
        ]
        record = {"timestamp": "2026-03-01T09:00:00Z", "cwd": str(repo.path)}
        (folder / f"{session}.jsonl").write_text(
            json.dumps(record | {"message": {"content": uses}})
        )
    replay = ["guardrails", "replay", "--since", "2026-01-01"]
    strict = ok(*replay, "--json").json
    assert (strict["profile"], strict["sessions"], strict["sessions_stopped"]) == ("strict", 3, 2)
    assert (strict["by_rule"]["main-tree"], strict["sessions_by_rule"]["main-tree"]) == (3, 2)
    assert ok(*replay, "--profile", "standard").out.splitlines()[:3] == [
        "5 calls judged, 1 would be stopped",
        "1 of 3 sessions would be stopped at least once under the standard profile",
        "env-files  1 in 1 session",
    ]


def test_only_a_terminal_is_told_that_a_call_is_allowed(repo):
    arguments = ["guardrails", "test", "Bash", '{"command": "ls"}']
    assert ok(*arguments).out == ""
    screen, terminal = os.openpty()
    subprocess.run([ROOT / "bin" / "ratchet", *arguments], stdout=terminal, check=True, timeout=60)
    os.set_blocking(screen, False)
    assert os.read(screen, 1024).strip() == b"allow: no rule objects"
    os.close(screen)
    os.close(terminal)


def test_the_owner_is_sent_to_a_terminal_which_counts_in_every_host(repo):
    said = ratchet("guardrails", "test", "Bash", '{"command": "ratchet task answer 1 yes"}').out
    assert said.endswith("Ask the owner to do it in their own terminal.\n")
