"""`ratchet install HOST --mcp`."""

import json
import shutil
import tomllib

import pytest

from tests.support import plugin
from tests.support.board import refused
from tests.support.mcp_client import Client
from tests.support.run import ok, spawn

FILES = {"claude": ".claude.json", "codex": ".codex/config.toml", "gemini": ".gemini/settings.json"}


def settings_file(scratch, host, content=None):
    file = scratch / "home" / FILES[host]
    if content is not None:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    return file


def servers(scratch, host):
    source = settings_file(scratch, host).read_text()
    if host == "codex":
        return tomllib.loads(source).get("mcp_servers", {})
    return json.loads(source).get("mcpServers", {})


@pytest.mark.parametrize("host", FILES)
def test_it_is_registered_only_when_asked_and_removed_again(scratch, repo, host):
    ok("install", host, "--mcp", "--dry-run")
    assert not settings_file(scratch, host).exists()
    ok("install", host, "--mcp")
    roots = ["--project-root"] if host == "claude" else ["--root", str(repo.path)]
    assert servers(scratch, host)["torque"]["args"][1:] == ["mcp", *roots, "--write"]
    assert ok("install", host, "--mcp").out.startswith("already installed")

    ok("install", host, "--mcp", "--remove")
    assert ok("install", host).out.startswith("already installed")
    assert servers(scratch, host) == {}
    ok("install", host, "--mcp")
    ok("install", host, "--remove")
    assert servers(scratch, host) == {}
    assert not list(scratch.rglob("ratchet-launcher"))


def test_roots_add_up_and_the_users_own_settings_stay(scratch, repo):
    ok("install", "codex", "--mcp")
    file = settings_file(scratch, "codex")
    edited = (
        file.read_text()
        .replace('"--write",', '"--plain-names",')
        .replace("required = true", "required = false")
    )
    file.write_text(edited + '[mcp_servers.torque.env]\nA = "b"\n')
    ok("install", "codex", "--mcp", "--root", "../../tmp")
    entry = servers(scratch, "codex")["torque"]
    roots = ["--root", str(repo.path), "--root", str(scratch / "tmp")]
    assert entry["args"][2:] == [*roots, "--plain-names"]
    assert (entry["required"], entry["env"]) == (False, {"A": "b"})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_codexs_config_keeps_every_other_line(scratch, repo, newline):
    before = '# Mine\nmodel = "m"  # why\n\n[mcp_servers.torque2]\ncommand = "x"\n'
    after = '# About this\n[projects."/a"]\ntrust_level = "trusted"\n'
    file = settings_file(scratch, "codex", before.replace("\n", newline).encode())
    ok("install", "codex", "--mcp")
    file.write_bytes(file.read_bytes() + after.replace("\n", newline).encode())
    ok("install", "codex", "--mcp", "--remove")
    assert file.read_bytes() == f"{before}\n{after}".replace("\n", newline).encode()


@pytest.mark.parametrize(
    ("host", "content", "said"),
    [
        ("claude", b"{oops", "not valid JSON"),
        ("claude", b'{"mcpServers": {"torque": {"command": "theirs"}}}', "another server named"),
        ("gemini", b'{"mcpServers": []}', "does not map names"),
        ("codex", b"[oops", "not valid TOML"),
        ("codex", b"mcp_servers = 1\n", "does not map names"),
    ],
)
def test_a_refusal_changes_nothing(scratch, repo, host, content, said):
    settings_file(scratch, host, content)
    before = plugin.files_under(scratch / "home")
    assert said in refused("install", host, "--mcp")
    assert ok("install", host, "--remove").out == "nothing to remove\n"
    assert plugin.files_under(scratch / "home") == before


def test_a_host_that_names_no_project_needs_a_root():
    assert "pass --root DIR" in refused("install", "codex", "--mcp", code=2)
    assert "not a folder" in refused("install", "codex", "--mcp", "--root", "missing", code=2)
    assert "needs --mcp" in refused("install", "codex", "--root", ".", code=2)


@pytest.mark.slow
def test_a_plugin_registers_only_the_server_and_it_survives_an_update(scratch, repo):
    versions = scratch / "home" / ".claude" / "plugins" / "cache" / "ratchet" / "ratchet"
    first = plugin.copy_plugin(versions / "aaa")
    ran = spawn([first / "bin" / "ratchet", "install", "claude", "--mcp"])
    assert ran.code == 0, ran.err
    assert not (scratch / "home" / ".claude" / "settings.json").exists()
    shutil.move(first, versions / "bbb")
    entry, env = servers(scratch, "claude")["torque"], {"CLAUDE_PROJECT_DIR": repo.path}
    with Client(*entry["args"], program=entry["command"], env=env) as client:
        assert client.open(repo.path).call("task.new", title="x")["id"] == "T-0001"
