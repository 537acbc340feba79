import pytest
from playwright.sync_api import expect

from ratchet import store
from ratchet.board.caller import TERMINAL, Caller
from ratchet.vcs import checkout
from tests.support.run import hook, ok


def test_only_the_repos_own_checkpoints_are_shown_and_no_secret(repo, ui, scratch):
    assert "No checkpoints yet" in ui.get("/activity").text
    ok("checkpoint", "save")
    repo.write(".env", "TOKEN=hunter2hunter2\n")
    saved = ok("checkpoint", "save", "--json").json["id"]
    shown = ui.get(f"/activity/checkpoint/{saved}").text
    assert ".env" in shown
    assert "hunter2" not in shown
    assert "There is no checkpoint 99" in ui.get("/activity/checkpoint/99").text
    assert "is not a checkpoint" in ui.get("/activity/checkpoint/last").text
    assert "has no checkpoints of" in ui.get("/activity/checkpoint/1", checkout=str(scratch)).text


def test_a_worker_whose_process_is_gone_shows_as_interrupted(repo, ui):
    ok("task", "new", "Port the lexer", "--ready")
    caller = Caller(checkout.find(str(repo.path)), TERMINAL)
    launched = {"issue": 1, "ref": "T-0001", "owner": "herd-1", "adapter": "claude", "log": "log"}
    launched |= {"process": "", "boot": "an earlier boot", "claims": 0, "retries": 0, "answers": []}
    with store.writing() as db:
        caller.append(db, "herd.dispatch", caller.repo, "herd", launched)
    shown = ui.get("/activity").text
    assert "interrupted · claude" in shown
    assert "Port the lexer" in shown


@pytest.mark.hosts
def test_a_session_shows_what_it_is_doing(ui, page):
    page.goto(ui.link("/activity"))
    expect(page.get_by_text("No session is running")).to_be_visible()
    hook("SessionStart.startup", session_id="worker", source="startup")
    ok("task", "new", "Port the lexer", "--claim", "--session", "worker")
    ok("task", "note", "1", "<b>Strings</b> are next", "--session", "worker")
    for fact in ("live", "Port the lexer", "<b>Strings</b> are next"):
        expect(page.locator("#session-worker")).to_contain_text(fact)


@pytest.mark.hosts
def test_a_checkpoint_is_shown_and_restored_only_after_confirming(repo, ui, page):
    notes = repo.path / "notes.txt"
    notes.write_text("keep this\n")
    first = ok("checkpoint", "save", "--json").json["id"]
    notes.write_text("<script>alert(1)</script>\n")
    second = ok("checkpoint", "save", "--json").json["id"]
    page.goto(ui.link("/activity"))
    page.get_by_role("link", name=f"Checkpoint {second}").click()
    expect(page.get_by_text("<script>alert(1)</script>")).to_be_visible()
    page.get_by_role("link", name="Restore to before this").click()
    expect(page.locator("#restore")).to_contain_text("restore notes.txt")
    assert notes.read_text() != "keep this\n"
    page.get_by_role("button", name="Restore 1 file").click()
    expect(page.get_by_text("To reverse this, restore checkpoint")).to_be_visible()
    assert notes.read_text() == "keep this\n"
    page.goto(ui.link(f"/activity/checkpoint/{first}/restore"))
    expect(page.get_by_role("button", name="Restore")).to_be_disabled()
    expect(page.get_by_text("No file would change.")).to_be_visible()
