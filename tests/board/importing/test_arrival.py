"""What holds for every format: links, second imports, the owner's rights and closed tasks."""

import json
import random
from graphlib import TopologicalSorter

import pytest

from ratchet import pending
from tests.support.board import refused, task
from tests.support.importing import bead, board, column, counts, imported, lines
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")


def taskmaster(*titles):
    return json.dumps({"tasks": [{"id": n, "title": each} for n, each in enumerate(titles, 1)]})


def test_links_that_the_board_cannot_hold_are_warned_of():
    export = lines(
        bead("a", "a", "gone", "b"),
        bead("b", "a", ("parent-child", "a")),
        bead("c", "d", ("parent-child", "b")),
        bead("d", status="cancelled"),
    )
    assert imported(stdin=export)["warnings"] == [
        "a links to itself, so that link was left out.",
        "a links to gone, which is missing.",
        "c does not wait for d, which was cancelled.",
        "c is under T-0001, because tasks nest only one level.",
        "b does not wait for a: that makes a cycle.",
    ]
    assert column("after") == {"a": ["T-0002"], "b": [], "c": [], "d": []}
    assert column("parent") == {"a": None, "b": "T-0001", "c": "T-0001", "d": None}


def test_any_links_give_a_board_with_no_cycle_and_one_level():
    rng = random.Random(1)
    export = []
    for group in range(30):
        ids = [f"g{group}-x{n}" for n in range(6)]
        for each in ids:
            export.append(bead(each, *rng.sample(ids, 2), ("parent-child", rng.choice(ids))))
    imported(stdin=lines(*rng.sample(export, 90)))
    imported(stdin=lines(*export))
    tasks = {each["id"]: each for each in board().values()}
    order = TopologicalSorter({key: each["after"] for key, each in tasks.items()})
    assert len(list(order.static_order())) == len(export)
    assert not any(tasks[each["parent"]]["parent"] for each in tasks.values() if each["parent"])


def test_a_second_import_adds_what_is_new_and_links_it_to_the_old(repo):
    repo.write(".beads/issues.jsonl", lines(bead("a-x"), bead("a-y")))
    assert counts(".") == (2, 0)
    assert imported(".beads") == {"format": "beads", "created": 0, "skipped": 2, "warnings": []}
    assert counts(stdin=lines(bead("a-z", "a-x", ("parent-child", "a-y")))) == (1, 0)
    assert (board()["a-z"]["after"], board()["a-z"]["parent"]) == (["T-0001"], "T-0002")
    [warning] = imported(stdin=lines(bead("a-x", title="Renamed", status="closed")))["warnings"]
    assert warning.endswith("were left as they are (1): T-0001.")
    assert column("status")["a-x"] == "ready"


def test_projects_with_the_same_ids_are_told_apart(repo, scratch):
    repo.write("one/tasks.json", taskmaster("Set up", "Parse", "Print"))
    repo.write("two/tasks.json", taskmaster("Set up", "Log in", "Log out"))
    assert [counts(name) for name in ("one", "two", "one", "two")] == [(3, 0)] * 2 + [(0, 3)] * 2
    (scratch / "copy.json").write_text(taskmaster("Set up", "Parse", "Print it", "Ship"))
    assert counts(scratch / "copy.json") == (1, 3)
    repo.write("one/tasks.json", taskmaster("A", "whole", "new plan"))
    assert [counts("one"), counts("one")] == [(3, 0), (0, 3)]


def test_a_markdown_file_is_known_by_its_place_in_any_clone(repo, scratch):
    plan = "## 1. Set up\n- [ ] a\n## 2. Tests\n- [ ] b\n"
    repo.commit({"specs/one/tasks.md": plan, "specs/two/tasks.md": plan})
    assert counts(".") == (4, 0)
    repo.git("clone", ".", str(scratch / "clone"))
    edited = scratch / "clone/specs/one/tasks.md"
    edited.write_text("## 1. Design\n- [ ] c\n## 2. Set up ✅\n- [x] d\n## 3. Tests\n- [ ] e\n")
    assert counts(edited) == (1, 2)
    repo.git("mv", "specs/two", "specs/moved")
    assert counts("specs/moved/tasks.md") == (0, 2)


