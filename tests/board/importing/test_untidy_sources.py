"""Files that people and agents have edited by hand, and what a user is told about an import."""

import json

import pytest

from tests.support.board import new, refused
from tests.support.importing import bead, board, column, counts, imported, items, lines, notes
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")


def backlog_task(repo, task_id, header, text=""):
    repo.write(f"backlog/tasks/{task_id} - t.md", f"---\nid: {task_id}\n{header}\n---\n{text}")


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Fix #3 again", "Fix #3 again"),
        ("#3 is back", "#3 is back"),
        ("[Bug]", "[Bug]"),
        ("!important thing", "!important thing"),
        ("&more of it", "&more of it"),
        ("'Fix #3' # why", "Fix #3"),
        (">-\n  Fix #3\n  again", "Fix #3 again"),
    ],
)
def test_a_title_keeps_what_yaml_would_take_for_syntax(repo, typed, title):
    backlog_task(repo, "task-1", f"title: {typed}\nstatus: Done")
    imported("backlog")
    assert column("status") == {title: "done"}


def test_a_link_is_not_guessed_from_the_last_number_of_another_id(repo):
    backlog_task(repo, "task-1", "title: One")
    backlog_task(repo, "task-epic-2", "title: Epic")
    backlog_task(repo, "task-3", "title: Three\nparent: task-epic-1\ndependencies: [task-2]")
    assert len(imported("backlog")["warnings"]) == 2
    assert (board()["Three"]["parent"], board()["Three"]["after"]) == (None, [])


def test_a_remark_under_a_box_is_no_criterion(repo):
    backlog_task(repo, "task-1", "title: A", "## Acceptance Criteria\n- [x] opens\n  - as UTF-8\n")
    imported("backlog")
    assert items(board()["A"]) == [("opens", True)]
    assert "as UTF-8" in board()["A"]["body"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1) opens 2) saves 3) quits", ["opens", "saves", "quits"]),
        ("1. opens in 1.2 s. 2. saves", ["opens in 1.2 s.", "saves"]),
        ("(1) opens; (2) saves", ["opens;", "saves"]),
        ("1. exits with 3. Then stops", ["exits with 3. Then stops"]),
        ("1. exits with 2. Then stops\n2. saves", ["exits with 2. Then stops", "saves"]),
        (r"- opens\n- splits at \n too", ["opens", r"splits at \n too"]),
    ],
)
def test_a_list_of_criteria_may_be_typed_on_one_line(typed, expected):
    imported(stdin=lines(bead("a", acceptance_criteria=typed)))
    assert [text for text, _ in items(board()["a"])] == expected


def test_beads_as_bd_show_prints_them():
    links = [{"id": "b", "dependency_type": "blocks"}, {"id": "c", "dependency_type": "related"}]
    shown = bead("a", dependencies=links, parent="c", comments=[{"body": "Seen"}])
    assert imported(stdin=json.dumps([shown, bead("b"), bead("c")]))["warnings"] == []
    task = board()["a"]
    assert (task["after"], task["parent"], notes(task)) == (["T-0002"], "T-0003", ["Seen"])
    assert task["body"] == "related: c"


def test_a_bead_that_is_put_off_until_a_later_day_is_not_ready():
    export = lines(
        bead("a", defer_until="2999-01-01T00:00:00Z"), bead("b", defer_until="2001-01-01")
    )
    imported(stdin=export)
    assert column("status") == {"a": "backlog", "b": "ready"}


def test_dates_people_and_unknown_fields_are_kept_in_the_body(repo):
    day = "2026-01-02"
    issue = {"number": 1, "title": "issue", "createdAt": day, "projectItems": [{"title": "Road"}]}
    imported(stdin=json.dumps([issue]))
    imported(stdin=lines(bead("bead", created_at=day, created_by="dev", closed_at="2026-02-03")))
    imported(stdin=json.dumps({"tasks": [{"id": 1, "title": "entry", "createdAt": day}]}))
    backlog_task(repo, "task-1", f"title: file\ncreated_date: {day}")
    imported("backlog")
    bodies = column("body")
    assert [title for title, body in bodies.items() if day in body] == list(bodies)
    assert "Road" in bodies["issue"]
    assert "created_by: dev\nclosed_at: 2026-02-03" in bodies["bead"]


@pytest.mark.parametrize(
    "document",
    [
        [{"number": 1, "title": 'a "{" b\\', "labels": [{"name": "}"}]}, {"title": ["BAD"]}],
        {"tasks": [{"title": "{", "subtasks": [{"title": "b"}, {"title": ["BAD"]}]}]},
    ],
)
def test_a_wrong_field_in_a_json_document_names_the_line_of_its_task(document):
    source = json.dumps(document, indent=2)
    line = source[: source.index("BAD")].count("\n") - 1
    assert f"line {line}, " in refused("task", "import", "-", stdin=source)


def test_a_key_set_twice_is_read_as_task_master_reads_it():
    source = '{"tasks": [\n{"id": 1, "title": "a", "status": "pending", "status": "done"}]}'
    [warning] = imported(stdin=source)["warnings"]
    assert "line 2 (status)" in warning
    assert column("status") == {"a": "done"}


def test_a_subtask_that_is_free_while_its_parent_waits_is_named():
    child = ("parent-child", "b")
    export = lines(bead("a"), bead("b", "a"), bead("free", child), bead("waits", child, "free"))
    [warning] = imported(stdin=export)["warnings"]
    assert warning.endswith("(1): free.")


def test_a_boards_own_list_adds_nothing_to_it():
    new("Lexer")
    listed = ok("task", "list", "--json").json
    later = listed[0] | {"id": "T-0007", "title": "Parser", "after": ["T-0001"]}
    assert counts(stdin=json.dumps([*listed, later])) == (1, 1)
    assert column("after") == {"Lexer": [], "Parser": ["T-0001"]}


def test_an_agent_is_given_the_command_to_pass_on_to_the_owner(repo):
    repo.write("my tasks.md", "- [x] Lexer\n- [ ] Parser\n")
    told = refused("task", "import", "my tasks.md", env={"RATCHET_LAUNCHED_BY": "platform"})
    assert "`ratchet task import 'my tasks.md'`" in told
    assert "1 of the 2 new tasks" in told


def test_any_sign_in_a_box_leaves_it_an_item():
    source = "## Port\n- [x] a\n- [⏳] b\n- [⚠️] c\n- [☑] d\n- [P] a label\n"
    [warning] = imported(stdin=source)["warnings"]
    assert items(board()["Port"]) == [("a", True), ("b", False), ("c", False), ("d", True)]
    assert "line 3" in warning
