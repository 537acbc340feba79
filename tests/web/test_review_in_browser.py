"""Every action of the task's page, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.board import claimed, held, task
from tests.support.landing import gates
from tests.support.review import PAGE, in_review, numbered, verdicts
from tests.support.run import ok

pytestmark = pytest.mark.hosts


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def live_update(page, text):
    ok("task", "note", 1, text)
    expect(page.locator("#history")).to_contain_text(text)


def test_line_comments_outlive_updates_and_go_as_one_verdict(repo, ui, page):
    repo.commit({"a.py": "keep = 0\nold = 1\n"})
    work = in_review({"a.py": "keep = 0\nnew = 2\n"})
    page.goto(ui.link(PAGE))
    button(page, "Comment on old line 2").click()
    page.keyboard.type("Keep this")
    button(page, "Comment on new line 2").click()
    page.keyboard.type("Name it")
    live_update(page, "Still here")
    page.keyboard.type(" better")
    button(page, "Comment on new line 1").click()
    page.keyboard.type("Never mind")
    page.locator("#drafts").get_by_label("Discard the comment on a.py:1").click()

    work.commit({"a.py": "import os\nkeep = 0\nnew = 2\n"})
    page.reload()
    page.get_by_role("link", name="Split").click()
    expect(page.locator("#changes table.split")).to_be_visible()
    expect(page.get_by_label("Your comment on line 3")).to_have_value("Name it better")
    page.get_by_label("Summary").fill("Two things.")
    page.keyboard.press("Control+Enter")

    expect(page.get_by_role("heading", name="Changes requested")).to_be_visible()
    expect(page.locator(".task-comment, #drafts li")).to_have_count(0)
    [verdict] = verdicts()
    assert (verdict["verdict"], verdict["by"]) == ("changes", "owner")
    assert verdict["text"] == (
        "Two things.\n\n"
        "a.py:2 (before the change): Keep this\n> old = 1\n\n"
        "a.py:3: Name it better\n> new = 2"
    )


def test_an_approval_of_work_that_has_changed_is_refused(ui, page):
    work = in_review({"a.py": "a = 1\n"})
    page.goto(ui.link(PAGE))
    expect(button(page, "Approve")).to_be_enabled()
    work.commit({"late.py": "slipped_in = True\n"})
    live_update(page, "Nothing to see")
    page.get_by_role("link", name="Split").click()
    expect(page.locator("#changes table.split")).to_have_count(2)
    page.reload()
    button(page, "Approve").click()
    expect(page.get_by_text("changed after it was shown: late.py")).to_be_visible()
    expect(page.locator("#moved")).to_contain_text("slipped_in = True")
    expect(page.locator("#moved")).not_to_contain_text("a = 1")
    assert verdicts() == []

    page.get_by_role("link", name="I have read this").click()
    expect(page.locator("#moved")).to_have_count(0)
    page.keyboard.press("A")
    expect(button(page, "Land")).to_be_enabled()
    assert [each["content"] for each in verdicts()] == [work.git("rev-parse", "HEAD^{tree}")]
    button(page, "Land").click()
    expect(page.get_by_text("Landed on main at")).to_be_visible()
    assert held()[0] == "done"


def test_approve_and_land_accepts_flags_and_shows_progress(repo, ui, page, scratch):
    go = scratch / "go"
    wait = f"for n in $(seq 600); do test -e {go} && break; sleep 0.1; done"
    two_tests = "def test_a():\n    assert a()\n\n\ndef test_b():\n    assert b()\n"
    repo.commit({"GATES.md": gates("sh wait.sh"), "wait.sh": wait, "tests/test_a.py": two_tests})
    in_review({"tests/test_a.py": "def test_a():\n    assert a()\n"})
    page.goto(ui.link(PAGE))
    button(page, "Approve and land").click()
    expect(page.get_by_text("has open review flags: tests-weakened")).to_be_visible()
    assert verdicts() == []

    page.get_by_label("Accept tests-weakened").check()
    button(page, "Approve and land").click()
    expect(page.locator(".landing.running")).to_contain_text("merging T-0001 with main")
    expect(button(page, "Request changes")).to_be_disabled()
    assert "being landed" in ui.post(f"{PAGE}/land").json()["message"]
    go.touch()
    expect(page.get_by_text("Landed on main at")).to_be_visible()
    assert "test_b" not in (repo.path / "tests/test_a.py").read_text()
    expect(page.locator("#changes")).to_contain_text("test_b")


def test_a_failed_landing_shows_the_checks_output(repo, ui, page):
    repo.commit({"GATES.md": gates("sh check.sh"), "check.sh": "! cat broken.txt"})
    in_review({"broken.txt": "a warning\n" * 35 + "the reason\n"})
    page.goto(ui.link(PAGE))
    button(page, "Approve and land").click()
    expect(page.locator(".landing.failed pre")).to_contain_text("the reason")
    shows_its_end = """box => {
        const range = document.createRange();
        range.selectNodeContents(box);
        return range.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom;
    }"""
    assert page.locator(".landing.failed pre").evaluate(shows_its_end)
    assert held()[0] == "in_progress"


def test_viewed_marks_lapse_and_the_diff_since_a_review(ui, page):
    work = in_review({"a.py": "a = 1\n", "b.py": "b = 1\n"})
    page.goto(ui.link(PAGE))
    page.get_by_label("Viewed a.py").check()
    page.keyboard.press("n")
    page.keyboard.press("v")
    page.reload()
    expect(page.locator("#files")).to_contain_text("2 of 2 viewed")
    expect(page.locator("#changes table").first).to_be_hidden()

    ok("task", "review", 1, "changes", "Make it two", "--as-owner")
    work.write("b.py", "b = 2\n")
    expect(page.get_by_label("Viewed b.py")).not_to_be_checked()
    expect(page.get_by_label("Viewed a.py")).to_be_checked()
    expect(button(page, "Approve and land")).to_be_disabled()
    expect(page.locator("#why-not")).to_contain_text("uncommitted work")
    page.get_by_role("link", name="Since my last review").click()
    expect(page.locator("#changes h3")).to_have_text(["b.py"])
    expect(page.locator("#changes .code")).to_have_text(["b = 1", "b = 2"])


def test_a_large_file_is_opened_and_commented_on_by_keyboard(ui, page):
    in_review({"big.py": numbered(600)})
    page.goto(ui.link(PAGE))
    expect(page.get_by_text("Show 600 folded lines")).to_be_visible()
    page.keyboard.press("c")
    page.keyboard.press("Enter")
    expect(page.locator(".code")).to_have_count(600)
    for key in ("c", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Why?")
    live_update(page, "Still open")
    page.keyboard.press("Escape")
    page.keyboard.press("R")
    expect(page.get_by_role("heading", name="Changes requested")).to_be_visible()
    assert verdicts()[0]["text"] == "big.py:2: Why?\n> value_2 = 2"


def test_a_question_is_answered_and_a_note_left(ui, page):
    claimed("worker")
    ok("task", "ask", 1, "Which port?", "--session", "worker")
    page.goto(ui.link(PAGE))
    page.get_by_role("textbox", name="Your answer").fill("8080")
    button(page, "Answer").click()
    expect(page.locator("#question")).to_have_count(0)
    assert task()["feedback"][0]["text"] == "8080"
    page.get_by_role("textbox", name="Note").fill("Mind the proxy")
    button(page, "Add note").click()
    expect(page.locator("#history ol")).to_contain_text("Mind the proxy")


def test_markup_stays_text_and_fits_a_phone(ui, page):
    markup = '"><img src=x onerror=alert(1)>' + "wide" * 30
    files = {f"{markup}.html": f"{markup}\n"}
    in_review(files, "--body", markup, title=markup, proof="cat ./*.html")
    ok("task", "note", 1, markup)
    ok("task", "handoff", 1, markup, "--session", "worker")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(ui.link(PAGE))
    page.locator("#checklist summary").click()
    button(page, "Comment on new line 1").click()
    page.keyboard.insert_text(markup)
    places = "h1,#description,#handoff,#checklist pre,#history,#files,#changes h3,.code,#drafts"
    for place in places.split(","):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("main img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
