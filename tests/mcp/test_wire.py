"""Starting the server, the protocol's revisions, and what it lists."""

import json
import os
import sys

import jsonschema
import pytest

from tests.support.board import refused
from tests.support.mcp_client import MODERN, Client, envelope
from tests.support.run import ROOT, spawn

READS = {"workspace.scan", "score.confidence", "score.friction", "task.list", "task.show"}
WRITES = {
    *(
        "task.new",
        "task.claim",
        "task.check",
        "task.note",
        "task.ask",
        "task.handoff",
        "task.cancel",
        "task.review",
    ),
    "task.land",
    *("state.set", "state.append", "open_loop.close", "open_loop.park", "assumption.close"),
    *("compile.done", "score.aperture", "artifact.add", "artifact.close", "artifact.retract"),
    *("defect.add", "defect.resolve", "defect.reopen", "defect.supersede", "ledger.update"),
}


@pytest.mark.parametrize(
    ("flags", "env", "code", "said"),
    [
        ([], {}, 2, "has no root"),
        ([], {"RATCHET_MCP_ROOTS": os.pathsep, "CLAUDE_PROJECT_DIR": "/"}, 2, "has no root"),
        (["--root", "."], {}, 2, "not absolute"),
        ([], {"RATCHET_MCP_ROOTS": f"/{os.pathsep}src"}, 2, "not absolute"),
        (["--project-root"], {"RATCHET_MCP_ROOTS": "/"}, 2, "needs CLAUDE_PROJECT_DIR"),
        (["--root", "/no/such/folder"], {}, 2, "not a folder"),
        (["--root", "/", "--wrte"], {}, 2, "No such option"),
        (["--root", "/", "--write"], {"RATCHET_AGENT": "builder"}, 1, "may only propose"),
    ],
)
def test_it_refuses_to_start(repo, flags, env, code, said):
    assert said in refused("mcp", *flags, env=env, code=code)


@pytest.mark.slow
def test_2025_06_18_read_only_for_a_proposing_role_with_roots_from_the_environment(repo):
    roots = os.pathsep.join([str(repo.path / "deleted"), str(repo.path)])
    env = {"RATCHET_MCP_ROOTS": roots, "RATCHET_AGENT": "auditor"}
    with Client(version="2025-06-18", env=env) as client:
        assert client.greeting["protocolVersion"] == "2025-06-18"
        assert set(client.tools()) == {"workspace.open", *READS}
        workspace = client.open(repo.path)
        assert workspace.write("state.set", key="title", value="x")["code"] == -32602
        assert workspace.call("task.new", title="x")["code"] == -32602
        assert workspace.read("state")["rev"] == 0


def test_2025_11_25_keeps_to_its_style_and_survives_a_bad_line(client):
    assert client.greeting["protocolVersion"] == "2025-11-25"
    assert client.greeting["serverInfo"]["name"] == "torque"
    assert "error" in client.ask("tools/list", envelope())
    client.send("{not json")
    assert client.ask("ping")["result"] == {}


def test_2026_07_28_needs_no_handshake(repo):
    env = {"CLAUDE_PROJECT_DIR": repo.path}
    with Client("--project-root", "--write", version=MODERN, env=env) as client:
        assert MODERN in client.greeting["supportedVersions"]
        workspace = client.open(repo.path)
        assert workspace.write("state.set", key="title", value="x")["stateRev"] == 1
        assert workspace.read("state")["title"] == "x"
        for listing in ("tools", "prompts", "resources", "resources/templates"):
            result = client.ask(f"{listing}/list")["result"]
            assert (result["resultType"], result["cacheScope"]) == ("complete", "private")
            assert result["ttlMs"] == 0
        assert client.ask("tools/list", envelope("2031-01-01"))["error"]["code"] == -32022
        assert client.initialize("2025-11-25")["error"]["code"] == -32022


def test_every_tool_has_a_schema_and_the_annotations_that_codex_needs(client):
    tools = client.tools()
    assert set(tools) == {"workspace.open", *READS, *WRITES}
    for name, tool in tools.items():
        hints, schema = tool["annotations"], tool["inputSchema"]
        assert hints["readOnlyHint"] == (name in READS)
        assert (hints["destructiveHint"], hints["openWorldHint"]) == (False, False)
        assert tool["description"]
        jsonschema.Draft202012Validator.check_schema(schema)
        assert "$ref" not in str(schema)
        assert ("path" in schema["properties"]) == (name == "workspace.open")


def test_the_skills_are_prompts(client):
    listed = client.ask("prompts/list")["result"]["prompts"]
    assert {prompt["name"] for prompt in listed} == {
        file.parent.name for file in ROOT.glob("skills/*/SKILL.md")
    }
    assert all(len(prompt["description"]) > 10 for prompt in listed)
    asked = client.ask("prompts/get", name="ratchet-tasks", arguments={"arguments": r"T-7 \1"})
    text = asked["result"]["messages"][0]["content"]["text"]
    assert "# Working the board" in text
    assert r"T-7 \1" in text
    assert "description:" not in text
    assert client.ask("prompts/get", name="../skills/lock")["error"]["code"] == -32602


@pytest.mark.parametrize("name", ["mcp", "evolve"])
def test_an_alias_is_its_command_even_through_a_link(scratch, name):
    (scratch / "link").symlink_to(ROOT / "bin" / f"ratchet-{name}")
    console_script = f"from ratchet.cli.aliases import {name}; {name}()"
    for program in ([scratch / "link"], [sys.executable, "-c", console_script]):
        assert spawn([*program, "--help"], cwd=ROOT).out.startswith(f"Usage: ratchet {name} ")


def test_plain_names_have_no_dots_and_both_spellings_can_be_called(root, repo):
    dotted = {"workspace.open", *READS, *WRITES}
    with Client("--root", root, "--write", "--plain-names") as client:
        tools = client.tools()
        assert set(tools) == {name.replace(".", "_") for name in dotted}
        shown = json.dumps([tools, client.greeting])
        assert [name for name in dotted if name in shown] == []

        handle = client.call("workspace_open", path=str(repo.path))["workspaceHandle"]
        client.call("task_new", workspaceHandle=handle, title="Port the parser")
        assert "Port the parser" in json.dumps(client.call("task.list", workspaceHandle=handle))
