"""What every backend promises, asked of each directly."""

import pytest

from ratchet import clock
from ratchet.delivery.backend import NoSuchItem, fresh_main
from ratchet.delivery.model import CONFLICT, HIGH_RISK, ItemText, holder
from ratchet.errors import RatchetError
from tests.support.repo import Repo

CRITERIA = "## Acceptance criteria\n\n- [ ] it works"
RAN = {"gates": [{"name": "gates", "status": "passed"}]}


def claimed(desk, **options):
    """An item that `ann` holds, and the worktree of its branch."""
    backend = desk.backend
    item = backend.item(desk.add(**options))
    assert backend.claim(item, "ann", 0)
    path = desk.repo.path / ".worktrees" / str(item.number)
    desk.repo.git("worktree", "add", "-q", "-b", item.branch, str(path), fresh_main(backend))
    backend.bind(item, str(path))
    return backend.item(item.number), Repo(path)


def offer(desk, item, worktree, files=None, body=""):
    worktree.commit(files or {f"{item.number}.txt": "done\n"})
    backend, head = desk.backend, worktree.git("rev-parse", "HEAD")
    change = backend.submit(item, head, f"Closes #{item.number}{body}", RAN)
    backend.set_state(backend.item(item.number), "in-review")
    return change


def land(desk, title):
    item, worktree = claimed(desk, title=title)
    desk.tick(item.number)
    change = offer(desk, item, worktree)
    desk.approve(item.number)
    assert desk.backend.objection(change) is None
    return item, desk.backend.merge(change)


def test_an_item_keeps_its_words(desk):
    backend, first = desk.backend, desk.add()
    body = f"Café `$(x)` <b>\n\n{CRITERIA}\n\nBlocked by #{first}\n\n<!-- plan-id: 0001-a -->"
    made = backend.create(ItemText('It\'s "done"; ${{ x }}', body, "high", ("api", HIGH_RISK)))
    assert made == backend.item(made.number)
    assert (made.title, made.body, made.state) == ('It\'s "done"; ${{ x }}', body, "draft")
    assert (made.priority, made.labels) == ("high", ("api", HIGH_RISK))
    assert (made.blocked_by, made.slug, made.parked) == ((first,), "0001-a", False)
    with pytest.raises(NoSuchItem):
        backend.item(99)


def test_items_come_oldest_first_and_closed_ones_only_when_asked(desk):
    backend = desk.backend
    numbers = [desk.add(priority=priority) for priority in ("low", "high", "medium")]
    assert backend.set_state(backend.item(numbers[1]), "closed")
    assert [item.number for item in backend.items()] == numbers[::2]
    assert [item.state for item in backend.items(closed=True)] == ["ready", "closed", "ready"]


def test_a_rewrite_keeps_the_state_and_spares_a_started_item(desk):
    backend = desk.backend
    item = backend.item(desk.add(labels=["old"]))
    new = backend.rewrite(item, ItemText("New", CRITERIA, "low", ("new",)))
    assert (new.title, new.priority, new.labels, new.state) == ("New", "low", ("new",), "ready")
    assert backend.claim(new, "ann", 0)
    assert backend.rewrite(new, ItemText("Newer", CRITERIA, "low")).title == "New"


def test_a_move_from_a_state_that_was_left_does_nothing(desk):
    backend = desk.backend
    item = backend.item(desk.add())
    assert backend.set_state(item, "draft")
    assert not backend.set_state(item, "closed")
    assert desk.state(item.number) == "draft"


def test_only_an_item_that_was_blocked_while_held_is_parked(desk):
    backend = desk.backend
    item, _ = claimed(desk)
    waiting = backend.item(desk.add(after=[item.number]))
    assert (waiting.state, waiting.parked) == ("blocked", False)
    assert backend.set_state(item, "blocked", "Merged, but still open.")
    parked = backend.item(item.number)
    assert (parked.state, parked.parked, parked.labels) == ("blocked", True, ())
    assert backend.set_state(parked, "ready")
    assert not backend.item(item.number).parked


def test_records_keep_their_data_order_and_time(desk, monkeypatch):
    backend, number = desk.backend, desk.add()
    facts = {"attempt": 1, "owner": "é", "gate": None, "reason": "a --> <!-- ratchet-claim -->\nb"}
    monkeypatch.setenv("RATCHET_NOW", "2031-01-01T09:00:00Z")
    backend.record(number, "heartbeat", "<!-- ratchet-claim -->")
    backend.record(number, "attempt", "It ended.", **facts)
    at = clock.now()
    assert backend.records(number) == [("heartbeat", at, {}), ("attempt", at, facts)]


def test_history_has_each_state_that_was_entered(desk):
    backend = desk.backend
    item, _ = claimed(desk)
    for state in ("in-review", "changes-requested", "closed"):
        assert backend.set_state(backend.item(item.number), state)
    entered = [state for _, state in backend.history(item.number)]
    assert entered == ["draft", "ready", "in-progress", "in-review", "changes-requested", "closed"]


