"""Raising a budget from the inbox, and changing one on the board."""

import pytest
from playwright.sync_api import expect

from ratchet import session_budgets
from ratchet.board import budgets
from ratchet.board.caller import Caller
from ratchet.vcs import checkout
from tests.support.board import new, start, task


@pytest.mark.hosts
def test_budgets_are_raised_from_the_inbox(repo, ui, page):
    repo.write("ratchet.toml", "[usage]\nsession_budget = 6\n")
    start("a")
    new("Port the parser", "--budget", "5", "--claim", "--session", "a")
    spent = {"T-0001": (5.25, False), "session/a": (6.5, False)}
    budgets.record_spend(Caller(checkout.find("."), "a"), spent)
    page.goto(ui.link("/"))

    for words, usd in (("$5.25 of its $5.00", "12.50"), ("Session a has spent $6.50", "20")):
        item = page.locator(".inbox-item", has_text=words)
        item.get_by_label("The new budget").fill(usd)
        item.get_by_role("button", name="Raise budget").click()
        expect(item).to_have_count(0)
    assert [budget.limit for budget in session_budgets.read("a", 6)] == [12.5, 20]

    page.goto(ui.link("/task/T-0001"))
    expect(page.locator("#budget")).to_have_text("Spent $5.25 of its $12.50 budget")
    page.get_by_role("link", name="Edit or move").click()
    page.get_by_label("Budget in US dollars").fill("")
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_text("budget $12.50 → none")).to_be_visible()
    assert "budget" not in task()
