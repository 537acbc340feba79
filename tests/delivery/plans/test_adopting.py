"""`plan adopt`: from tasks on the board to items that a herd may take."""

import pytest

from ratchet.delivery.plans.trust import objections
from tests.support.delivery import LocalDesk
from tests.support.plans import sync
from tests.support.run import ok


@pytest.fixture
def desk(repo):
    return LocalDesk(repo)


def new(title, *flags):
    ok("task", "new", title, *flags)


def shown(number):
    return ok("task", "show", str(number), "--json").json


def adopt(*ids):
    return ok("plan", "adopt", *ids, "--json").json


def test_adopted_tasks_keep_what_they_had_and_are_trusted_once_on_main(desk):
    title = 'Don\'t split "a, b": see #12'
    new(title, "-c", "tests green", "--proof", "1=true", "--tag", "bug")
    new("解析", "--after", "1")
    body = "- [ ] on the list\n\n## Acceptance criteria\n\n- [ ] in the body"
    new("Both", "--body", body, "-c", "on the list")
    assert len(adopt()["written"]) == 3
    assert adopt() == {"written": {}, "skipped": {}}
    desk.repo.commit()

    synced = ok("plan", "sync", "--json").json
    assert synced["warnings"] == []
    items = desk.backend.items()
    assert [item.state for item in items] == ["ready", "blocked", "ready"]
    assert objections(desk.backend, items) == {}
    assert (items[0].title, items[0].labels) == (title, ("bug",))
    assert shown(1)["checklist"][0]["proof"] == "true"
    assert [line["text"] for line in shown(2)["checklist"]] == ["解析"]
    assert [line["text"] for line in shown(3)["checklist"]] == ["in the body", "on the list"]
    assert set(sync(desk).values()) == {"unchanged"}


def test_a_task_is_skipped_if_a_plan_would_lose_its_order(desk):
    new("Started", "--claim")
    new("Second", "--after", "1")
    new("Third", "--after", "2")
    new("Parent")
    new("Child", "--parent", "4")
    result = adopt()
    assert list(result["written"]) == ["T-0005"]
    assert "after T-0001" in result["skipped"]["T-0002"]
    assert "after T-0002" in result["skipped"]["T-0003"]
    assert "subtasks" in result["skipped"]["T-0004"]
    assert list(adopt("1", "5")["skipped"]) == ["T-0001", "T-0005"]


def test_work_that_has_begun_is_not_started_again_on_another_branch(desk):
    new("Begun", "--worktree")
    ok("task", "status", "1", "ready")
    assert "worktree" in adopt()["skipped"]["T-0001"]


def test_a_plan_from_another_board_overwrites_no_task(desk):
    new("Theirs")
    adopt()
    ok("task", "edit", "1", "--title", "Mine")
    [warning] = ok("plan", "sync", "--json").json["warnings"]
    assert "no T-0001 with this title" in warning
    assert [item.title for item in desk.backend.items()] == ["Mine", "Theirs"]


def test_a_task_that_was_started_before_the_sync_is_not_queued_again(desk):
    new("Port it")
    adopt()
    ok("task", "claim", "1")
    assert sync(desk) == {"0001-port-it": "skipped"}
    assert len(desk.backend.items()) == 1


def test_an_idle_herd_says_how_to_give_it_the_backlog(desk):
    desk.repo.write(".ratchet/herd.json", '{"adapters": {"a": {"launch": ["echo", "{prompt}"]}}}')
    assert "The queue is empty" in ok("herd", "run", "--dry-run").out
    new("Port it")
    assert "none for T-0001. Run `ratchet plan adopt`" in ok("herd", "run", "--dry-run").out
