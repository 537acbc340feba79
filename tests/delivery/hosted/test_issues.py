"""Issues, labels and marked comments, as people and outsiders leave them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.delivery.backend import NoSuchItem, fresh_main
from ratchet.delivery.hosted import markers
from ratchet.delivery.hosted.prepare import LABELS, prepare
from ratchet.errors import RatchetError
from tests.support.github import TOKEN
from tests.support.run import ratchet

PIECES = ["<!--", "-->", " ratchet-claim ", "\n", "\r", "}", '"', "\\", "é", "\udc80", "\0"]
TEXT = st.lists(st.sampled_from(PIECES)).map("".join)


@given(TEXT, TEXT)
def test_no_text_escapes_its_marker(text, reason):
    comment = markers.write("claim", text, {"reason": reason})
    assert markers.read(comment) == ("claim", {"reason": reason})
    assert comment.count("<") == comment.count(">") == 1


def test_the_markers_are_the_documented_ones(github):
    number = github.add()
    github.start(number)
    github.deliver("heartbeat", "--issue", number)
    github.deliver("requeue", "--issue", number, "--reason", "a<b", "--gate", "lint")
    _, heartbeat, attempt = (comment["body"] for comment in github.hub.comments[number])
    assert heartbeat.startswith("<!-- ratchet-heartbeat -->\n")
    assert attempt.startswith(
        "<!-- ratchet-requeue -->\n<!-- ratchet-attempt "
        '{"attempt":1,"owner":"ann","gate":"lint","reason":"a\\u003cb"} -->\n'
    )


def test_only_writers_and_the_workflows_leave_records(github):
    hub, number = github.hub, github.add()
    hub.page_size = 2
    for by in ("outsider", "maintainer", "other[bot]", "github-actions[bot]", "gone"):
        hub.comment(number, markers.write("claim", "Mine.", {"owner": by}), by)
    hub.comments[number][-1]["user"] = None
    for body in ("> <!-- ratchet-heartbeat -->", "<!-- ratchet-claim {broken} -->", "Thanks."):
        hub.comment(number, body)
    owners = [record.data["owner"] for record in github.backend.records(number)]
    assert owners == ["maintainer", "github-actions[bot]"]


def test_issues_that_people_made_are_read_for_what_they_are(github):
    hub = github.hub
    hub.page_size = 2
    hub.open_issue("No body", labels=["state:ready"], by="outsider")
    hub.open_issue("Two states", labels=["state:ready", "state:draft", "bug"])
    hub.open_issue("Browser", "A\r\nBlocked by #1\r\n", ["State:Blocked", "Priority:High"])
    github.submitted(github.add())
    assert [item[3:8] for item in github.backend.items()[:3]] == [
        ("", "medium", (), None, ()),
        ("", "medium", ("bug",), None, ()),
        ("A\nBlocked by #1\n", "high", (), "blocked", (1,)),
    ]
    assert [item.number for item in github.backend.items()] == [1, 2, 3, 4]
    with pytest.raises(NoSuchItem, match="is the pull request"):
        github.backend.item(github.pull_of(4))


def test_an_issue_that_was_dropped_or_reopened_was_not_done(github):
    hub, number = github.hub, github.add()
    hub.close(number)
    hub.reopen(number)
    hub.close(number, "not_planned")
    assert [state for _, state in github.backend.history(number)] == ["draft", "ready"]


def test_issues_that_people_closed_lose_their_state(github):
    hub, numbers = github.hub, [github.add(labels=["bug"]), github.add()]
    hub.close(numbers[0])
    github.backend.strip_closed()
    assert hub.label_names(numbers[0]) == ["priority:medium", "bug"]
    assert [github.state(number) for number in numbers] == ["closed", "ready"]


@pytest.mark.parametrize("after", [True, False])
def test_twin_issues_and_twin_heartbeats_are_each_made_once(github, after):
    for expected in (1, 2):
        github.hub.fail("POST .*/issues", 502, after=after)
        assert github.add() == len(github.hub.issues) == expected
        github.hub.fail("POST .*/comments", 502, after=after)
        github.backend.record(1, "heartbeat", "Alive.")
        assert len(github.hub.comments[1]) == expected


def test_a_retried_move_does_not_undo_the_next_one(github):
    backend, number = github.backend, github.add(state="draft")
    github.hub.fail(
        "PUT .*/labels",
        502,
        after=True,
        meanwhile=lambda: backend.claim(backend.item(number), "bob", 0),
    )
    assert backend.set_state(backend.item(number), "ready")
    assert github.state(number) == "in-progress"


def test_a_repo_that_the_token_cannot_see_is_named_as_the_cause(github, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/typo")
    for question in (lambda: github.backend.item(1), lambda: fresh_main(github.backend)):
        with pytest.raises(RatchetError, match="Check the repo's name"):
            question()


def test_a_reader_who_makes_an_issue_is_told_why_it_has_no_state(github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", github.hub.env_of("outsider")["GITHUB_TOKEN"])
    with pytest.raises(RatchetError, match="dropped its labels"):
        github.add()


def test_the_token_is_in_no_output_file_or_comment(github, scratch):
    number = github.add()
    github.hub.fail("GET .*", 401, message=f"Bad credentials: {TOKEN}")
    ran = ratchet("deliver", "start", "--issue", number, "--owner", "ann")
    assert (ran.code, "Renew the token" in ran.out, TOKEN in ran.out + ran.err) == (1, True, False)
    github.finish(number)
    assert not [p for p in scratch.rglob("*") if p.is_file() and TOKEN.encode() in p.read_bytes()]
    assert TOKEN not in str([(call.path, call.query, call.body) for call in github.hub.log])


def test_a_ci_job_needs_no_database(github, scratch):
    number = github.add()
    github.submitted(number)
    github.approve(number)
    github.pass_checks(number)
    env = github.hub.env_of("github-actions[bot]") | {"RATCHET_HOME": str(scratch / "runner")}
    runner = github.clone("runner-clone")
    for verb in ("sweep", "verdict", "merge", "unblock"):
        assert ratchet("deliver", verb, cwd=runner.repo.path, env=env).code == 0
    assert (github.state(number), list(scratch.glob("runner/*.db"))) == ("closed", [])


def test_preparing_creates_the_missing_labels_and_looks_for_the_secret(hub, repo, monkeypatch):
    hub.open_issue("A", labels=["State:Ready"])
    assert prepare(str(repo.path), dry_run=True)[:2] == [
        "token: found, from GITHUB_TOKEN",
        "labels: would create 9 labels in acme/demo",
    ]
    assert hub.calls("POST .*") == []
    hub.fail("POST .*", 502, after=True)
    assert "unknown" in prepare(str(repo.path), dry_run=False)[2]
    assert (set(hub.labels), len(hub.calls("POST .*"))) == (set(LABELS), 9)
    hub.permissions["agent"] = "admin"
    assert "FACTORY_PAT: missing" in prepare(str(repo.path), dry_run=False)[2]
    hub.secrets.add("FACTORY_PAT")
    assert prepare(str(repo.path), dry_run=False)[1:3] == [
        "labels: acme/demo has them all",
        "secret FACTORY_PAT: present",
    ]
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setattr("shutil.which", lambda _: None)
    assert prepare(str(repo.path), dry_run=False)[0].startswith("token: missing.")
