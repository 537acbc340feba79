import pytest

from tests.support.board import at, claimed, new, refused, sql, task
from tests.support.repo import Repo
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")


def listed(*flags):
    return [int(each["id"][2:]) for each in ok("task", "list", "--json", *flags).json]


def test_the_lines_that_a_day_prints():
    made = ok("task", "new", "Port the parser", "-c", "tests green", "-c", "docs", "--body", "Why")
    assert made.out == "T-0001  Port the parser  (backlog)\n"
    assert ok("task", "list").out == "T-0001  backlog      p3  Port the parser  (0/2)\n"
    assert ok("task", "claim", "t-1").out == "T-0001  Port the parser  (in_progress)\n"
    assert ok("task", "check", "1", 1, 2).out.splitlines() == [
        "T-0001 [x] 1. tests green  (1/2)",
        "T-0001 [x] 2. docs  (2/2)",
    ]
    assert ok("task", "uncheck", "T-0001", 2).out == "T-0001 [ ] 2. docs  (1/2)\n"
    assert ok("task", "handoff", 1, "Half way", env=at(0)).out == "T-0001 handoff recorded\n"
    assert ok("task", "show", 1).out.splitlines()[:8] == [
        "T-0001  Port the parser",
        "status in_progress · repo demo · priority p3",
        "held by terminal",
        "progress 1/2",
        "  | Why",
        "1. [x] tests green",
        "2. [ ] docs",
        "last handoff (2026-01-31T09:00:00.000Z): Half way",
    ]


def test_a_task_as_json():
    new()
    claimed("a", "-c", "one", "-c", "two", "-p", 1, "--tag", "x", "--parent", 1, title="Part")
    ok("task", "check", 2, 1)
    ok("task", "handoff", 2, "Next: two", "--session", "a", env=at(0))
    shown = task(2)
    assert shown.pop("events")[-1] == {
        "at": "2026-01-31T09:00:00.000Z",
        "kind": "handoff",
        "session": "a",
        "agent": None,
        "data": {"text": "Next: two"},
    }
    assert [shown.pop(key) for key in ("port", "feedback", "flags")] == [None, [], []]
    assert shown == {
        "id": "T-0002",
        "title": "Part",
        "body": "",
        "status": "in_progress",
        "priority": 1,
        "tags": ["x"],
        "parent": "T-0001",
        "after": [],
        "session": "a",
        "progress": {"done": 1, "total": 2},
        "checklist": [
            {"n": 1, "text": "one", "done": True, "proof": None},
            {"n": 2, "text": "two", "done": False, "proof": None},
        ],
        "handoff": {"at": "2026-01-31T09:00:00.000Z", "text": "Next: two"},
    }
    assert ok("task", "list", "--json").json[1] == shown
    assert (task(1)["progress"], task(1)["handoff"]) == (None, None)


def test_list_filters():
    new("1", "--ready", "--tag", "x")
    new("2", "--ready", "-p", 1, "--tag", "x", "--tag", "y")
    new("3", "--ready", "-p", 1, "--after", 1)
    claimed("a")
    new("5", "--ready", "-p", 1)
    assert listed() == listed("--limit", 10**30) == [1, 2, 3, 4, 5]
    assert listed("--ready") == [2, 5, 1]
    assert listed("--ready", "--limit", 1) == listed("--tag", "x", "--tag", "y") == [2]
    assert listed("--ready", "--tag", "x") == [2, 1]
    assert listed("--mine", "--session", "a") == [4]
    assert listed("--status", "in_progress", "--status", "done") == [4]
    assert listed("--status", "in_progress", "--status", "ready", "--limit", 4) == [1, 2, 3, 4]
    assert ok("task", "list", "--mine").out == ""


def test_show_gives_the_last_ten_events_unless_asked():
    new()
    ok("task", "note", 1, *(f"finding {n}" for n in range(12)))
    assert ok("task", "show", 1).out.count("finding") == 10
    assert ok("task", "show", 1, "--events").out.count("finding") == 12
    assert len(task()["events"]) == 13


def test_only_a_done_task_is_archived_and_its_number_stays_taken():
    claimed("a")
    assert "Only a done or cancelled task" in refused("task", "archive", 1)
    ok("task", "status", 1, "done", "--why", "merged", "--unreviewed")
    ok("task", "archive", 1)
    assert (listed(), listed("--archived"), new()) == ([], [1], "T-0002")
    assert "ratchet task restore T-0001" in refused("task", "note", 1, "late")
    ok("task", "restore", 1)
    assert listed() == [1, 2]
    assert "not archived" in refused("task", "restore", 1)


def test_text_may_begin_with_a_dash():
    new("--help is wrong", "-c", "- one", "-ctwo words", "--body=- a body")
    ok("task", "handoff", 1, "- the lexer\n- the parser", "--status", "ready")
    assert "No such option" in refused("task", "note", 1, "- fine", "--jsno", code=2)
    found = task()
    assert (found["title"], found["body"]) == ("--help is wrong", "- a body")
    assert [item["text"] for item in found["checklist"]] == ["- one", "two words"]
    assert (found["status"], found["handoff"]["text"]) == ("ready", "- the lexer\n- the parser")


