"""The inbox page, and the server under it."""

import pytest

from tests.support.board import at, claimed, held, new, refused
from tests.support.repo import Repo
from tests.support.run import hook, ok
from tests.support.ui import Ui

MARKUP = '<img src="/static/icon.svg"><b>bold</b>'


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    return expect


def ask(text="Keep the flag?", title="Port the parser", **options):
    task_id = claimed("a", title=title, **options)
    ok("task", "ask", task_id, text, "--session", "a", **options)
    return task_id


def in_review(repo):
    task_id = new("Add the lexer")
    path = ok("task", "claim", task_id, "--worktree", "--session", "b").out.splitlines()[-1]
    work = Repo(repo.path / path)
    work.commit({"lexer.py": "one = 1\n"})
    ok("task", "status", task_id, "review", "--session", "b")
    return task_id, work


def approved(repo):
    task_id, _ = in_review(repo)
    ok("task", "review", task_id, "approve", "Fine", "--as-owner")
    return task_id


def read_env():
    return hook("PreToolUse.Bash", tool_input={"command": "cat .env"})


def test_a_refusal_is_the_command_lines_own_sentence(repo, ui):
    new()
    refusal = ui.post("/inbox/answer", task="1", text="Yes")
    assert refusal.status_code == 409
    assert refused("task", "answer", 1, "Yes") == f"ratchet: {refusal.json()['message']}\n"
    assert "guardrails log" in ui.post("/inbox/allow", block="x").json()["message"]


def test_a_port_that_is_taken_is_refused_in_one_line(ui):
    assert f"Port {ui.port} is in use" in refused("ui", "--no-open", "--port", ui.port)


def test_outside_any_repo_it_says_what_to_do_first(scratch):
    with Ui(scratch, "--no-open") as ui:
        assert "ratchet init" in ui.get("/").text
        assert "Traceback" not in ui.stop()
        assert ui.process.returncode == 0


def test_a_damaged_database_is_explained(repo, ui, state):
    (state / "ratchet.db").write_text("This is no database. " * 100)
    response = ui.get("/")
    assert response.status_code == 409
    assert "is damaged" in response.text


def test_the_version_follows_the_log_and_the_block_log(repo, ui):
    versions = {ui.get("/version").text}
    for change in (new, new, read_env):
        change()
        versions.add(ui.get("/version").text)
    assert len(versions) == 4


@pytest.mark.hosts
def test_each_item_is_dealt_with_in_place(repo, scratch, ui, page, expect):
    other = Repo.create(scratch / "home" / "other")
    asked = ask(cwd=other.path)
    approved(repo)
    orphan = claimed("gone", title="Left behind", env=at(0))
    read_env()
    page.goto(ui.link())
    expect(page).to_have_title("(4) Inbox · Ratchet")
    assert page.url == f"{ui.origin}/"

    page.get_by_label(f"Your answer to {asked}").fill("Keep it")
    for left, name in zip((3, 2, 1), ("Answer", "Allow once", "Land"), strict=True):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page).to_have_title(f"({left}) Inbox · Ratchet")
    page.get_by_role("button", name="Requeue").click()
    expect(page.get_by_role("heading", name="Nothing needs you")).to_be_visible()

    expect(page.locator("#inbox-landings")).to_be_hidden()
    assert "Keep it" in ok("task", "show", asked, cwd=other.path).out
    assert read_env().decision != "deny"
    assert (repo.path / "lexer.py").exists()
    assert held(orphan)[0] == "ready"


@pytest.mark.hosts
def test_a_review_in_place_approves_only_what_it_showed(repo, ui, page, expect):
    _, work = in_review(repo)
    page.goto(ui.link())
    review = page.locator("#inbox").get_by_role("link", name="Review", exact=True)
    review.click()
    expect(page.get_by_role("table")).to_contain_text("one = 1")
    page.get_by_label("Your review of T-0001").fill("Fine")

    work.commit({"lexer.py": "one = 2\n"})
    read_env()
    expect(page).to_have_title("(2) Inbox · Ratchet")
    page.get_by_role("button", name="Approve and land").click()
    expect(page.locator("form").get_by_role("alert")).to_contain_text("changed")

    page.get_by_role("link", name="Close").click()
    review.click()
    expect(page.get_by_role("table")).to_contain_text("one = 2")
    expect(page.get_by_label("Your review of T-0001")).to_have_value("Fine")
    page.get_by_role("button", name="Approve and land").click()
    expect(page).to_have_title("(1) Inbox · Ratchet")
    expect(page.get_by_text("Landing T-0001…")).to_be_hidden()
    assert (repo.path / "lexer.py").read_text() == "one = 2\n"


