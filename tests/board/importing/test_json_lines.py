import pytest

from tests.support.board import refused
from tests.support.importing import items, lines
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")
PLAN = (
    '{"title": "Café", "body": "a\u2028b", "priority": 1, "tags": ["x"], "checklist": ["one"],'
    ' "status": "ready"}\n\n{"title": "Second", "body": null}\n'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_imported_however_it_was_saved(scratch, encoding):
    (scratch / "plan").write_text(PLAN, encoding=encoding, newline="\r\n")
    out = ok("task", "import", scratch / "plan").out
    assert out == "T-0001  Café  (ready)\nT-0002  Second  (backlog)\n"
    first, second = ok("task", "list", "--json").json
    assert (first["body"], first["priority"], first["tags"]) == ("a\u2028b", 1, ["x"])
    assert (first["checklist"][0]["text"], second["priority"]) == ("one", 3)


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        "{}",
        pytest.param("[" * 100_000, id="deep"),
        '{"title": " "}',
        '{"title": 1}',
        '{"title": "\\ud800"}',
        '{"title": "a", "title": "b"}',
        '{"title": "a", "progress": 50}',
        '{"title": "a", "priority": true}',
        '{"title": "a", "priority": 5}',
        '{"title": "a", "tags": "x"}',
        '{"title": "a", "checklist": [{"text": "x", "ticked": true}]}',
        '{"title": "a", "status": "done"}',
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(line):
    assert "line 4:" in refused("task", "import", "-", stdin=PLAN + line)
    assert ok("task", "list", "--json").json == []


def test_a_file_with_no_tasks_is_refused():
    assert "no tasks" in refused("task", "import", "-", stdin="\n")
    assert "absent" in refused("task", "import", "absent")
    refused("task", "import", ".")


def test_shift_jis_titles_are_read_and_the_encoding_is_named(scratch):
    (scratch / "plan").write_text('{"title": "ログイン画面を直す"}\n', encoding="shift_jis")
    result = ok("task", "import", scratch / "plan")
    assert result.out == "T-0001  ログイン画面を直す  (backlog)\n"
    assert "was read as cp932" in result.err


def test_an_endless_file_is_refused():
    assert "goes on for more than 64 MB" in refused("task", "import", "/dev/zero")


def test_a_data_frames_spellings_are_understood(scratch):
    (scratch / "plan").write_text('{"title": "x", "priority": 1.0, "status": " Ready"}')
    [task] = ok("task", "import", scratch / "plan", "--json").json
    assert (task["priority"], task["status"]) == (1, "ready")


def test_a_json_list_is_named_as_the_cause(scratch):
    (scratch / "plan").write_text('[\n  {"title": "x"}\n]')
    assert "is one JSON list" in refused("task", "import", scratch / "plan")


def test_lines_link_to_each_other_and_to_the_board():
    ok("task", "new", "Old")
    plan = lines(
        {"title": "Child", "parent": "top", "after": ["top", "T-0001", "gone"]},
        {"id": "top", "title": "Top", "checklist": ["a", {"text": "b", "done": True}]},
    )
    result = ok("task", "import", "-", "--json", stdin=plan)
    child, top = result.json
    assert (child["parent"], child["after"]) == ("T-0003", ["T-0001", "T-0003"])
    assert items(top) == [("a", False), ("b", True)]
    assert result.err == "Child links to gone, which is missing.\n"
    assert len(ok("task", "import", "-", "--json", stdin=plan).json) == 2


def test_an_item_with_a_proof_is_ticked_only_by_running_it():
    plan = lines({"title": "x", "checklist": [{"text": "a", "proof": "false", "done": True}]})
    result = ok("task", "import", "-", "--json", stdin=plan)
    assert result.json[0]["checklist"] == [{"n": 1, "text": "a", "done": False, "proof": "false"}]
    assert "unticked" in result.err


def test_a_proof_that_the_guard_would_stop_is_refused():
    plan = lines({"title": "x", "checklist": [{"text": "a", "proof": "git push -f origin main"}]})
    assert "line 1:" in refused("task", "import", "-", stdin=plan)


def test_two_lines_cannot_share_an_id():
    plan = lines({"id": 1, "title": "a"}, {"id": "1", "title": "b"})
    assert "line 2: an earlier line has the id 1" in refused("task", "import", "-", stdin=plan)
