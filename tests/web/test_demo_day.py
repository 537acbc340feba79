import signal
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.plugin import files_under
from tests.support.run import ROOT


@pytest.mark.hosts
def test_the_demo_shows_a_day_in_progress_and_leaves_no_trace(scratch, page):
    argv = [ROOT / "bin" / "ratchet", "demo", "--ui", "--no-open"]
    with subprocess.Popen(argv, cwd=scratch, stdout=subprocess.PIPE, text=True) as demo:
        try:
            page.goto(demo.stdout.readline().strip())
            expect(page.get_by_text("Should a declined card be retried")).to_be_visible()
            menu = page.get_by_role("navigation")
            menu.get_by_role("link", name="Board").click()
            expect(page.locator("#card-T-0004")).to_contain_text("approved")
            for fact in ("tests-weakened", "1 proof passed", "≈$"):
                expect(page.locator("#card-T-0005")).to_contain_text(fact)
            menu.get_by_role("link", name="Activity").click()
            expect(page.locator("#checkpoints")).to_contain_text("added shop/coupons.py")
            menu.get_by_role("link", name="Usage").click()
            expect(page.locator("#by-role")).to_contain_text("ratchet:reviewer")
            expect(page.locator("#run-R-0001")).to_contain_text("Score 0.125 → 0.875")
            page.get_by_role("link", name="30 days").click()
            expect(page.get_by_role("link", name="30 days")).to_have_attribute(
                "aria-current", "page"
            )
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    assert files_under(scratch / "tmp") == {}