def test_text_comes_from_standard_input():
    new("x", "--body", "-", stdin="é\r\ntwo\r\n".encode("utf-16"))
    ok("task", "handoff", 1, "-", stdin="one\ntwo\n")
    assert (task()["body"], task()["handoff"]["text"]) == ("é\ntwo", "one\ntwo")


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        (["new", " \n"], 1, "title is blank"),
        (["new", "x", "-c", ""], 1, "item is blank"),
        (["new", "a\0b"], 1, "NUL"),
        (["new", "a\udcffb"], 1, "UTF-8"),
        (["new", "x", "--body", "é" * 600_000], 1, "over 1 MB"),
        (["new", "x", "-p", 5], 2, "priority"),
        (["new", "x", "--after", 9], 1, "no task T-0009"),
        (["new", "x", "--parent", 2], 1, "one level"),
        (["new", "-", "--body", "-"], 2, "Only one"),
        (["show", "9" * 5000], 2, "not a task id"),
        (["show", "²"], 2, "not a task id"),
        (["show", 0], 1, "no task T-0000"),
        (["check", 1, 1, 2], 1, "no item 2"),
        (["check", 1, 1, 0], 1, "no item 0"),
        (["check", 1, 10**30], 1, "no item"),
        (["check", 1, "one"], 2, "integer"),
        (["check", 2, 1], 1, "no checklist"),
        (["note", 1, "fine", ""], 1, "note is blank"),
        (["handoff", 1, "  "], 1, "handoff is blank"),
        (["handoff", 1, "x", "--why", "y"], 2, "--status"),
        (["status", 1, "finished"], 2, "in_progress"),
        (["claim"], 2, "--next"),
        (["claim", 1, "--next"], 2, "--next"),
        (["claim", 1, "--session", "a/b"], 1, "slash"),
        (["claim", 1, "--session", ""], 1, "blank"),
        (["list", "--tag", "\udcff"], 1, "UTF-8"),
    ],
    ids=lambda value: ascii(value)[:40],
)
@pytest.mark.slow
def test_bad_input_is_one_line_and_changes_nothing(args, code, said):
    new("Parent", "-c", "one")
    new("Child", "--parent", 1)
    assert said in refused("task", *args, code=code)
    assert sql("SELECT count(*) FROM events") == [(2,)]


def test_text_cannot_forge_a_line_or_style_a_terminal():
    forged = "x\x1b[31m\n1. [x] forged\rT-0009 forged\u2028status forged"
    new(forged, "-c", forged, "--body", forged, "--tag", forged)
    printed = [
        ok("task", *args).out
        for args in (
            ["note", 1, forged],
            ["handoff", 1, forged],
            ["claim", 1],
            ["check", 1, 1],
            ["status", 1, "blocked", "--why", forged],
            ["list"],
            ["show", 1],
        )
    ]
    assert "\x1b" not in "".join(printed)
    starts = ("1. [x] forged", "T-0009", "status forged")
    assert [
        line for line in "".join(printed).splitlines() if line.lstrip().startswith(starts)
    ] == []
    assert task()["title"] == forged


def test_subfolders_worktrees_and_nested_clones_share_the_board(repo):
    new()
    nested = Repo.create(repo.path / "vendor" / "lib", files=None)
    for folder in (repo.write("src/a.py", "").parent, repo.worktree("w").path, nested.path):
        assert task(cwd=folder)["id"] == "T-0001"


def test_another_repo_has_its_own_board(repo, scratch):
    new()
    other = Repo.create(scratch / "other").path
    assert new(cwd=other) == "T-0002"
    assert listed() == [1]
    assert f"belongs to {other}" in refused("task", "claim", 2)
    assert f"belongs to {other}" in refused("task", "new", "x", "--after", 2)
    assert "not in a git repo" in refused("task", "list", cwd=scratch)


def test_the_first_worktree_to_work_on_a_task_becomes_its_checkout(repo):
    claimed("a", "-c", "one")
    first, second = repo.worktree("first").path, repo.worktree("second").path
    ok("task", "check", 1, 1, cwd=first)
    ok("task", "handoff", 1, "text", cwd=second)
    assert f"checkout {first}\n" in ok("task", "show", 1).out


@pytest.mark.parametrize(
    ("flags", "env", "writer"),
    [
        ([], {}, "terminal"),
        ([], {"CLAUDE_CODE_SESSION_ID": "host"}, "host"),
        ([], {"CODEX_SESSION_ID": "host", "RATCHET_SESSION_ID": ""}, "host"),
        ([], {"CLAUDE_CODE_SESSION_ID": "host", "RATCHET_SESSION_ID": "ours"}, "ours"),
        (["--session", "named"], {"RATCHET_SESSION_ID": "ours"}, "named"),
    ],
)
def test_who_is_writing(flags, env, writer):
    ok(*flags, "task", "new", "x", env=env)
    assert task()["events"][0]["session"] == writer
