"""PreToolUse, launched as the host launches it."""

import json
import re
import shlex
import sys

import pytest

from tests.support import wired
from tests.support.repo import Repo
from tests.support.run import PAYLOADS, ROOT, hook, hook_argv, ok, payload, ratchet, spawn

RESET = {"command": "git reset --hard"}


def bash(command, **options):
    return hook("PreToolUse.Bash", tool_input={"command": command}, **options)


def inline_rule(action):
    return f'[[guardrails.rules]]\nname="r"\nmatch="^curl"\nmessage="Use X."\naction="{action}"'


def test_a_block_is_one_line_in_the_hosts_json(repo):
    ran = bash("git reset --hard")
    assert ran.json["hookSpecificOutput"]["hookEventName"] == "PreToolUse"
    assert ran.decision == "deny"
    assert ran.reason.startswith("[ratchet guardrail:git-destructive] ")
    assert "\n" not in bash("rm -rf '/opt/a\nb'").reason


@pytest.mark.parametrize("name", sorted(path.stem for path in PAYLOADS.glob("PreToolUse.*")))
def test_with_no_objection_it_prints_nothing(repo, name):
    ran = hook(name, cwd=repo.worktree("t1").path, agent_type="Explore")
    assert (ran.out, ran.err) == ("", "")


def test_ask_and_warn(repo):
    repo.write("ratchet.toml", inline_rule("ask"))
    assert bash("curl x").decision == "ask"
    repo.write("ratchet.toml", inline_rule("warn"))
    warned = bash("curl x")
    assert (warned.decision, warned.context) == ("", "[ratchet guardrail:r] Use X.")


@pytest.mark.parametrize(
    "sent",
    [b"", b"{", b"[]", b"\xff\xfe", b"{}", b'{"tool_name": "Bash", "tool_input": {"command": 3}}',
     b"[" * 100_000],
    ids=lambda sent: repr(sent[:20]),
)  # fmt: skip
def test_a_malformed_payload_runs_and_is_reported(repo, state, sent):
    ran = spawn(hook_argv("PreToolUse"), stdin=sent)
    assert (ran.code, list(ran.json)) == (0, ["systemMessage"])
    assert "did not judge" in ran.json["systemMessage"]
    assert (state / "logs" / "errors.log").read_text().count("\n") == 1


def test_a_payload_over_the_limit_is_blocked(repo):
    ran = hook("PreToolUse.Write", tool_input={"file_path": "/a", "content": "x" * 2**25})
    assert ran.reason.startswith("[ratchet guardrail:input-limit]")


def test_a_broken_config_and_database_leave_the_rules_on(repo, state):
    repo.write("ratchet.toml", '[guardrails]\noff = ["git-destructive"]\n[oops')
    state.mkdir()
    (state / "ratchet.db").write_text("not a database")
    assert bash("git reset --hard").decision == "deny"


def test_an_unwritable_state_folder_leaves_the_rules_on(repo, state):
    state.write_text("")
    assert bash("git reset --hard").decision == "deny"


def test_the_repo_comes_from_the_payload_and_else_from_the_project(repo, scratch):
    assert bash("git reset --hard", cwd=scratch).out == ""
    assert bash("git reset --hard", cwd=scratch, env={"CLAUDE_PROJECT_DIR": repo.path}).decision
    clone = Repo.create(repo.path / "vendor" / "clone", {"a": ""})
    assert bash("git reset --hard", cwd=clone.path).decision == "deny"


def test_the_main_checkouts_config_governs_its_worktrees(repo):
    worktree = repo.worktree("t1")
    worktree.write("ratchet.toml", '[guardrails]\noff = ["git-destructive"]')
    assert bash("git reset --hard", cwd=worktree.path).decision == "deny"


def test_the_owner_lets_exactly_that_call_through_once(repo):
    bash("git reset --hard")
    ok("guardrails", "allow", ok("guardrails", "log", "--json").json[0]["n"])
    assert bash("git reset --hard HEAD~1").decision == "deny"
    assert bash("git reset --hard", cwd=repo.worktree("t1").path).decision == "deny"
    assert hook("PreToolUse.Bash", tool_input=RESET | {"description": "again"}).out == ""
    assert bash("git reset --hard").decision == "deny"


