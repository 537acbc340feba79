"""What every host must do. Each has a row in `rows.py`."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from ratchet import hosts, mailbox
from ratchet.hook.dispatch import respond
from tests.hosts.rows import ROWS
from tests.support import board
from tests.support.plugin import copy_plugin, files_under
from tests.support.run import ROOT, ok, ratchet, spawn

INSTALLABLE = [host.name for host in hosts.every() if host.hooks_file]
ASKING_RULE = '[[guardrails.rules]]\nname="r"\nmatch="^curl"\nmessage="Use X."\naction="ask"\n'


def fill(template, **values):
    text = json.dumps(template)
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", str(value))
    return json.loads(text)


def found_at(path, printed):
    """Return what a host finds at a path in the last line that a hook printed."""
    value = json.loads(printed.splitlines()[-1]) if printed else {}
    for key in path.split("."):
        value = value.get(key, {})
    return value or ""


class PlayedHost:
    """Sends what a host would for the session `a`, and reads the answers as it would."""

    def __init__(self, name):
        self.adapter = hosts.named(name)
        self.row = ROWS[name]
        self.entry = self.row.entry or name
        self.shell_env = fill(self.row.shell_env, session="a")

    def payload(self, **fields):
        return json.dumps(fill(self.row.common, session="a", cwd=os.getcwd()) | fields)

    def send(self, event, **fields):
        """Run the launcher, as a process."""
        argv = ["sh", ROOT / "hooks" / "launch.sh", self.entry, event]
        env = {"RATCHET_SESSION_MODE": "interactive"}
        if self.adapter.name == "cursor":
            env["CURSOR_VERSION"] = "3.11.25"
        ran = spawn(argv, env=env, stdin=self.payload(**fields))
        assert (ran.code, ran.err) == (0, "")
        return ran.out

    def judge(self, tool, fields, **values):
        sent = self.payload(tool_name=tool, tool_input=fill(fields, **values))
        return respond(self.entry, "PreToolUse", sent.encode("utf-8-sig"))

    def refusal(self, tool, fields, **values):
        return found_at(self.row.reason, self.judge(tool, fields, **values))

    def shell_call(self, command):
        return {"tool_name": self.row.shell, "tool_input": {"command": command}}

    def shell_refusal(self, command):
        return self.refusal(self.row.shell, {"command": command})


@pytest.fixture(params=hosts.NAMES)
def host(request, repo):
    return PlayedHost(request.param)


def test_every_adapter_has_a_row_under_its_own_name():
    assert [host.name for host in hosts.every()] == sorted(ROWS)


def test_its_adapter_imports_only_ratchet_and_c_modules(host):
    program = (
        f"import os, sys; before = set(sys.modules); sys.path.append({str(ROOT)!r})\n"
        f"from ratchet import hosts; hosts.named({host.adapter.name!r})\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = spawn([sys.executable, "-IS", "-c", program]).out.split()
    assert {name for name in loaded if not name.startswith("ratchet")} <= {"gc", "_json"}
    assert len([name for name in loaded if ".adapters." in name]) == 1


def test_the_guard_judges_its_shell_and_every_file_tool(host, repo):
    repo.write(".env", "KEY=1\n")
    assert host.judge(host.row.shell, {"command": "ls"}) == ""
    assert "guardrail:git-destructive" in host.shell_refusal("git reset --hard")
    for call in host.row.reads:
        assert "guardrail:env-files" in host.refusal(*call, path=".env"), call
        assert host.judge(*call, path="README.md") == "", call
    elsewhere = repo.worktree("t1").path / "README.md"
    for call in host.row.writes:
        assert "guardrail:main-tree" in host.refusal(*call, path="README.md"), call
        assert host.judge(*call, path=elsewhere) == "", call


def test_an_ask_asks_or_blocks_and_a_malformed_call_does_neither(host, repo):
    repo.write("ratchet.toml", ASKING_RULE)
    printed = host.judge(host.row.shell, {"command": "curl x"})
    assert "guardrail:r" in found_at(host.row.reason, printed)
    assert ('"ask"' in printed) == host.row.can_ask
    assert host.refusal(host.row.shell, 7) == ""


def test_its_switches_logins_and_variables_are_guarded(host, repo, scratch, monkeypatch):
    adapter = host.adapter
    worktree = repo.worktree("t1").path
    monkeypatch.setenv(adapter.home[0], str(scratch / "home" / "moved"))
    os.makedirs(adapter.config_folder())
    switches = [adapter.path(name) for name in (*adapter.switches, adapter.hooks_file) if name]
    for path in switches + [worktree / name for name in adapter.project_switches]:
        assert "what hooks run" in host.shell_refusal(f"echo > {path}"), path
    for ending in adapter.credentials:
        login = f"~/.config{ending}" + ("token" if ending.endswith("/") else "")
        assert "guardrail:secrets" in host.shell_refusal(f"cat {login}"), login
    for name in adapter.shell_variables:
        assert "owner-only" in host.shell_refusal(f"env -u {name} ratchet task claim 1"), name


@pytest.mark.slow
def test_a_session_from_briefing_to_end(host, state):
    board.new("Port the parser", "--ready")
    assert "Port the parser" in found_at(host.row.context, host.send("SessionStart"))
    assert board.session("a")["host"] == host.adapter.name

    assert host.shell_refusal("ratchet task claim 1") == ""
    ok("task", "claim", 1, env=host.shell_env)
    assert board.held() == ("in_progress", "a")

    mailbox.post("a", "Use tinybench.")
    told = [host.send(event, **host.shell_call("ls")) for event in ("PreToolUse", "PostToolUse")]
    assert [found_at(host.row.context, each) for each in told].count("Use tinybench.") == 1

    host.send("UserPromptSubmit", prompt="Go on.")
    refusal = found_at(host.row.keep_working, host.send("Stop"))
    assert "ratchet task handoff" in refusal
    if host.adapter.own_prompts[0] in refusal:  # It comes back as a prompt, which is no person's.
        host.send("UserPromptSubmit", prompt=refusal)
    assert host.send("Stop") == ""

    host.send("SessionEnd")
    assert (board.held()[0], board.session("a")["state"]) == ("ready", "ended")
    assert not (state / "logs" / "errors.log").exists()


def test_a_scripts_damage_can_be_undone(host, repo):
    repo.write("ratchet.toml", '[guardrails]\noff = ["main-tree"]\n[undo]\nenabled = true\n')
    repo.write("draft.md", "mine")
    assert host.send("PreToolUse", **host.shell_call("./clean")) == ""
    (repo.path / "draft.md").unlink()
    host.send("PostToolUse", **host.shell_call("./clean"))
    ok("undo")
    assert (repo.path / "draft.md").read_text() == "mine"


def test_its_agent_does_not_pass_for_the_owner(host):
    board.claimed("b")
    ok("task", "status", 1, "review", "--session", "b")
    approve = ("task", "review", 1, "approve", "--as-owner")
    assert "owner-only" in host.shell_refusal("ratchet task review 1 approve --as-owner")
    assert "your own terminal" in board.refused("ui", "--no-open", env=host.shell_env)
    # A script's command passes no hook. Nor does the owner's `!` command, in a host that has them.
    is_accepted = ratchet(*approve, env=host.shell_env).code == 0
    assert is_accepted == (host.adapter.name in ("claude", "codex", "gemini"))


def checks_of(name):
    checks = ratchet("doctor", "--json").json["checks"]
    return [check["status"] for check in checks if check["check"] == name]


@pytest.mark.parametrize("name", INSTALLABLE)
def test_install_repeats_and_its_removal_leaves_the_users_bytes(name):
    adapter = hosts.named(name)
    folder = Path(adapter.config_folder())
    folder.mkdir(parents=True)
    own = b'{\r\n\t"theme":"dark", "hooks": {"Stop": []}}'
    for file in ("settings.json", "hooks.json"):
        (folder / file).write_bytes(own)
    before = files_under(folder)
    assert "would write ratchet's hooks" in ok("install", name, "--dry-run").out
    assert files_under(folder) == before

    ok("install", name)
    assert ok("install", name).out.startswith("already installed\n")
    assert checks_of(name) == ["ok"]

    ok("install", name, "--remove")
    left = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    kept = {path.name: data for path, data in left.items() if "ratchet-backup" not in path.name}
    assert kept == {"settings.json": own, "hooks.json": own}


@pytest.mark.hosts
@pytest.mark.parametrize("name", INSTALLABLE)
def test_doctor_notices_an_install_that_has_moved(name, scratch):
    copy = copy_plugin(scratch / "it's $(a) copy")
    assert spawn([copy / "bin" / "ratchet", "install", name]).code == 0
    shutil.rmtree(copy)
    assert checks_of(name) == ["fail"]