def test_one_claim_wins_after_each_attempt(desk):
    backend = desk.backend
    item = backend.item(desk.add())
    for attempts, owner in enumerate(("ann", "bob", "cy")):
        assert backend.locked([item]) == []
        assert backend.claim(item, owner, attempts)
        assert not backend.claim(item, "late", attempts)
        assert backend.records(item.number)[-1][::2] == ("claim", {"owner": owner})
        backend.record(
            item.number,
            "attempt",
            "It ended.",
            attempt=attempts + 1,
            owner=None,
            gate=None,
            reason="It ended.",
        )
        backend.drop_if_empty(item.branch)
        assert backend.set_state(item._replace(state="in-progress"), "ready")
        assert not backend.claim(item, "stale", attempts)


def test_a_claim_rechecks_the_state_and_leaves_no_lock(desk):
    backend = desk.backend
    item = backend.item(desk.add())
    backend.set_state(item, "draft")
    assert not backend.claim(item, "ann", 0)
    assert (backend.records(item.number), backend.branches()) == ([], ["main"])
    backend.set_state(backend.item(item.number), "ready")
    assert backend.claim(item, "ann", 0)


def test_resuming_is_a_claim_by_the_same_holder(desk):
    backend = desk.backend
    item, _ = claimed(desk)
    backend.resume(item, "ann")
    records = backend.records(item.number)
    assert ([record.kind for record in records], holder(records)) == (["claim", "claim"], "ann")
    assert not backend.is_abandoned(item)


def test_a_branch_with_commits_is_dated_fetched_and_kept(desk, monkeypatch):
    backend = desk.backend
    item, worktree = claimed(desk)
    assert (backend.fetch("nowhere"), backend.last_commit_at("nowhere")) == (None, None)
    assert backend.last_commit_at(item.branch) is None
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2031-01-01T09:00:00+02:00")
    change = offer(desk, item, worktree)
    backend.drop_if_empty(item.branch)
    assert backend.last_commit_at(item.branch) == clock.parse("2031-01-01T07:00:00Z")
    assert (backend.fetch(item.branch), backend.branches()) == (change.head, [item.branch, "main"])


def test_an_item_has_one_change_which_follows_its_submissions(desk):
    backend = desk.backend
    item, worktree = claimed(desk, labels=[HIGH_RISK])
    assert (backend.latest_change(item.number), backend.open_changes()) == (None, [])
    first = offer(desk, item, worktree)
    second = offer(desk, item, worktree, {"more.txt": "more\n"}, "\n\nMore.")
    assert backend.open_changes() == [backend.latest_change(item.number)] == [second]
    assert (second.number, second.item, second.title) == (first.number, item.number, item.title)
    assert (second.status, second.foreign, second.labels) == ("open", False, (HIGH_RISK,))
    assert (second.head != first.head, second.body.endswith("More.")) == (True, True)


def test_reviews_say_who_is_trusted_and_checks_are_of_the_head(desk):
    backend = desk.backend
    item, worktree = claimed(desk)
    change = offer(desk, item, worktree)
    for by in ("outsider", "bot", "maintainer"):
        desk.approve(item.number, by)
    reviews = backend.reviews(change)
    assert {(review.verdict, review.commit) for review in reviews} == {("approve", change.head)}
    assert [review.trusted for review in reviews] == [False, True, True]
    assert [review.human for review in reviews[1:]] == [False, True]
    desk.reject(item.number, "No.")
    assert backend.reviews(change)[-1][2:5] == ("reject", change.head, "No.")
    desk.pass_checks(item.number)
    assert [check[:2] for check in backend.checks(change)] == [("gates", True)]
    assert backend.checks(change._replace(head=fresh_main(backend))) == []


def test_a_conflict_is_seen_labelled_and_not_merged(desk):
    backend = desk.backend
    item, worktree = claimed(desk)
    desk.tick(item.number)
    change = offer(desk, item, worktree, {"README.md": "mine\n"})
    desk.approve(item.number)
    assert backend.is_conflicted(change) is False
    desk.push({"README.md": "theirs\n"})
    assert backend.is_conflicted(change) is True
    for conflicted in (True, True, False, False):
        backend.mark_conflict(change, conflicted)
        assert (CONFLICT in backend.latest_change(item.number).labels) == conflicted
    with pytest.raises(RatchetError):
        backend.merge(change)
    assert (desk.on_main("README.md"), desk.state(item.number)) == ("theirs", "in-review")


def test_a_merge_is_of_just_the_commit_that_was_named(desk):
    item, worktree = claimed(desk)
    desk.tick(item.number)
    judged = offer(desk, item, worktree)
    offer(desk, item, worktree, {"late.txt": "late\n"})
    desk.approve(item.number)
    with pytest.raises(RatchetError):
        desk.backend.merge(judged)
    assert desk.on_main(f"{item.number}.txt") == ""


def test_merges_close_their_items_and_are_listed_from_the_last_release(desk):
    backend = desk.backend
    item, commit = land(desk, "First")
    assert (fresh_main(backend), desk.on_main(f"{item.number}.txt")) == (commit, "done")
    assert (desk.state(item.number), backend.open_changes()) == ("closed", [])
    assert backend.latest_change(item.number).status == "merged"
    assert backend.tags() == []
    backend.publish("v1.0.0", "- First")
    assert (backend.tags(), backend.merged_since("v1.0.0")) == (["v1.0.0"], [])
    land(desk, "Second")
    assert [change.title for change in backend.merged_since("v1.0.0")] == ["Second"]
    assert [change.title for change in backend.merged_since(None)] == ["First", "Second"]
