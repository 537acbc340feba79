"""Who may use the page: only the owner's browser, and only for what the page offers."""

import re
import time
from pathlib import Path

import pytest
from starlette.datastructures import Headers

from ratchet.web import access, app, routing
from tests.support.board import claimed, held, refused, sql, task
from tests.support.repo import Repo
from tests.support.run import hook, ok
from tests.support.ui import Ui

KEY = "k" * 40


@pytest.fixture
def routes():
    """The addresses of all pages and all actions, so that a new one is tested too."""
    app.create(access.Keys(), 1, None)
    pages = [re.sub(r"\{.*?\}", "T-0001", page.path) for page in routing.PAGES]
    actions = [re.sub(r"\{.*?\}", "T-0001", path) for path in routing.ACTIONS]
    assert "/" in pages
    assert "/inbox/answer" in actions
    return pages, actions


@pytest.fixture
def question(repo):
    claimed("a")
    ok("task", "ask", 1, "Keep the flag?", "--session", "a")


@pytest.fixture
def opener(scratch):
    """A browser that notes its arguments, and quotes them as an opener does when it fails."""
    script = scratch / "browser"
    noted = scratch / "opened"
    lines = ["#!/bin/sh", 'echo "$@" >&2', 'echo "$@" | tee "$0.new"', f'mv "$0.new" "{noted}"']
    script.write_text("\n".join(lines))
    script.chmod(0o755)
    return {"BROWSER": str(script)}


def opened_link(scratch):
    deadline = time.monotonic() + 30
    while not (scratch / "opened").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return (scratch / "opened").read_text().strip()


def as_bearer(key):
    return {"Authorization": f"Bearer {key}"}


def answer(ui, headers=None, text="Yes"):
    return ui.request("POST", "/inbox/answer", headers, data={"task": "1", "text": text})


def test_every_route_needs_the_secret(question, ui, routes):
    pages, actions = routes
    shells = {ui.request("GET", path, {"Authorization": None}).text for path in pages}
    assert len(shells) == 1
    assert not re.search("demo|parser|flag", shells.pop())
    for path in [*pages, "/version"]:
        assert ui.request("GET", path, as_bearer(ui.secret[:-1])).status_code == 401
    assert ui.request("GET", "/version", {"Authorization": None}).status_code == 401
    for path in actions:
        for headers in ({"Authorization": None}, as_bearer("wrong")):
            assert ui.request("POST", path, headers).status_code == 401


def test_the_secret_counts_only_in_its_header_and_only_for_its_run(question, ui):
    in_a_cookie = {"Authorization": None, "Cookie": f"secret={ui.secret}"}
    assert "Keep the flag" not in ui.request("GET", f"/?secret={ui.secret}", in_a_cookie).text
    assert answer(ui, in_a_cookie).status_code == 401
    old = ui.secret
    ui.restart()
    assert answer(ui, as_bearer(old)).status_code == 401
    assert held() == ("blocked", "a")
    assert answer(ui).json()["ok"]


def test_the_secret_is_in_no_argument_file_log_or_response(question, repo, scratch, routes, opener):
    with Ui(repo.path, env=opener) as ui:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#secret=[\w-]{43}", ui.address)
        assert "#once=" in opened_link(scratch)
        responses = [ui.get(path) for path in [*routes[0], "/version", "/nowhere"]]
        responses += [answer(ui), answer(ui), answer(ui, {"Origin": None})]
        for response in responses:
            assert ui.secret not in response.text + str(response.headers.raw)
            assert "set-cookie" not in response.headers
        for name in ("cmdline", "environ"):
            own = Path("/proc", str(ui.process.pid), name)
            assert not own.exists() or ui.secret.encode() not in own.read_bytes()
        assert ui.secret not in ui.stop()
    files = [path for path in scratch.rglob("*") if path.is_file()]
    assert [path for path in files if ui.secret.encode() in path.read_bytes()] == []


@pytest.mark.parametrize("command", ["ratchet ui", "ratchet ui --no-open --port 8400 >out &"])
def test_the_guard_keeps_the_command_for_the_owner(repo, command):
    assert "owner-only" in hook("PreToolUse.Bash", tool_input={"command": command}).reason


@pytest.mark.parametrize(
    "name", ["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID", "GEMINI_CLI", "COPILOT_AGENT_SESSION_ID"]
)
def test_a_session_that_can_open_no_browser_is_told_to_use_a_terminal(repo, opener, name):
    assert "your own terminal" in refused("ui", "--no-open", env=opener | {name: "1"})


def test_a_launched_agent_may_not_start_it(repo):
    assert "Only the owner" in refused("ui", env={"RATCHET_LAUNCHED_BY": "platform"})


def test_in_a_session_the_browser_gets_a_link_that_works_once(question, repo, scratch, opener):
    with Ui(repo.path, env=opener | {"CLAUDE_CODE_SESSION_ID": "a"}) as ui:
        assert ui.address == f"{ui.origin}/"
        ticket = opened_link(scratch).removeprefix(f"{ui.origin}/#once=")
        assert ui.request("GET", "/", as_bearer(ticket)).status_code == 401
        for key, status in ((KEY, 200), (KEY + "2", 401)):
            redeemed = ui.request("POST", "/redeem", as_bearer(ticket), data={"key": key})
            assert redeemed.status_code == status
            assert ui.request("GET", "/", as_bearer(key)).status_code == status
        # The page is the owner, whatever session its server was started in.
        assert answer(ui, as_bearer(KEY)).json()["ok"]
        assert ticket not in ui.stop()


