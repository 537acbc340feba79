"""The MCP server under real clients, and how its SDK arrives."""

import json
import os
import re
import shutil
import sys

import pytest

from tests.hosts import offline
from tests.hosts.claude import tool
from tests.hosts.codex import javascript
from tests.hosts.conftest import DOWNLOADS
from tests.hosts.scripted_model import ScriptedModel
from tests.hosts.test_package import build_wheel, must
from tests.support import board
from tests.support.mcp_client import Client
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

NODE = shutil.which("node")  # Before the tests empty the environment.
INSPECTOR = (
    DOWNLOADS / "node_modules/@modelcontextprotocol/inspector/clients/launcher/build/index.js"
)
HANDLE = "{handle}"


class ModelWithHandle(ScriptedModel):
    """Copies the handle from an earlier result into its calls, as a real model would."""

    def next_turn(self, body, lane="main"):
        handle = re.search(r"torque://workspace/(\w+)/", json.dumps(body["messages"]))
        turn = json.dumps(super().next_turn(body, lane))
        return json.loads(turn.replace(HANDLE, handle[1]) if handle else turn)


@pytest.mark.usefixtures("_no_network")
@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_the_inspector_uses_the_server(repo, scratch, era):
    assert INSPECTOR.is_file(), "run `scripts/check --hosts`"
    args = ["--root", str(repo.path), "--write"]
    server = {"command": str(ROOT / "bin/ratchet-mcp"), "args": args, "env": dict(os.environ)}
    (scratch / "servers.json").write_text(json.dumps({"mcpServers": {"torque": server}}))

    def inspect(method, *flags):
        argv = [
            NODE,
            INSPECTOR,
            "--cli",
            "--config",
            scratch / "servers.json",
            "--server",
            "torque",
        ]
        argv += ["--protocol-era", era, "--method", method, *flags]
        ran = offline.run(argv, cwd=scratch, env=dict(os.environ), model=ScriptedModel, scenario=[])
        assert ran["code"] == 0, ran["out"] + ran["err"]
        return json.loads(ran["out"])

    assert len(inspect("tools/list", "--strict")["tools"]) == 30
    opened = inspect(
        "tools/call", "--tool-name", "workspace.open", "--tool-arg", f"path={repo.path}"
    )
    assert opened["structuredContent"]["repositoryId"] == str(repo.path)


def test_a_plugin_user_installs_it_and_claude_writes_as_its_session(
    claude, install_plugin, repo, state
):
    install_plugin(build_runtime=True)
    (ratchet,) = claude.config.glob("plugins/cache/ratchet/ratchet/*/bin/ratchet")
    must(ratchet, "task", "new", "Port the parser", "--ready")
    assert not list(state.glob("runtime/*/mcp"))
    assert "mcp__torque__" not in claude.session().first_request()

    installed = must(
        ratchet, "install", "claude", "--mcp", env={"CLAUDE_CONFIG_DIR": claude.config}
    )
    assert installed.err == "ratchet: installing the mcp extra, once…\n"
    expected = {"operationId": "x" * 22, "expectedStateRev": 0, "expectedStateGen": 1}
    write = {"workspaceHandle": HANDLE, "key": "objective", "value": "Ship it", **expected}
    scenario = [
        tool("mcp__torque__workspace_open", path=str(repo.path)),
        tool("mcp__torque__task_claim", workspaceHandle=HANDLE),
        tool("mcp__torque__state_set", **write),
    ]
    argv = [claude.executable, "-p", "Go on.", "--allowedTools", "mcp__torque"]
    # A host started from another session's shell inherits that one's id.
    outer = {"RATCHET_SESSION_ID": "outer", "RATCHET_EXPORTED_ID": "outer"}
    options = {"env": claude.env | outer, "model": ModelWithHandle, "scenario": scenario}
    ran = offline.run(argv, cwd=repo.path, **options)
    assert ok("state", "get", "objective").out == "Ship it\n", ran["requests"][-1]["body"][
        "messages"
    ]
    (session,) = board.sql("SELECT id FROM sessions ORDER BY start_event DESC LIMIT 1")
    writers = "SELECT session FROM events WHERE kind IN ('task.claimed', 'evidence.state.set')"
    assert board.sql(writers) == [session, session]


def test_a_sandboxed_codex_works_the_board_as_its_session(codex, repo):
    board.new("Port the parser", "--ready")
    ok("install", "codex", "--mcp", env={"CODEX_HOME": str(codex.config)})
    call = javascript(
        f"const opened = await tools.mcp__torque__workspace_open({{path: {str(repo.path)!r}}});"
        "const {workspaceHandle} = opened.structuredContent;"
        "text(await tools.mcp__torque__task_claim({workspaceHandle}))"
    )
    run = codex.session([call, "Done."], "--dangerously-bypass-hook-trust", sandbox="read-only")
    (session,) = ok("session", "list", "--json").json
    claims = board.sql("SELECT session FROM events WHERE kind = 'task.claimed'")
    assert claims == [(session["id"],)], run.tool_results()


def test_the_sdk_joins_a_built_runtime_on_first_use(machine, source, repo):
    with Client("--root", repo.path, program=source.path / "bin" / "ratchet-mcp") as client:
        assert client.open(repo.path).read("state")["rev"] == 0


def test_a_package_has_the_server_and_both_aliases(machine, source, scratch, repo, state):
    venv = scratch / "venv"
    must("python3", "-m", "venv", "--without-pip", venv)
    wheel = build_wheel(source, scratch)
    must(sys.executable, "-m", "pip", "--python", venv, "install", "--no-compile", wheel)
    assert "verify" in must(venv / "bin" / "ratchet-evolve", "--help").out
    with Client("--root", repo.path, program=venv / "bin" / "ratchet-mcp") as client:
        assert client.open(repo.path).read("state")["rev"] == 0
        assert client.ask("prompts/list")["result"]["prompts"]
    assert not (state / "runtime").exists()
