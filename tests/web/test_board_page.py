import re

import pytest
from playwright.sync_api import expect

from tests.support.run import ok

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'


def task(number):
    return ok("task", "show", str(number), "--json").json


def cards(response):
    assert response.status_code == 200, response.text
    return [int(number) for number in re.findall(r'id="card-T-(\d+)"', response.text)]


def test_filters_narrow_the_board_and_a_long_column_is_paged(ui):
    for number in range(1, 23):
        ok("task", "new", f"Chore {number}")
    ok("task", "new", "Port the lexer", "-p", "1", "--tag", "parser", "--ready")
    ok("task", "claim", "2", "--session", "worker")
    assert len(cards(ui.get("/board"))) == 22
    assert "See all 21" in ui.get("/board").text
    assert cards(ui.get("/board", status="backlog", page=2)) == [22]
    for query in ({"q": "lex"}, {"q": "t-23"}, {"tag": "parser"}, {"priority": 1}):
        assert cards(ui.get("/board", **query)) == [23]
    assert cards(ui.get("/board", holder="worker")) == [2]
    assert "No task matches" in ui.get("/board", q='lexer" OR \0', tag="parser").text
    assert "is not a page" in ui.get("/board", status="ready", page="-1").text
    assert "There is no column" in ui.get("/board", status="soon").text
    assert "priority is a number from 1" in ui.get("/board", priority="high").text


def test_the_page_cannot_change_a_proof(ui):
    ok("task", "new", "Port", "-c", "tests pass", "--proof", "1=true")
    before = task(1)["checklist"]
    refused = ui.post("/board/1/edit", remove_item="tests pass").json()
    assert "cannot change proofs" in refused["message"]
    ui.post("/board/1/edit", proof="1=false", remove_proof="1")
    assert task(1)["checklist"] == before


@pytest.mark.hosts
def test_a_task_is_created_and_a_refusal_loses_nothing_typed(ui, page):
    page.goto(ui.link("/board"))
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    page.keyboard.press("n")
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Checklist").fill("one\n\ntwo")
    page.get_by_label("Tags").fill("api, docs,")
    page.get_by_label("Waits for").fill("99")
    page.get_by_role("button", name="Create task").click()
    expect(page.get_by_text("There is no task T-0099")).to_be_visible()
    expect(page.get_by_label("Title")).to_have_value(MARKUP)
    page.get_by_label("Waits for").fill("")
    page.get_by_role("button", name="Create task").click()
    expect(page.locator("#column-ready h3")).to_have_text(MARKUP)
    made = task(1)
    assert (made["title"], made["tags"], made["progress"]["total"]) == (MARKUP, ["api", "docs"], 2)


@pytest.mark.hosts
def test_a_card_is_reprioritised_moved_dragged_and_searched_for(ui, page):
    ok("task", "new", "Port the lexer")
    ok("task", "new", "Write the docs", "--after", "1")
    page.goto(ui.link("/board"))
    expect(page.locator("#card-T-0002")).to_contain_text("Waits for T-0001")
    card = page.locator("#card-T-0001")
    page.get_by_label("Actions for T-0001").click()
    card.get_by_role("button", name="P1").click()
    expect(card.get_by_title("Priority 1")).to_be_visible()
    page.get_by_label("Actions for T-0001").click()
    card.get_by_role("button", name="Move to ready").click()
    expect(page.locator("#column-ready #card-T-0001")).to_be_visible()
    card.drag_to(page.locator("#column-in_progress"), source_position={"x": 5, "y": 5})
    expect(page.locator("#column-in_progress #card-T-0001")).to_be_visible()
    assert (task(1)["priority"], task(1)["status"]) == (1, "in_progress")

    page.get_by_label("Actions for T-0001").click()
    card.get_by_role("button", name="Move to done").click()
    expect(card).to_contain_text("has no checklist")

    page.get_by_label("Search tasks").fill("docs")
    expect(card).to_have_count(0)
    expect(page).to_have_url(re.compile(r"q=docs"))
    page.get_by_role("link", name="Clear").click()
    expect(card).to_be_visible()
    expect(page.get_by_label("Search tasks")).to_have_value("")


@pytest.mark.hosts
def test_a_task_is_edited_moved_and_cancelled(ui, page):
    ok("task", "new", "Port", "--body", "\nOld", "--tag", "a, b", "-c", "first", "-c", "second")
    page.goto(ui.link("/board/1/edit"))
    expect(page.get_by_role("button", name="Review")).to_be_disabled()
    expect(page.get_by_text("can move only to: ready")).to_be_visible()
    page.get_by_label("Title").fill("Port the lexer")
    page.get_by_label("Item 1: first").check()
    page.get_by_label("Add checklist items").fill("third")
    page.get_by_label("Also wait for").fill("1")
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_text("That would make a cycle")).to_be_visible()
    page.get_by_label("Also wait for").fill("")
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_label("Item 2: third")).to_be_visible()
    edited = task(1)
    assert (edited["title"], edited["body"], edited["tags"]) == (
        "Port the lexer",
        "\nOld",
        ["a, b"],
    )
    assert [item["text"] for item in edited["checklist"]] == ["second", "third"]

    page.get_by_role("button", name="Ready").click()
    expect(page.get_by_role("button", name="In progress")).to_be_enabled()
    page.get_by_label("Reason for cancelling").fill("Not needed")
    page.get_by_role("button", name="Cancel task").click()
    expect(page.locator("#column-cancelled summary").first).to_contain_text("Cancelled 1")
    expect(page.locator("#card-T-0001")).to_be_hidden()
    assert task(1)["status"] == "cancelled"


@pytest.mark.hosts
def test_a_held_card_follows_its_work(repo, ui, page):
    ok("task", "new", "Port", "-c", "it exists", "--proof", "1=test -f lexer.py", "--ready")
    ok("task", "claim", "1", "--session", "worker")
    page.goto(ui.link("/board"))
    card = page.locator("#card-T-0001")
    expect(card).to_contain_text("1 proof not run")
    expect(card.locator(".board-holder")).to_have_text("workerlive")
    repo.write("lexer.py", "one = 1\ntwo = 2\n")
    ok("task", "check", "1", "1", "--session", "worker")
    for fact in ("1/1", "1 proof passed", "+2 −0"):  # noqa: RUF001
        expect(card).to_contain_text(fact)
