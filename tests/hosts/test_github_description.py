"""The client's requests and the stand-in's replies, held to GitHub's OpenAPI description."""

import pytest

from ratchet.delivery.backend import MergeDelayed
from ratchet.delivery.hosted.prepare import prepare
from ratchet.delivery.model import ItemText
from ratchet.github.client import connect
from tests.support.github import GitHubDesk, rules
from tests.support.github.description import complaints
from tests.support.github.routes import ROUTES

pytestmark = pytest.mark.hosts


def use_everything(desk):
    hub, backend = desk.hub, desk.backend
    hub.page_size, hub.permissions["agent"] = 2, "admin"
    hub.secrets.add("FACTORY_PAT")
    for status in (403, 429, 500, 502, 503):
        hub.fail("GET .*", status)
        backend.tags()
    hub.fail("POST .*/releases", 502, after=True)
    for tag in ("v0.9.0", "v1.0.0"):
        prepare(str(desk.repo.path), dry_run=False)
        backend.publish(tag, "Notes.")
    number, dropped = desk.add(labels=["risk:high"]), desk.add()
    item = backend.rewrite(backend.item(dropped), ItemText("New", "Words.", "low"))
    hub.bare.move(f"refs/heads/{item.branch}", "main")
    assert not backend.claim(item, "ann", 0)
    assert backend.locked([item]) == [item]
    backend.set_state(item, "closed")
    backend.strip_closed()
    desk.start(number)
    desk.deliver("requeue", "--issue", number, "--reason", "Too big.")
    desk.submitted(number)
    desk.push({".github/workflows/pr-gates.yml": "on:\n  workflow_dispatch:\n"})
    backend.update_branch(backend.latest_change(number))
    change = backend.latest_change(number)
    backend.start_checks(change)
    backend.submit(backend.item(number), change.head, f"Closes #{number}", {})
    desk.approve(number)
    hub.comment_on_line(change.number, "Why?", "a.txt", 1)
    for conclusion in ("success", "failure", None):
        hub.check(change.number, conclusion)
    for conflicted in (True, False, False):
        backend.mark_conflict(change, conflicted)
    assert (len(backend.reviews(change)), len(backend.checks(change))) == (2, 3)
    hub.set_status(change.number, "failure")
    hub.fail_job(change.number, "It broke.", "job")
    assert "It broke.\n" in map(backend.log_of, backend.red_checks(change))
    hub.checks.clear()
    hub.statuses.clear()
    assert backend.last_commit_at(change.branch)
    assert backend.objection(change) is None
    hub.rules += [rules.MERGE_QUEUE, rules.REQUIRED_CHECKS, rules.only_methods("merge")]
    with pytest.raises(MergeDelayed):
        backend.merge(change)
    hub.rules.remove(rules.MERGE_QUEUE)
    backend.merge(change)
    assert backend.history(number)[-1][1] == "closed"
    assert (len(backend.items(closed=True)), len(backend.branches())) == (2, 3)
    assert (len(backend.tags()), len(backend.merged_since("v1.0.0"))) == (2, 1)


def test_every_call_and_reply_is_as_github_describes_it(repo, hub):
    use_everything(GitHubDesk.publish(repo, hub))
    assert sorted({each for exchange in hub.log for each in complaints(exchange)}) == []
    unused = [
        function.__name__
        for method, path, status, function in ROUTES
        if status not in {call.status for call in hub.calls(f"{method} {path.pattern}")}
    ]
    assert unused == []
    assert {304, 403, 404, 422, 429, 500, 502, 503} <= {call.status for call in hub.log}
    assert any("page" in call.query for call in hub.log)


def test_the_check_can_fail(hub, scratch):
    connect(str(scratch)).write("POST", "/issues", {"title": "A"})
    (good,) = hub.log
    lacking = {key: value for key, value in good.reply.items() if key != "number"}
    assert complaints(good) == []
    for change, complaint in (
        ({"path": "/repos/acme/demo/tickets"}, "no such call"),
        ({"query": {"perpage": "5"}}, "no parameter perpage"),
        ({"method": "GET", "query": {"state": "any"}}, "'any' is not one of"),
        ({"body": {"body": "B"}}, "'title' is a required property"),
        ({"body": {"title": "A", "label": []}}, "no key label"),
        ({"status": 200}, "never answers 200"),
        ({"reply": lacking}, "'number' is a required property"),
        ({"reply": good.reply | {"locked": None}}, "is not of type 'boolean'"),
        ({"status": 422, "reply": {}}, "'message' is a required property"),
    ):
        assert complaint in " ".join(complaints(good._replace(**change)))