def test_repeated_and_renamed_headings_keep_their_tasks(repo):
    repo.write("TODO.md", "## Tests\n- [ ] a\n## Docs\n- [ ] b\n")
    imported("TODO.md")
    repo.write("TODO.md", "## Tests\n- [ ] new\n## Tests\n- [ ] a\n## Manual\n- [ ] b\n")
    assert counts("TODO.md") == (1, 2)
    assert task(3)["checklist"][0]["text"] == "new"


def test_a_dry_run_says_the_same_and_stores_nothing():
    export = lines(bead("a", "gone"))
    dry = imported("-", "--dry-run", stdin=export)
    assert ok("task", "import", "-", "--dry-run", stdin=export).out.startswith("Would import 1 ")
    assert board() == {}
    assert imported(stdin=export) == dry


@pytest.mark.parametrize(
    "finished",
    [
        lines({"title": "a", "checklist": [{"text": "x", "done": True}]}),
        lines(bead("a"), bead("b", status="closed")),
        lines(bead("a", acceptance_criteria="- [x] ticked")),
        '{"tasks": [{"id": 1, "title": "a", "subtasks": [{"title": "b", "status": "done"}]}]}',
        "# a\n- [x] b\n- [ ] c\n",
        '[{"number": 1, "title": "a", "state": "CLOSED"}]',
        '[{"id": "T-0001", "title": "a", "status": "done", "checklist": []}]',
    ],
)
def test_an_agent_cannot_import_finished_work(repo, finished):
    pending.leave(pending.PendingCall(repo=str(repo.path), session="s"), [("task import", "")])
    assert "Only the owner" in refused("task", "import", "-", stdin=finished)
    assert board() == {}


def test_an_agent_may_import_open_work_and_try_the_rest():
    agent = {"RATCHET_LAUNCHED_BY": "platform"}
    export = lines(bead("a", status="closed"))
    assert "Only the owner" in imported("-", "--dry-run", stdin=export, env=agent)["warnings"][0]
    imported(stdin=export)
    assert counts(stdin=export + lines(bead("b")), env=agent) == (1, 1)


def test_a_task_closed_elsewhere_frees_others_but_never_counts_as_landed():
    imported(stdin=lines(bead("a", status="closed"), bead("b", "a")))
    assert (task(1)["closed_elsewhere"], task(1)["landed"]) == (True, None)
    assert "closed elsewhere" in ok("task", "show", 1).out
    assert [each["id"] for each in ok("task", "list", "--ready", "--json").json] == ["T-0002"]
    assert ok("task", "list", "--status", "unmerged", "--json").json == []
    assert ok("status", "--json").json["inbox"]["count"] == 0
    assert ok("deliver", "metrics", "--json").json["completed"] == 0
    assert "closed elsewhere" in refused("task", "land", 1)
    ok("task", "status", 1, "backlog")
    assert "closed_elsewhere" not in task(1)


def test_imported_tasks_survive_a_rebuild_and_an_export(scratch):
    export = lines(bead("a", "b", comments=[{"text": "hi"}]), bead("b", status="closed"))
    imported(stdin=export)
    before = board()
    ok("db", "verify")
    ok("db", "rebuild")
    assert (board(), counts(stdin=export)) == (before, (0, 2))
    elsewhere = {"RATCHET_HOME": str(scratch / "elsewhere")}
    ok("db", "import", "-", stdin=ok("db", "export").out, env=elsewhere)
    assert counts(stdin=export, env=elsewhere) == (0, 2)


def test_init_mentions_the_tasks_that_it_finds_and_a_mixed_folder_needs_a_choice(repo):
    repo.write(".beads/issues.jsonl", lines(bead("a")))
    repo.write("TODO.md", "- [ ] b\n")
    repo.write("tasks.md", "No boxes here.\n")
    said = ok("init", "--force").err
    assert "`ratchet task import .beads/issues.jsonl`" in said
    assert "`ratchet task import TODO.md`" in said
    assert "beads, markdown. Choose one with --from" in refused("task", "import", ".")
    assert counts(".", "--from", "markdown") == (1, 0)
