"""Draw docs/review.png: the real review page, on an invented task in a scratch repo.

.venv/bin/python -m scripts.review_picture
"""

import shutil
from contextlib import chdir

from playwright.sync_api import sync_playwright

from benchmarks.harness import scratch
from tests.support.board import new, start
from tests.support.repo import Repo
from tests.support.run import ROOT, ok
from tests.support.ui import Ui

# Looked up before the scratch environment replaces PATH.
CHROMIUM = shutil.which("chromium")
AGENT = ("--session", "5b1c09e2-7d41-4aa0-9c3e-2f6b8d10e07d")
PROOF = "python3 -B -m unittest -q"
TESTS = """\
import unittest

from billing import total


class Totals(unittest.TestCase):
    def test_an_empty_order_is_free(self):
        self.assertEqual(total([], 0), 0)
"""
OLD_TEST = """
    def test_half_a_cent_is_dropped(self):
        self.assertEqual(total([2.675], 0), 2.67)
"""
BEFORE = '''\
def total(prices, tax_rate):
    """Return what an order costs, with tax."""
    return round(sum(prices) * (1 + tax_rate), 2)
'''
AFTER = '''\
from decimal import ROUND_HALF_UP, Decimal


def total(prices, tax_rate):
    """Return what an order costs, with tax."""
    exact = sum(map(Decimal, prices)) * (1 + Decimal(tax_rate))
    return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)
'''


def furnish(repo: Repo) -> None:
    repo.commit({"billing.py": BEFORE, "test_billing.py": TESTS + OLD_TEST})
    start(AGENT[1])
    items = ("-c", "Totals round half up", "-c", "Refunds match what was paid")
    new("Round totals to the nearest cent", *items, "--proof", f"1={PROOF}", "--tag", "billing")
    new("Sell gift cards", "--after", 1, "--ready")
    work = Repo(ok("task", "claim", 1, "--worktree", *AGENT).out.splitlines()[-1])
    work.commit({"billing.py": AFTER, "test_billing.py": TESTS})
    ok("task", "check", 1, 1, 2, *AGENT)
    ok("task", "handoff", 1, "Totals use Decimal now. One test expected the old rounding.", *AGENT)
    ok("task", "status", 1, "review", *AGENT)


def photograph(address: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1360, "height": 860})
        page.goto(address)
        page.locator('button[data-new="6"]').first.click()
        page.keyboard.type("Prices arrive as floats. Convert them with str() first.")
        page.mouse.move(0, 0)
        return page.screenshot()


def main() -> None:
    with scratch() as root:
        repo = Repo.create(root / "home" / "shop")
        with chdir(repo.path):
            furnish(repo)
        with Ui(repo.path, "--no-open") as ui:
            picture = photograph(ui.link("/task/T-0001"))
    (ROOT / "docs" / "review.png").write_bytes(picture)


if __name__ == "__main__":
    main()
