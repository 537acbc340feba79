import pytest

from tests.support.board import claimed, new, refused, sql, task
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")
ITEMS = ("-c", "one", "-c", "two", "-c", "three")


def edit(*args, **options):
    return ok("task", "edit", *args, "--json", **options).json


def items(found):
    return [(item["n"], item["text"], item["done"], item["proof"]) for item in found["checklist"]]


def edited(task_id=1):
    return [event["data"] for event in task(task_id)["events"] if event["kind"] == "task.edited"]


def test_many_changes_are_one_readable_event():
    new("Old", "--tag", "a", "--tag", "b")
    new("Other")
    flags = ["--title", "New", "--body", "-", "-p", 1, "--tag", "c", "--remove-tag", "a"]
    found = edit(1, *flags, "--after", "t-2", "-c", "one", "--proof", "1=true", stdin="Text\n")
    fields = [found[name] for name in ("title", "body", "priority", "tags", "after")]
    assert fields == ["New", "Text", 1, ["b", "c"], ["T-0002"]]
    assert items(found) == [(1, "one", False, "true")]
    assert [data["text"] for data in edited()] == [
        'title "Old" → "New"; body rewritten; priority p3 → p1; tags +c -a; after +T-0002; '
        'added item 1 "one" with proof "true"'
    ]
    found = edit(1, "--body", "", "--remove-after", 2, "--remove-proof", 1)
    assert (found["body"], found["after"], items(found)) == ("", [], [(1, "one", False, None)])


def test_an_edit_that_changes_nothing_records_nothing():
    claimed("a", *ITEMS, "--tag", "x", title="Same")
    same = ["--title", "Same", "-p", 3, "--tag", "x", "--reword", "1=one", "--remove-proof", 2]
    assert ok("task", "edit", 1, *same).out == "T-0001 unchanged\n"
    assert edited() == []


def test_numbers_are_those_before_the_edit_and_only_changed_items_are_unchecked():
    claimed("a", *ITEMS, "-c", "four")
    ok("task", "check", 1, 1, 2, 3, 4)
    flags = ["--remove-item", 1, "--reword", "2=a=b", "--proof", "3=true", "-c", "five"]
    assert items(edit(1, *flags, "--proof", "5=false", "--why", "New plan")) == [
        (1, "a=b", False, None),
        (2, "three", False, "true"),
        (3, "four", True, None),
        (4, "five", False, "false"),
    ]
    shown = ok("task", "show", 1).out
    for said in ('removed item 1 "one"', '"two" → "a=b"; unchecked item 2', "Why: New plan"):
        assert said in shown


@pytest.mark.parametrize(
    "change",
    [("--remove-item", 1), ("--reword", "1=x"), ("--proof", "1=test 1"), ("--remove-proof", 1)],
)
def test_an_item_cannot_be_quietly_dropped_or_softened(change):
    new("Task", *ITEMS)
    edit(1, "--proof", "1=false")
    ok("task", "claim", 1)
    ok("task", "status", 1, "backlog")  # Letting go does not make it a fresh task.
    assert "--why" in refused("task", "edit", 1, *change)
    assert "blank" in refused("task", "edit", 1, *change, "--why", " ")
    edit(1, "-c", "more", "--proof", "4=true")
    edit(1, *change, "--why", "Agreed")
    assert edited()[-1]["why"] == "Agreed"


def test_a_done_task_keeps_its_checklist():
    claimed("a", "-c", "one")
    ok("task", "check", 1, 1)
    ok("task", "status", 1, "done", "--unreviewed")
    for change in (("-c", "two"), ("--remove-item", 1)):
        assert "is done" in refused("task", "edit", 1, *change, "--why", "Because")
    assert edit(1, "--tag", "shipped")["status"] == "done"
    ok("task", "archive", 1)
    assert "archived" in refused("task", "edit", 1, "-p", 1)


def test_a_cycle_is_refused_and_printed():
    new()
    new("Second", "--after", 1)
    new("Third", "--after", 2)
    assert "T-0001 → T-0003 → T-0002 → T-0001," in refused("task", "edit", 1, "--after", 3)
    assert ": T-0002 → T-0002," in refused("task", "edit", 2, "--after", 2)
    assert edit(3, "--after", 1)["after"] == ["T-0001", "T-0002"]


def test_the_checkout_can_be_moved_to_another_worktree(repo, scratch):
    new()
    for name in ("first", "second"):
        path = repo.worktree(name).path
        edit(1, "--worktree", path)
        assert sql("SELECT worktree FROM tasks") == [(str(path),)]
    refused("task", "edit", 1, "--worktree", scratch)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--title", " "], 1),
        (["-p", 0], 2),
        (["--remove-tag", "absent"], 1),
        (["--tag", "x", "--remove-tag", "x"], 2),
        (["--after", 9], 1),
        (["--remove-item", 0], 1),
        (["--remove-item", 4], 1),
        (["--reword", "text"], 2),
        (["--reword", "1="], 1),
        (["--reword", "1=a", "--reword", "1=b"], 2),
        (["--reword", "1=a", "--remove-item", 1], 2),
        (["--proof", "1=true", "--remove-proof", 1], 2),
        (["--proof", "1=git reset --hard"], 1),
        (["--title", "-", "-c", "-"], 2),
    ],
)
@pytest.mark.slow
def test_one_bad_part_refuses_the_whole_edit(flags, code):
    new("Task", *ITEMS)
    before = task()
    refused("task", "edit", 1, "--body", "fine", *flags, code=code)
    assert task() == before


def test_an_edit_must_ask_for_something():
    new()
    assert "Say what to change" in refused("task", "edit", 1, "--why", "x", code=2)