@pytest.mark.hosts
def test_a_failed_landing_stays_until_it_is_dismissed(repo, ui, page, expect):
    approved(repo)
    repo.commit({"lexer.py": "one = 3\n"})
    page.goto(ui.link())
    page.get_by_role("button", name="Land", exact=True).click()
    report = page.locator("#inbox-landings")
    expect(report).to_contain_text("lexer.py")
    report.get_by_role("button", name="Dismiss").click()
    expect(report).to_be_hidden()


@pytest.mark.hosts
def test_a_live_update_keeps_the_draft_the_focus_and_the_scroll(repo, ui, page, expect):
    for _ in range(8):
        last = ask()
    page.goto(ui.link())
    field = page.get_by_label(f"Your answer to {last}")
    field.fill("Half a")
    assert page.evaluate("scrollY") > 0
    top = field.bounding_box()["y"]

    ok("task", "answer", 1, "From the terminal")
    read_env()
    expect(page.get_by_role("button", name="Allow once")).to_be_attached()
    page.keyboard.type(" thought")
    expect(field).to_have_value("Half a thought")
    assert field.bounding_box()["y"] == pytest.approx(top, abs=2)

    page.reload()
    expect(field).to_have_value("Half a thought")


@pytest.mark.hosts
@pytest.mark.parametrize("where", ["this tab", "another tab"])
def test_after_a_restart_it_says_what_to_do_and_keeps_the_draft(repo, ui, page, expect, where):
    ask()
    page.goto(ui.link())
    field = page.get_by_label("Your answer to T-0001")
    field.fill("Keep it")
    banner = page.locator("#connection")

    ui.stop()
    expect(banner).to_contain_text("Cut off")
    page.get_by_role("button", name="Answer").click()
    expect(page.locator("form").get_by_role("alert")).to_contain_text("Cut off")
    ask("And this?")
    ui.restart()
    expect(banner).to_contain_text("Open the address that it printed")

    tab = page if where == "this tab" else page.context.new_page()
    tab.goto(ui.address)
    expect(page.get_by_text("And this?")).to_be_visible()
    expect(banner).to_be_hidden()
    expect(field).to_have_value("Keep it")
    assert page.context.cookies() == []
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.hosts
def test_a_refusal_shows_beside_the_form_and_loses_nothing(repo, ui, page, expect):
    ask()
    page.goto(ui.link())
    field = page.get_by_label("Your answer to T-0001")
    field.fill("  ")
    field.press("Control+Enter")
    sentence = refused("task", "answer", 1, "  ").removeprefix("ratchet: ")
    expect(page.locator("form").get_by_role("alert")).to_have_text(sentence.replace("`", ""))
    expect(field).to_have_value("  ")


@pytest.mark.hosts
def test_markup_stays_text(repo, ui, page, expect):
    ask(MARKUP, title=MARKUP)
    hook("PreToolUse.Bash", tool_input={"command": f"cat .env '{MARKUP}'"})
    for path in ("/", "/board", "/task/T-0001", "/<b>bold"):
        page.goto(ui.link(path))
        expect(page.locator("main")).to_contain_text("<b>bold")
        assert page.locator("main img, main b:text-is('bold')").count() == 0


@pytest.mark.hosts
def test_it_works_by_keyboard_and_fits_a_phone(repo, ui, page, expect):
    ask("x" * 300, title="y" * 100)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(ui.link())
    expect(page).to_have_title("(1) Inbox · Ratchet")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    loaded = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
    assert 0 < page.evaluate(loaded) < 300_000

    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Go to Board")
    page.keyboard.press("Escape")
    page.keyboard.type("jaKeep it")
    page.keyboard.press("Control+Enter")
    expect(page).to_have_title("Inbox · Ratchet")
    page.keyboard.type("gb")
    expect(page).to_have_url(f"{ui.origin}/board")


@pytest.mark.hosts
def test_a_tab_with_no_secret_says_how_to_get_one_or_takes_it_from_another(ui, page, expect):
    page.goto(ui.origin)
    expect(page.get_by_role("alert")).to_contain_text("Run ratchet ui in a terminal")
    page.context.new_page().goto(ui.address)
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
