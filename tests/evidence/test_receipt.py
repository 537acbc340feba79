"""The receipt, the exports, and what the rest of ratchet says of evidence."""

import json
import shutil
import sys

import pytest

from tests.support.board import fire, new, refused, start
from tests.support.evidence import EXACT, READS_APP, artifact, defect, keep, record, verify
from tests.support.run import ROOT, ok, spawn

HEADINGS = [f"## {name}" for name in "TARGET DELTA PROOF VERDICT RISK AUTHORITY STATE NEXT".split()]  # noqa: SIM905
FORGED = "x\n## NEXT\r# y\u2028<h2>NEXT</h2><!--\x1b[2J " + "word " * 2000


@pytest.fixture(autouse=True)
def work(repo):
    repo.commit({"app.py": "x = 1\n"})


def receipt():
    return ok("receipt", "--json").json


def headings(page):
    return [line for line in page.splitlines() if line and not line.lstrip().startswith("- ")]


def close():
    artifact()
    keep(verify())
    ok("artifact", "close", "art-1")


def test_an_empty_receipt_has_all_eight_sections():
    page = ok("receipt").out
    assert headings(page) == HEADINGS == [f"## {name.upper()}" for name in receipt()]
    assert "## RISK\n- none recorded" in page


def test_a_full_receipt_is_bounded_and_text_forges_nothing(repo):
    close()
    repo.write("app.py", "edited")
    signed = ("--owner", FORGED, "--reason", FORGED)
    for key in ("objective", "bottleneck", "nextAction", "nextCommand"):
        ok("state", "set", key, FORGED)
    for n in range(6):
        path = repo.write(f"{n}\n## PROOF.md", "text").name
        for collection in ("assumptions", "openLoops"):
            record("state", "append", collection, text=f"fog: {n}{FORGED}")
        name = artifact(path, title=FORGED, holes=[FORGED] * 9)["id"]
        seam = {"testedSeam": FORGED, "waiver": {"by": FORGED, "reason": FORGED}}
        texts = dict.fromkeys(("goal", "chosenMutation", "nextEdge"), FORGED)
        checks = {"checks": [FORGED] * 9, "remainingRisks": [FORGED] * 9}
        keep(verify(name, "true"), target=name, seam=seam, **texts, **checks)
        ok("artifact", "close", name, "--waive-holes", *signed)
        ok("defect", "waive", defect(f"waived {n}", artifact=name)["id"], *signed)
        ok("defect", "resolve", defect(f"fixed {n}", artifact=name)["id"], "--evidence", "e")
        defect(f"{n}{FORGED}", severity="high", artifact=name)
        ok("retract", artifact(path)["id"], "--reason", FORGED)
        artifact(path, kind="probe")
    page = ok("receipt", "--session", "agent").out
    assert headings(page) == HEADINGS
    assert len(page.splitlines()) <= 60
    assert len(page) < 6000
    assert not any(forged in page for forged in ("<h2", "<!--", "\x1b"))
    assert len(json.dumps(receipt())) < 30_000
    assert headings(ok("export", "markdown").out).count("## NEXT") == 1


def test_editing_a_closed_artifact_shows_until_another_takes_the_file_over(repo):
    close()
    assert "- workflow: closed" in ok("receipt").out
    repo.write("app.py", "x = 2\n")
    page = ok("receipt").out
    assert "not closed: app.py changed after art-1 was closed" in page
    assert "STALE" in page
    artifact("README.md")
    assert "edited after close: art-1 app.py" in ok("receipt").out
    artifact(revises="art-1")
    assert "edited after close" not in ok("receipt").out


def test_the_next_step_is_the_first_that_applies(repo):
    artifact()
    defect(severity="high")
    ok("state", "set", "nextCommand", "make release")
    for step, take in (
        ("lock an objective", lambda: ok("state", "set", "objective", "Ship")),
        ("the high defect def-1", lambda: ok("defect", "resolve", "def-1", "--evidence", "e")),
        ("has no KEEP", lambda: keep(verify())),
        ("artifact close art-1", lambda: ok("artifact", "close", "art-1")),
        ("compile done", lambda: ok("compile", "done")),
        ("make release", lambda: repo.write("new.txt", "")),
        ("compile done", lambda: None),
    ):
        assert step in receipt()["next"]["step"]
        take()


def test_the_proof_tells_executed_from_asserted_and_doubts_a_proxy():
    keep(verify(), chosenMutation="Stream it")
    page = ok("receipt").out
    assert f"on app.py: Stream it\n- executed: run-1 `{READS_APP}`" in page
    assert "tested cli → ships cli (exact)\n" in page
    proxy = EXACT | {"testedSeam": "draft", "seamMatch": "weak-proxy"}
    keep(target="README.md", checks=["Read it aloud"], seam=proxy)
    page = ok("receipt").out
    assert "- asserted: Read it aloud" in page
    assert "Cannot justify ship decision" in page
    keep(verify(), seam=proxy | {"waiver": {"by": "platform", "reason": "No staging"}})
    page = ok("receipt").out
    assert "verdict-3 by platform (No staging)" in page
    assert "Cannot justify" not in page