@pytest.mark.hosts
def test_the_browser_signs_in_by_the_one_time_link(repo, scratch, opener, page):
    with Ui(repo.path, env=opener):
        page.goto(opened_link(scratch))
        page.get_by_role("heading", name="Nothing needs you").wait_for()
        page.goto("about:blank")
        late = page.context.new_page()
        late.goto(opened_link(scratch))
        late.get_by_text("This one-time link has been used").wait_for()
        assert late.locator("main").count() == 0


def test_a_one_time_link_expires_and_takes_no_short_key(monkeypatch):
    keys = access.Keys()
    assert not keys.redeem(keys.issue_ticket(), "")
    assert not keys.accepts(Headers())
    monkeypatch.setattr(access, "TICKET_SECONDS", -1)
    assert not keys.redeem(keys.issue_ticket(), KEY)


def test_host_is_checked_on_every_request(ui):
    for host in ("example.invalid", f"localhost.example.invalid:{ui.port}", "127.0.0.1:1"):
        for path in ("/", "/version", "/static/app.js"):
            assert ui.request("GET", path, {"Host": host, "Origin": None}).status_code == 403
    by_name = {"Host": f"localhost:{ui.port}", "Origin": None}
    assert ui.request("GET", "/", by_name).status_code == 200


def test_origin_is_checked_on_every_write(question, ui, routes):
    for origin in (None, "null", "http://127.0.0.1:1", f"{ui.origin}.example.invalid"):
        assert answer(ui, {"Origin": origin}).status_code == 403
    for path in [*routes[1], "/redeem"]:
        assert ui.request("POST", path, {"Origin": "http://127.0.0.1:1"}).status_code == 403
    assert held() == ("blocked", "a")


def test_no_other_page_may_read_it_frame_it_or_run_in_it(ui):
    preflight = {"Origin": "http://127.0.0.1:1", "Access-Control-Request-Method": "POST"}
    refusal = ui.request("OPTIONS", "/inbox/answer", preflight)
    assert refusal.status_code == 403
    shell = ui.request("GET", "/", {"Authorization": None})
    for response in (refusal, shell, ui.get("/"), ui.get("/static/app.js")):
        assert not [name for name in response.headers if name.startswith("access-control")]
        assert response.headers["x-frame-options"] == "DENY"
        policy = dict(
            part.split(" ", 1) for part in response.headers["content-security-policy"].split("; ")
        )
        assert policy["frame-ancestors"] == policy["default-src"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'"}


def test_get_changes_nothing(question, repo, ui, routes):
    before = sql("SELECT * FROM events"), repo.git("status", "--porcelain"), ui.get("/version").text
    for path in [*routes[0], *routes[1]]:
        assert ui.get(path, task="1", text="Yes", block="1").status_code < 500, path
    after = sql("SELECT * FROM events"), repo.git("status", "--porcelain"), ui.get("/version").text
    assert after == before


def test_request_sizes_are_limited(question, ui):
    too_long = answer(ui, text="y" * access.MAX_BODY_BYTES)
    assert (too_long.status_code, too_long.json()["ok"]) == (413, False)
    unsized = ui.request("POST", "/inbox/answer", content=iter([b"task=1&text=Yes"]))
    assert unsized.status_code == 411
    assert held() == ("blocked", "a")


def test_it_reads_no_file_and_no_repo_that_an_address_names(repo, ui, scratch):
    assert ui.get("/static/..%2faccess.py").status_code == 404
    stranger = Repo.create(scratch / "stranger")
    refusal = ui.post(f"/inbox/requeue?repo={stranger.path}", task="1")
    assert "No board is known" in refusal.json()["message"]


def test_no_action_edits_config_or_proofs(repo, ui, routes):
    claimed("a", "-c", "tests green", "--proof", "1=true")
    config = (repo.path / "ratchet.toml").read_text()
    fields = dict.fromkeys(("proof", "proofs", "remove_proof", "config"), "1=echo planted")
    for path in routes[1]:
        assert ui.post(path, task="1", title="Renamed", **fields).status_code < 500, path
    assert "planted" not in str(sql("SELECT * FROM events"))
    assert "true" in str(task()["checklist"])
    assert (repo.path / "ratchet.toml").read_text() == config


def test_no_page_shows_the_values_in_an_env_file(repo, ui, routes):
    claimed("a")
    repo.write(".env", "DATABASE_PASSWORD=marmalade-sandwich\n")
    hook("PreToolUse.Bash", tool_input={"command": "echo API_TOKEN=marmalade-sandwich >>.env"})
    assert "Allow once" in ui.get("/").text
    for path in routes[0]:
        assert "marmalade" not in ui.get(path, path=".env", file=".env").text, path
