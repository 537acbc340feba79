"""Roots, handles and reads."""

import shutil

import pytest

from ratchet import home
from tests.support import board, evidence
from tests.support.mcp_client import Client
from tests.support.plugin import files_under
from tests.support.repo import Repo
from tests.support.run import ok


def bad_handle(client):
    error = client.call("task.list", workspaceHandle="0" * 48)
    assert error["code"] == -32602
    return error


def test_open_gives_a_handle_identities_revisions_and_links(client, repo):
    reply = client.ask("tools/call", name="workspace.open", arguments={"path": str(repo.path)})
    opened, links = reply["result"]["structuredContent"], reply["result"]["content"][1:]
    assert [opened[k] for k in ("stateRev", "stateGen", "ledgerRev", "ledgerGen")] == [0, 1, 0, 1]
    prefix = f"torque://workspace/{opened['workspaceHandle']}/"
    assert [(link["type"], link["uri"]) for link in links] == [
        ("resource_link", prefix + name) for name in ("state", "ledger", "receipt")
    ]
    listed = client.ask("resources/list")["result"]["resources"]
    assert prefix + "receipt" in [resource["uri"] for resource in listed]

    assert client.open(repo.write("src/a.py", "").parent).opened == opened
    linked = client.open(repo.worktree("work").path).opened
    assert linked["repositoryId"] == opened["repositoryId"] == str(repo.path)
    assert linked["worktreeId"] != opened["worktreeId"]


def test_no_link_or_dots_lead_out_of_a_root(client, root, repo):
    outside = Repo.create(root.with_name("root-sibling"))
    (outside.path / "inner").mkdir()
    (repo.path / "out").symlink_to(outside.path)
    (repo.path / "deep").symlink_to(outside.path / "inner")
    (repo.path / "loop").symlink_to("loop")
    paths = [
        outside.path,
        f"{root}/../root-sibling",
        f"{repo.path}/out",
        f"{repo.path}/deep/..",  # As text, this is the repo.
        f"{repo.path}/missing/..",
        f"{repo.path}/loop",
        f"{repo.path}/README.md",
        root.with_name("missing"),
        ".",
        "",
    ]
    replies = [client.call("workspace.open", path=str(path)) for path in paths]
    assert replies == [replies[0]] * len(paths)
    assert replies[0]["error"] == "OutsideRoots"
    assert client.call("workspace.open", path=f"{root}/\0")["error"] == "InvalidArguments"
    assert client.call("workspace.open", path=str(root))["error"] == "NotARepository"
    client.open(f"{repo.path}/.git/..")
    assert board.sql("SELECT 1 FROM events WHERE repo = ?", str(outside.path)) == []


def test_a_repo_that_begins_above_the_root_and_a_foreign_handle_are_refused(workspace, repo):
    inner = repo.write("src/a.py", "").parent
    with Client("--root", inner) as other:
        assert other.call("workspace.open", path=str(inner))["error"] == "OutsideRoots"
        assert other.call("task.list", workspaceHandle=workspace.handle) == bad_handle(other)


@pytest.mark.parametrize("handle", ["", "../..", 7, None, ["x"]])
def test_every_bad_handle_gets_one_reply(client, handle):
    assert client.call("state.set", workspaceHandle=handle) == bad_handle(client)
    reply = client.ask("resources/read", uri=f"torque://workspace/{handle}/state")
    assert reply["error"] == bad_handle(client)


def test_a_replaced_folder_revokes_its_handle(client, workspace, repo):
    shutil.rmtree(repo.path)
    Repo.create(repo.path)  # Many file systems would give this the same inode.
    assert workspace.write("state.set", key="title", value="x") == bad_handle(client)
    assert workspace.read("state") == bad_handle(client)
    assert client.open(repo.path).handle != workspace.handle


def test_a_folder_moved_out_and_linked_back_revokes_it_for_good(client, workspace, repo, scratch):
    moved = repo.path.rename(scratch / "moved")
    repo.path.symlink_to(moved)
    assert workspace.call("task.list") == bad_handle(client)
    repo.path.unlink()
    moved.rename(repo.path)
    assert workspace.call("task.list") == bad_handle(client)


def test_reads_agree_with_the_command_line_and_write_nothing(client, workspace, repo):
    task_id = board.new("Port it", "-c", "green", "--proof", "1=true")
    repo.write("app.py", "x = 1\n")
    evidence.artifact()
    evidence.defect()
    ok("compile", "done")
    repo.write("app.py", "x = 2\n")
    before = files_under(home.path()), files_under(repo.path)

    obstacle = {"name": "a", "leverage": 2, "certainty": 3, "timeToUnblock": 4, "risk": 99}
    assert client.call("score.friction", obstacles=[obstacle])["winner"]["priority"] == 240
    assert client.open(repo.path).handle == workspace.handle
    state, ledger, receipt = map(workspace.read, ("state", "ledger", "receipt"))
    scan, confidence = workspace.call("workspace.scan"), workspace.call("score.confidence")
    listed, shown = workspace.call("task.list"), workspace.call("task.show", id=task_id)
    assert (files_under(home.path()), files_under(repo.path)) == before

    assert state.items() >= ok("state", "get", "--json").json.items()
    assert ledger.items() <= ok("ledger", "get", "--json").json.items()
    assert receipt == ok("receipt", "--json").json
    assert scan == ok("doctor", "cold-start", "--json").json
    assert confidence.items() >= ok("score", "confidence", "--json").json.items()
    assert confidence["stateRev"] == state["rev"]
    assert listed == {"tasks": ok("task", "list", "--json").json, "more": False}
    assert shown == board.task(task_id)
    assert workspace.read("secrets")["code"] == -32602