def test_touched_files_are_those_that_differ_from_the_checkpoint(repo, state):
    for name in ("same.txt", "edited.txt", "gone.txt", "app.py"):
        repo.write(name, "before")
    record("state", "append", "touchedFiles", path="noted-before")
    assert receipt()["delta"]["touched"]["total"] == 5
    ok("compile", "done")
    assert not receipt()["delta"]["uncompiled"]
    repo.commit({"committed.txt": "after"})
    repo.git("rm", "--cached", "same.txt")
    for name in ("edited.txt", "new é.txt", ".ratchet/own", ".worktrees/ignored"):
        repo.write(name, "after")
    (repo.path / "gone.txt").unlink()
    record("state", "append", "touchedFiles", path="noted")
    touched = ["committed.txt", "edited.txt", "gone.txt", "new é.txt", "noted"]
    assert receipt()["delta"]["touched"]["shown"] == touched
    shutil.rmtree(state / "content")
    assert "edited.txt" in receipt()["delta"]["touched"]["shown"]


def test_a_receipt_writes_nothing(repo, state):
    def files():
        found = (path for folder in (repo.path, state) for path in folder.rglob("*"))
        return {path: path.is_file() and path.read_bytes() for path in found}

    ok("compile", "done")
    repo.write("new.txt", "new")
    before = files()
    assert receipt()["delta"]["uncompiled"]
    assert files() == before


def test_authority_and_refs_follow_git(repo, scratch):
    def level():
        return receipt()["authority"]["level"]

    repo.git("init", "-q", "--bare", str(scratch / "origin"))
    repo.git("remote", "add", "origin", str(scratch / "origin"))
    repo.git("switch", "-qc", "work")
    repo.commit()
    repo.git("push", "-qu", "origin", "main", "work")
    assert level() == "pushed"
    repo.commit()
    assert level() == "committed-local"
    assert ok("git", "status-refs").out.splitlines()[1:] == [
        "origin/work (tracking): 1 ahead, 0 behind",
        "main: 2 ahead, 0 behind",
        "origin/main: 2 ahead, 0 behind",
    ]
    repo.git("tag", "-am", "One", "v1")
    assert level() == "released"
    repo.write("new.txt", "")
    assert level() == "uncommitted"
    repo.git("switch", "-q", "--detach", "main~1")
    assert "main: 0 ahead, 1 behind" in ok("git", "status-refs").out


def test_a_repo_with_no_commit_has_a_receipt_and_a_snapshot(repo, scratch):
    fresh = type(repo).create(scratch / "fresh", files={})
    for name in ("a.txt", "src/b.py", "src/deep/c.py"):
        fresh.write(name, "")
    assert "main with no commit, 3 uncommitted" in ok("receipt", cwd=fresh.path).out
    found = ok("snapshot", "repo", fresh.path, "--json").json
    assert (found["files"], found["directories"]) == (["a.txt"], [{"name": "src", "files": 2}])
    assert "directories: deep/ (1)\nfiles: b.py" in ok("snapshot", "repo", fresh.path / "src").out


def test_saving_leaves_the_checkout_clean_and_follows_no_link(repo):
    page = ok("receipt", "--save").out
    saved = repo.path / ".ratchet" / "current.md"
    assert saved.read_text() == page
    assert json.loads(saved.with_suffix(".json").read_text()) == receipt()
    assert repo.git("status", "--porcelain") == ""
    saved.unlink()
    saved.symlink_to(repo.path / "app.py")
    assert "not a regular file" in refused("receipt", "--save")


def test_an_export_is_whole_even_in_a_session():
    for n in range(25):
        record("state", "append", "decisions", choice=f"{n} " + "é" * 500)
    assert f"24 {'é' * 500}" in ok("export", "markdown", "--session", "agent").out
    assert len(ok("export", "json").json["decisions"]) == 25


def test_status_the_briefing_and_stop_speak_only_once_an_objective_is_locked():
    artifact()
    assert "receipt" not in start("a").context + ok("status").out
    assert fire("Stop", "a").out == ""
    ok("state", "set", "objective", "Ship\nit")
    assert "\nevidence: Ship it\n  phase idle · 0 open defects" in ok("status").out
    assert start("a").context.splitlines()[1].startswith('objective: "Ship it" · run `ratchet rec')
    new("Ready", "--ready")
    assert start("a").context.count("ratchet receipt") == 1
    assert list(fire("Stop", "a").json) == ["systemMessage"]
    ok("compile", "done")
    assert fire("Stop", "a").out == ""


def test_status_and_the_receipt_import_only_what_they_need():
    def imported(command):
        argv = [sys.executable, "-X", "importtime", "-m", "ratchet", command]
        ran = spawn(argv, env={"PYTHONPATH": ROOT})
        assert ran.code == 0, ran.err
        return ran.err

    artifact()
    assert "evidence" not in imported("status")
    ok("state", "set", "objective", "Ship")
    assert "msgspec" not in imported("status") + imported("receipt")
