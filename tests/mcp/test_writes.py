"""Evidence writes: compare-and-swap, replay, and each tool."""

import pytest

from tests.support import board, evidence
from tests.support.mcp_client import Client
from tests.support.run import ok


def refusal(workspace, tool, /, **arguments):
    """The code of a refusal, which must leave the log as it was."""
    before = board.sql("SELECT max(id) FROM events")
    result = workspace.write(tool, **arguments)
    assert board.sql("SELECT max(id) FROM events") == before
    return result["error"]


def reset():
    ok("state", "reset", "--force", "--owner", "me", "--reason", "start again")


def test_a_stale_revision_or_generation_changes_nothing(workspace):
    title = {"key": "title", "value": "Mine"}
    feature = {"collection": "features", "item": {"name": "Login"}}
    ok("state", "set", "title", "Theirs")
    assert workspace.write("ledger.update", **feature, expectedLedgerRev=0)["ledgerRev"] == 1
    assert refusal(workspace, "state.set", **title, expectedStateRev=0) == "StaleStateRev"
    evidence.defect()
    assert refusal(workspace, "ledger.update", **feature) == "StaleLedgerRev"
    # The refusal named the present revisions.
    assert workspace.write("state.set", **title)["state"]["title"] == "Mine"
    reset()
    assert refusal(workspace, "state.set", **title) == "StaleGeneration"
    assert refusal(workspace, "ledger.update", **feature, expectedLedgerGen=1) == "StaleLedgerGen"


@pytest.mark.slow
def test_an_operation_is_replayed_after_a_restart_and_a_reset(client, root, repo):
    with Client("--root", root, "--write") as earlier:
        workspace = earlier.open(repo.path)
        sent = workspace.envelope("state.append") | {"collection": "decisions"}
        first = workspace.call("state.append", **sent, item={"choice": "CSV", "tripwire": "t"})
    assert first["replayed"] is False

    workspace = client.open(repo.path)
    same = {"item": {"tripwire": "t", "choice": "CSV"}}
    assert workspace.call("state.append", **sent, **same) == first | {"replayed": True}
    assert len(workspace.read("state")["decisions"]) == 1
    reset()
    assert workspace.call("state.append", **sent, **same) == first | {"replayed": True}
    assert workspace.read("state")["decisions"] == []
    other = {"item": {"choice": "JSON"}}
    assert refusal(workspace, "state.append", **sent, **other) == "OperationIdConflict"
    ok("db", "verify")


def test_a_refused_operation_can_be_sent_again(workspace):
    close = {"operationId": "x" * 22, "id": "loop-1", "evidence": "Asked"}
    assert refusal(workspace, "open_loop.close", **close) == "UnknownRecordId"
    workspace.write("state.append", collection="openLoops", item={"text": "Who?"})
    assert workspace.write("open_loop.close", **close)["record"]["status"] == "closed"


@pytest.mark.parametrize(
    "fault",
    [
        {"operationId": "x" * 21},
        {"operationId": "x" * 129},
        {"operationId": "x" * 22 + "\n"},
        {"expectedStateRev": "0"},
        {"expectedStateGen": None},
        {"waiveHoles": True},
    ],
)
def test_bad_arguments_are_refused(workspace, fault):
    assert refusal(workspace, "artifact.close", id="art-1", **fault) == "InvalidArguments"


def test_the_state_tools(workspace):
    def append(collection, **item):
        return workspace.write("state.append", collection=collection, item=item)["record"]["id"]

    workspace.write("state.set", key="tags", value=["a", "b"])
    assert refusal(workspace, "state.set", key="phase", value="biuld") == "Refused"
    workspace.write(
        "open_loop.park", id=append("openLoops", text="x"), owner="o", revisitTrigger="t"
    )
    assumed = append("assumptions", text="UTF-8")
    workspace.write("assumption.close", id=assumed, outcome="killed", evidence="It is Latin-1")
    assert workspace.write("score.aperture", blastRadius=0)["fogLoop"] is None
    assert workspace.write("score.aperture", taste=2)["fogLoop"]["text"].startswith("fog:")
    assert workspace.write("score.aperture", taste=2)["fogLoop"] is None
    assert "objective" in workspace.write("compile.done")["next"]

    state = ok("state", "get", "--json").json
    assert (state["tags"], state["dirty"], state["rev"]) == (["a", "b"], False, 7)
    assert [loop["status"] for loop in state["openLoops"]] == ["parked", "open"]
    assert state["assumptions"][0]["status"] == "killed"


def test_an_artifact_closes_only_on_a_keep_and_with_no_waiver(workspace, repo):
    repo.write("app.py", "x = 1\n")
    workspace.write("artifact.add", item={"path": "app.py"})
    assert refusal(workspace, "artifact.add", item={"path": "../outside.py"}) == "Refused"
    assert refusal(workspace, "artifact.close", id="art-1") == "ClosureBlocked"
    workspace.write("artifact.add", item={"title": "A plan"})
    assert refusal(workspace, "defect.add", item={"summary": "x"}) == "AttachmentAmbiguous"
    evidence.keep(evidence.verify())
    evidence.keep(target="art-2", checks=["Read it"])

    workspace = workspace.client.open(repo.path)
    assert refusal(workspace, "artifact.close", id="art-2") == "HumanAuthorityRequired"
    assert workspace.write("artifact.close", id="art-1")["record"]["status"] == "closed"
    assert (
        refusal(workspace, "artifact.add", item={"id": "art-1", "title": "x"}) == "ArtifactClosed"
    )
    retract = {"id": "art-2", "reason": "Built"}
    assert (
        refusal(workspace, "artifact.retract", **retract, supersededBy="art-2") == "RetractRefused"
    )
    retracted = workspace.write("artifact.retract", **retract, supersededBy="art-1")
    assert retracted["record"]["status"] == "superseded"


def test_a_defect_is_resolved_as_asserted_and_no_repro_is_run(workspace, repo):
    workspace.write("defect.add", item={"summary": "Typo"})
    assert (
        workspace.write("defect.resolve", id="def-1", evidence="e")["record"]["proof"] == "asserted"
    )
    assert (
        workspace.write("defect.reopen", id="def-1", reason="r")["record"]["status"] == "reopened"
    )
    assert refusal(workspace, "defect.supersede", id="def-1", by="art-1") == "UnknownRecordId"
    workspace.write("artifact.add", item={"title": "A rewrite"})
    ended = workspace.write("defect.supersede", id="def-1", by="art-1", reason="Rewritten")
    assert ended["record"]["status"] == "superseded"

    workspace.write("defect.add", item={"summary": "Crash", "repro": "touch ran"})
    assert (
        refusal(workspace, "defect.resolve", id="def-2", evidence="e") == "HumanAuthorityRequired"
    )
    assert not (repo.path / "ran").exists()
