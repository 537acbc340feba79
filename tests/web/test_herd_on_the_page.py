"""A herd of scripted workers, as the inbox and the activity page show it."""

import pytest
from playwright.sync_api import expect

from tests.support.delivery import LocalDesk
from tests.support.herd import Herd, until
from tests.support.reviewed_herd import ReviewedHerd
from tests.support.run import ROOT, ok

PRICED = {"usage": {"costUsd": r"cost: ([\d.]+)"}}


@pytest.fixture
def herd(repo, monkeypatch):
    monkeypatch.setenv("PATH", str(ROOT / "bin"), prepend=":")
    made = Herd(LocalDesk(repo))
    made.configure(PRICED)
    made.plan("lexer", "parser")
    return made


@pytest.mark.slow
def test_an_item_can_be_tried_again_with_no_herd_running(herd, ui):
    herd.script("1.1", "claim; echo 'cost: 0.5'")
    herd.run("--once", "--issue", 1, "--max-spend", 5)
    assert "Try again" in ui.get("/").text

    assert "The next `ratchet herd run` will try T-0001" in ui.post("/herd/retry", item="1").text
    assert "Try again" not in ui.get("/").text
    assert "has not given up item 1" in ui.post("/herd/retry", item="1").text
    herd.run("--once", "--max", 1)
    assert len(herd.launches(1)) == 2


@pytest.mark.hosts
def test_a_live_herd_is_shown_and_its_escalation_answered(herd, ui, page):
    herd.script("1", "claim; echo 'cost: 1.25'; hang")
    herd.script("2.1", "claim; echo 'cost: 0.5'")
    herd.script("2.2", 'echo "You\'ve hit your limit · resets 1pm"; exit 1')
    page.goto(ui.link("/"))
    expect(page.get_by_text("Nothing needs you")).to_be_visible()

    with herd.running("--max", 2, "--max-spend", 5):
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        for fact in ("with 1 agent at work", "$1.75 spent of its $5.00 limit"):
            expect(page.locator("#inbox-herds")).to_contain_text(fact)
            assert fact in ok("inbox").out
        page.get_by_role("link", name="See the agents").click()
        expect(page.locator("#worker-1")).to_contain_text("running · script · $1.25")
        expect(page.locator("#worker-2")).to_contain_text("given up")

        page.locator("#escalation-T-0002").get_by_role("button", name="Try again").click()
        expect(page.locator("#herd")).to_contain_text("script waits until 13:00, for a rate limit")
        expect(page.locator("#escalation-T-0002")).to_have_count(0)
        assert "script waits until 13:00" in ok("inbox").out
    expect(page.locator("#herd")).to_contain_text("No herd is running")
    expect(page.locator("#worker-1")).to_contain_text("interrupted")

    with herd.running("--max-spend", 8):
        until(lambda: "carried over" in herd.output)
        expect(page.locator("#herd")).to_contain_text("$1.75 spent of its $8.00 limit")


@pytest.mark.hosts
def test_a_reviewer_is_shown_and_one_that_failed_can_be_tried_again(repo, monkeypatch, ui, page):
    monkeypatch.setenv("PATH", str(ROOT / "bin"), prepend=":")
    herd = ReviewedHerd(LocalDesk(repo))
    herd.plan("lexer")
    herd.script(
        "review-1", '[ -e "$here/mended" ] || exit 1; : > "$here/waiting"; await seen; approve'
    )
    page.goto(ui.link("/activity"))

    with herd.running("--review"):
        until(lambda: herd.events("escalation"))
        (herd.folder / "mended").touch()
        page.get_by_role("button", name="Try again").click()
        for fact in ("reviewer-", "running"):
            expect(page.locator("#worker-1")).to_contain_text(fact)
        until((herd.folder / "waiting").exists)
        expect(page.locator("#herd")).to_contain_text(f"${herd.tally():.2f} spent in all")
        (herd.folder / "seen").touch()
        expect(page.locator("#worker-1")).to_contain_text("approve")
