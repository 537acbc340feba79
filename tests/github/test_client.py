"""The client, against the stand-in."""

import pytest

from ratchet import clock
from ratchet.errors import RatchetError
from ratchet.github import client as client_module
from ratchet.github import origin
from ratchet.github.client import Refused, connect
from tests.support.github import TOKEN, FakeGitHub


@pytest.fixture
def client(hub, scratch):
    return connect(str(scratch))


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the client asked for. None is made."""
    asked = []
    monkeypatch.setattr(client_module, "sleep", asked.append)
    return asked


def titles(client):
    return [issue["title"] for issue in client.each("/issues", direction="asc")]


def statuses(hub):
    return [exchange.status for exchange in hub.log]


def test_a_request_has_the_headers_and_quotes_its_path(client, hub):
    hub.open_issue("A", labels=["50% done? #1"])
    assert client.get("/labels/50% done? #1")["name"] == "50% done? #1"
    sent = hub.log[0].headers
    assert sent["authorization"] == f"Bearer {TOKEN}"
    assert sent["accept"] == "application/vnd.github+json"
    assert sent["x-github-api-version"] == "2022-11-28"


def test_a_list_follows_its_links_and_a_poll_costs_only_304s(client, hub, scratch):
    hub.page_size = 2
    for title in "abcde":
        hub.open_issue(title)
    assert titles(client) == titles(connect(str(scratch))) == list("abcde")
    assert {exchange.query["per_page"] for exchange in hub.log} == {"100"}
    hub.issue(3)["title"] = "C"
    assert titles(client) == list("abCde")
    assert statuses(hub) == [200] * 3 + [304] * 3 + [304, 200, 304]


def test_a_page_that_is_added_after_a_full_one_is_seen(client, hub):
    for number in range(100):
        hub.open_issue(str(number))
    assert len(titles(client)) == 100
    hub.open_issue("one more")
    assert titles(client)[99:] == ["99", "one more"]


def test_the_token_follows_no_link_or_redirect_to_another_server(client, hub, scratch):
    with FakeGitHub(scratch / "other.git") as other:
        there = f"{other.url}/repos/acme/demo/issues"
        hub.fail("GET .*", 200, headers={"Link": f'<{there}>; rel="next"'})
        with pytest.raises(RatchetError, match="another host"):
            titles(client)
        hub.fail("GET .*", 301, headers={"Location": there})
        with pytest.raises(Refused):
            titles(client)
        assert ["authorization" in exchange.headers for exchange in other.log] == [False]


@pytest.mark.parametrize(
    ("status", "headers", "expected"),
    [
        (429, {"Retry-After": "7"}, [7, 7]),
        (403, {"Retry-After": "30"}, [30, 30]),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1000040"}, [41, 41]),
        (403, {}, [60, 60]),
        (503, {"Retry-After": "3"}, [3, 3]),
        (502, {}, [1, 2]),
        (None, {}, [1, 2]),
    ],
)
def test_it_waits_as_it_is_told(client, hub, waits, monkeypatch, status, headers, expected):
    monkeypatch.setenv("RATCHET_NOW", clock.stamp(1_000_000))
    hub.fail("GET .*", status, times=2, headers=headers)
    assert (client.get("")["name"], waits) == ("demo", expected)


def test_it_gives_up_on_a_long_outage_a_long_limit_and_any_refusal(client, hub, waits):
    hub.fail("GET .*", 500, times=5, headers={})
    with pytest.raises(RatchetError, match=r"500 to GET /repos/acme/demo: .* Try again later\.$"):
        client.get("")
    hub.fail("GET .*", 403, headers={"Retry-After": "1800"})
    with pytest.raises(RatchetError, match="Try again in 30 minutes"):
        client.find("")
    hub.fail("GET .*", 403, headers={}, message="Resource not accessible")
    with pytest.raises(Refused, match="permissions of the token from GITHUB_TOKEN"):
        client.find("")
    assert (waits, len(hub.log)) == ([1, 2, 4, 8], 7)


@pytest.mark.parametrize(
    ("status", "after", "times", "sent"),
    [(502, True, 1, 1), (None, True, 1, 1), (502, False, 2, 3), (429, False, 1, 2)],
)
def test_a_retried_write_happens_once(client, hub, waits, status, after, times, sent):
    hub.fail("POST .*", status, after=after, times=times)
    made = client.write_once(
        "POST", "/issues", {"title": "A"}, look=lambda: client.find("/issues/1")
    )
    assert (made["number"], len(hub.issues), len(hub.calls("POST .*"))) == (1, 1, sent)


def test_a_write_that_lands_late_is_found_when_its_repeat_is_refused(client, hub):
    hub.fail("POST .*", 502, after=True)
    hub.fail("GET .*", 404)
    made = client.write_once(
        "POST", "/labels", {"name": "a"}, look=lambda: client.find("/labels/a")
    )
    assert (made["name"], statuses(hub)) == ("a", [502, 404, 422, 200])


def test_failures_are_one_line_without_the_token(client, hub, repo):
    hub.fail("GET .*", 401, message=f"Bad\n\x1b[31m{TOKEN}")
    repo.git("remote", "add", "origin", str(repo.path / TOKEN))
    with pytest.raises(RatchetError) as refused:
        client.get("")
    with pytest.raises(RatchetError) as unpushed:
        origin.push(client.credentials, str(repo.path), "HEAD", "main")
    with pytest.raises(RatchetError) as unfetched:
        origin.fetch(client.credentials, str(repo.path), "main", "1" * 40)
    for message in (str(each.value) for each in (refused, unpushed, unfetched)):
        assert (TOKEN in message, "***" in message, message.isprintable()) == (False, True, True)
    hidden = client.credentials.hide("to https://x:another@host.invalid/a")
    assert hidden == "to https://***@host.invalid/a"


def test_a_server_that_is_gone_is_one_line(client, hub):
    hub.__exit__()
    with pytest.raises(RatchetError, match=r"^Cannot reach http://127.* and try again\.$"):
        client.get("")