def test_a_stop_shows_the_person_commands_that_overrule_it(repo):
    repo.write("ratchet.toml", inline_rule("block").replace('"r"', '"no curl"'))
    denied = bash("curl x")
    assert "guardrails allow" not in denied.reason
    allow, off = re.findall("`ratchet (.*?)`", denied.json["systemMessage"])
    ok(*shlex.split(allow))
    assert [bash("curl x").decision, bash("curl x").decision] == ["", "deny"]
    ok(*shlex.split(off))
    assert bash("curl x").decision == ""


def test_an_ask_has_those_commands_in_its_dialog(repo):
    repo.write("ratchet.toml", inline_rule("ask"))
    commands = re.findall("`ratchet (.*?)`", bash("curl x").reason)
    assert commands == ["guardrails allow 1", "guardrails off r"]


@pytest.mark.parametrize("name", ["codex-pre-tool-use-bash", "gemini-before-tool-shell"])
def test_other_hosts_have_them_in_the_reason(repo, name):
    ok("install", name.partition("-")[0])
    denied = wired.send(name, tool_input={"command": "cat .env"})
    assert "`ratchet guardrails allow 1`" in denied.out
    assert "systemMessage" not in denied.json


def test_leave_lapses_after_ten_minutes(repo):
    bash("git reset --hard")
    ok("guardrails", "allow", 1, env={"RATCHET_NOW": "2026-01-01T09:00:00Z"})
    assert bash("git reset --hard", env={"RATCHET_NOW": "2026-01-01T09:10:01Z"}).decision == "deny"
    assert ratchet("guardrails", "allow", 99).code == 1


def test_the_log_is_private_and_holds_no_secret(repo, state):
    bash("API_TOKEN=hunter2 git push -f https://dev:swordfish@example.com/a")
    hook("PreToolUse.Write", tool_input={"file_path": f"{repo.path}/.env", "content": "letmein"})
    log = state / "logs" / "blocks.log"
    assert log.stat().st_mode & 0o777 == 0o600
    assert not any(secret in log.read_text() for secret in ("hunter2", "swordfish", "letmein"))
    first, second = ok("guardrails", "log").out.splitlines()
    assert first.startswith("1 ")
    assert "git push -f https://***@example.com/a" in first
    assert "env-files" in second


@pytest.mark.parametrize(
    ("tool", "tool_input"),
    [
        ("Bash", {"command": "cd src && git add -A && rm -rf build/* | tail -3 > out; echo $HOME"}),
        ("Edit", {"file_path": "{main}/build/out", "new_string": "x"}),
        ("Read", {"file_path": "{main}/src/small.py"}),
    ],
)
def test_an_ordinary_call_imports_only_its_own_modules_os_and_c(own_world, tool, tool_input):
    own_world.repo.write("ratchet.toml", inline_rule("block"))
    fields = {"tool_name": tool, "tool_input": own_world.fill(tool_input)}
    sent = json.dumps(payload("PreToolUse.Bash", own_world.worktree, **fields))
    assert spawn(hook_argv("PreToolUse"), stdin=sent).out == ""
    program = (
        f"import os, sys; before = set(sys.modules); sys.path.append({str(ROOT)!r})\n"
        "from ratchet import hook, fast_startup\n"
        "fast_startup.leave = lambda: print(*set(sys.modules) - before)\n"
        "hook.main()"
    )
    loaded = spawn([sys.executable, "-IS", "-c", program, "claude", "PreToolUse"], stdin=sent).out
    assert {name for name in loaded.split() if not name.startswith("ratchet")} <= {"gc", "_json"}
    assert "ratchet.guard.custom" in loaded
    assert "ratchet.hosts.adapter" not in loaded
    assert not any(name in loaded for name in ("store", "board", "powershell", "ratchet.vcs.git"))


@pytest.mark.parametrize("name", ["no\u00a0break", "wide\u3000space", "tab\there", "café"])
def test_any_folder_name_is_guarded(scratch, name):
    assert bash("git reset --hard", cwd=Repo.create(scratch / name).path).decision == "deny"
