"""Pull requests, as only GitHub has them."""

import pytest

from ratchet.delivery.backend import MergeRefused
from ratchet.errors import RatchetError


@pytest.fixture
def change(github):
    github.submitted(github.add())
    return github.backend.latest_change(1)


def test_forks_and_other_bases_are_foreign_and_never_an_items_change(github, change):
    hub, backend = github.hub, github.backend
    hub.close(change.number)
    github.repo.git("push", "-q", "origin", "main:refs/heads/stable")
    hub.open_pull(change.branch, "Fork", fork="outsider", by="outsider")
    hub.open_pull(change.branch, "Backport", base="stable")
    hub.pulls[hub.open_pull(change.branch, "Deleted fork", fork="gone")]["head"]["repo"] = None
    assert [(each.item, each.foreign) for each in backend.open_changes()] == [(1, True)] * 3
    latest = backend.latest_change(1)
    assert (latest.number, latest.status, bool(latest.closed_at)) == (change.number, "closed", True)
    github.repo.git("push", "-q", "origin", f"{change.head}:refs/heads/by-hand")
    own = hub.open_pull("by-hand", "By hand", "Some words.\r\nCloses #1\r\n", draft=True)
    assert (backend.latest_change(1).number, backend.latest_change(1).draft) == (own, True)


def test_reviews_include_comments_on_lines_and_distrust_the_author(github, change):
    hub = github.hub
    hub.page_size = 2
    hub.review(change.number, "APPROVED", by="agent")
    hub.review(change.number, "PENDING", "Not sent yet.")
    hub.review(change.number, "DISMISSED", "Was a no.")
    hub.review(change.number, "COMMENTED", "Hm.", by="outsider")
    hub.comment_on_line(change.number, "Why?", "item-1.txt", 3)
    assert [(r.verdict, r.text, r.trusted) for r in github.backend.reviews(change)] == [
        ("approve", "", False),
        ("dismissed", "Was a no.", True),
        ("comment", "Hm.", False),
        ("comment", "item-1.txt:3: Why?", True),
    ]


def test_skipped_and_superseded_runs_are_no_checks(github, change):
    github.hub.page_size = 2
    runs = ["a skipped", "b cancelled", "b success", "c failure", "c success", "d cancelled", "e "]
    for name, conclusion in (run.split(" ") for run in runs):
        github.hub.check(change.number, conclusion or None, name)
    checks = [check[:2] for check in github.backend.checks(change)]
    assert checks == [("b", True), ("c", False), ("c", True), ("d", False), ("e", None)]


def test_githubs_own_rules_are_objections(github, change):
    backend = github.backend
    for state, objection in (("blocked", "branch rule"), ("unstable", "commit status")):
        github.hub.merge_states[change.number] = state
        assert objection in backend.objection(change)


def test_only_a_refusal_of_the_commit_itself_is_for_good(github, change):
    for status, message, is_final in (
        (405, "Pull Request is not mergeable", False),
        (409, "Head branch was modified", True),
        (405, "Base branch was modified. Review and try the merge again.", False),
        (403, "Resource not accessible", False),
    ):
        github.hub.fail("PUT .*/merge", status, headers={}, message=message)
        with pytest.raises(RatchetError, match=message[:20]) as raised:
            github.backend.merge(change)
        assert isinstance(raised.value, MergeRefused) == is_final


def test_a_repo_that_allows_no_merge_commits_gets_a_squash(github, change):
    github.hub.settings["allow_merge_commit"] = False
    github.hub.issue(change.number)["body"] = "The closing line was edited away."
    commit = github.backend.merge(change)
    assert github.hub.bare.git("rev-list", "--merges", commit) == ""
    assert (github.on_main("item-1.txt"), github.state(1)) == ("done", "closed")


def test_a_push_that_would_lose_a_commit_is_refused(github, change):
    github.repo.commit({"other.txt": "other\n"})
    backend = github.backend
    with pytest.raises(RatchetError, match="Merge what origin has"):
        backend.submit(backend.item(1), github.repo.git("rev-parse", "HEAD"), "Closes #1", {})
    assert backend.fetch(change.branch) == change.head


@pytest.mark.parametrize("after", [True, False])
def test_an_item_ships_once_though_every_write_fails_once(github, after):
    hub = github.hub
    posts = ("issues", "refs", "comments", "assignees", "pulls", "labels", "releases")
    for call in (*(f"POST .*/{name}" for name in posts), "PUT .*/labels", "PUT .*/merge"):
        hub.fail(call, 502, after=after)
    github.submitted(github.add(labels=["risk:high"]))
    change = github.backend.latest_change(1)
    assert github.backend.merge(change) == github.backend.merge(change) == hub.bare.tip("main")
    assert github.backend.publish("v1.0.0", "Notes.").endswith("/releases/tag/v1.0.0")
    assert [call.status for call in hub.log].count(502) == 9
    assert [len(each) for each in (hub.issues, hub.comments[1], hub.releases)] == [2, 1, 1]
    assert hub.label_names(1) == ["priority:medium", "risk:high"]
