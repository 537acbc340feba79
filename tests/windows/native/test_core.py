"""The guard, the session hooks and the board on Windows."""

import importlib
import json
import pkgutil
import sys

import ratchet
from tests.support.run import ROOT, ok, payload, spawn
from tests.support.run import ratchet as command
from tests.windows.wine_git import IS_WINE


def launch(module, *args, **options):
    """Start Python as the launchers do."""
    program = f"import sys; sys.path.append(sys.argv.pop(1)); from {module} import main; main()"
    environment = f"ratchet-environment={sys.executable}"
    ran = spawn([sys.executable, "-IS", "-X", environment, "-c", program, ROOT, *args], **options)
    assert (ran.code, ran.err) == (0, "")
    return ran


def hook(name, **fields):
    sent = json.dumps(payload(name, **fields), ensure_ascii=False)
    return launch("ratchet.hook", "claude", name.partition(".")[0], stdin=sent)


def decision(tool, **tool_input):
    return hook("PreToolUse.Bash", tool_name=tool, tool_input=tool_input).decision


def test_every_module_can_be_imported():
    names = [module.name for module in pkgutil.walk_packages(ratchet.__path__, "ratchet.")]
    assert len(names) > 400
    left_out = ["ratchet.__main__"]
    if IS_WINE:  # Wine 8 lacks a library that the MCP SDK's pydantic needs.
        left_out.append("ratchet.mcp.server")
    for name in names:
        if name not in left_out:
            importlib.import_module(name)


def test_the_guard_judges_commands_and_files(repo):
    assert decision("Bash", command="git status && ls") == ""
    assert decision("Write", file_path=str(repo.worktree("w").path / "app.py"), content="x") == ""
    assert decision("Write", file_path=str(repo.path / "app.py"), content="x") == "deny"
    assert decision("PowerShell", command="Get-ChildItem .\\src") == ""
    assert decision("Bash", command="echo KEY=1 > .env") == "deny"
    assert decision("Bash", command="git push --force origin main") == "deny"
    assert decision("Bash", command="rm -rf ~") == "deny"
    assert decision("Write", file_path=str(repo.path / ".env"), content="x") == "deny"
    assert decision("Edit", file_path=str(repo.path / "ratchet.toml")) == "deny"
    assert decision("PowerShell", command="Remove-Item -Recurse -Force $env:USERPROFILE") == "deny"


def test_a_session_is_briefed_and_its_commands_are_its_own(repo):
    title = "Port the 日本語 parser"
    assert title in launch("ratchet.launch", "task", "new", title, "--ready").out
    assert title in hook("SessionStart.startup", session_id="one").context
    hook("PreToolUse.Bash", session_id="one", tool_input={"command": "ratchet task claim T-1"})
    ok("task", "claim", "T-1")
    assert ok("task", "show", "T-1", "--json").json["session"] == "one"
    for event in ("UserPromptSubmit", "Stop", "SessionEnd.other"):
        hook(event, session_id="one")
    assert [session["state"] for session in ok("session", "list", "--json").json] == ["ended"]


def test_a_task_is_done_only_when_its_proof_passes(repo):
    ok("task", "new", "Greet", "-c", "greets", "--proof", "1=grep hello greeting | cat", "--ready")
    ok("task", "claim", "T-1")
    failed = command("task", "check", "T-1", "1")
    assert failed.code == 1
    assert "greeting" in failed.err + failed.out
    repo.commit({"greeting": "hello\n"})
    ok("task", "check", "T-1", "1")
    ok("task", "note", "T-1", "It greets.")
    ok("task", "review", "T-1", "approve", "--as-owner")
    ok("task", "status", "T-1", "done")
    assert ok("task", "show", "T-1", "--json").json["status"] == "done"
    for words in ("status", "inbox", "task list", "db verify", "db backup b", "db rebuild"):
        ok(*words.split())


def test_work_in_a_worktree_lands(repo):
    ok("task", "new", "Greet", "--ready")
    ok("task", "claim", "T-1", "--worktree")
    (tree,) = (repo.path / ".worktrees").iterdir()
    type(repo)(tree).commit({"greeting": "hello\n"})
    ok("task", "review", "T-1", "approve", "--as-owner")
    ok("task", "land", "T-1", "--why", "It greets.")
    assert (repo.path / "greeting").read_text() == "hello\n"


def test_a_deleted_file_comes_back(repo):
    ok("init", "--force", "--profile", "standard")
    notes = repo.write("notes.txt", b"one\r\ntwo\n\x1a")
    hook("SessionStart.startup")
    hook("PreToolUse.Bash", tool_input={"command": "python tidy.py"})
    notes.unlink()
    hook("PostToolUse.Bash", tool_input={"command": "python tidy.py"})
    ok("undo", "--path", "notes.txt")
    assert notes.read_bytes() == b"one\r\ntwo\n\x1a"
