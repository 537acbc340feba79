"""Each format, with the quirks that real files have."""

import json

import pytest

from tests.support.board import refused
from tests.support.importing import bead, board, column, counts, imported, items, lines, notes
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")


def test_a_bead_arrives_whole():
    whole = bead(
        "a-x",
        "a-y",
        ("parent_child", "a-z"),
        ("discovered-from", "a-z"),
        title="Two\nlines",
        description="Why",
        design="How",
        priority=0.0,
        issue_type="bug",
        assignee="dev",
        labels=["needs design"],
        acceptance_criteria="Given a file:\n- [x] it opens\n  quickly\n- `make test` passes",
        comments=[{"author": "dev", "text": "Seen", "created_at": "2026-01-02T03:04:05Z"}],
    )
    result = imported(stdin=lines(whole, bead("a-y", priority=4), bead("a-z", priority=2)))
    assert result == {"format": "beads", "created": 3, "skipped": 0, "warnings": []}
    task = board()["Two lines"]
    assert (task["after"], task["parent"]) == (["T-0002"], "T-0003")
    assert task["tags"] == ["bug", "needs design"]
    assert task["body"] == (
        "Why\n\n## Design\n\nHow\n\n## Acceptance criteria\n\nGiven a file:\n\n"
        "assignee: dev\ndiscovered-from: a-z"
    )
    assert items(task) == [("it opens quickly", True), ("`make test` passes", False)]
    assert [item["proof"] for item in task["checklist"]] == [None, None]
    assert notes(task) == ["dev, 2026-01-02: Seen"]
    assert list(column("priority").values()) == [1, 4, 3]


def test_beads_statuses_and_lines_that_are_no_tasks():
    statuses = ("open", "in_progress", "blocked", "deferred", "qa", "closed", "tombstone")
    export = lines(
        {"_type": "memory", "key": "k", "value": "v"},
        *(bead(status, status=status) for status in statuses),
        bead("mail", issue_type="message"),
        bead("open", updated_at="2026-01-01"),
    )
    warnings = "\n".join(imported(stdin=export)["warnings"])
    assert column("status") == {
        "open": "ready",
        "in_progress": "ready",
        "blocked": "backlog",
        "deferred": "backlog",
        "qa": "backlog",
        "closed": "done",
    }
    for named in ("line 1", "tombstone", "mail", "qa (qa)", "in_progress (in_progress)", "Older"):
        assert named in warnings


@pytest.mark.parametrize("bad", ["{", "<<<<<<< HEAD", '{"id": "b"}', '{"id": "b", "title": " "}'])
def test_a_bad_bead_is_named_by_its_line(bad):
    assert "line 2:" in refused("task", "import", "-", stdin=lines(bead("a")) + bad)
    assert board() == {}


def backlog_task(repo, path, header, text=""):
    repo.write(f"backlog/{path}.md", f"---\n{header}\n---\n\n{text}")


def test_backlog_statuses_come_from_the_config_and_the_folder(repo):
    repo.write("backlog/config.yml", 'statuses: ["Neu", "Im Test", "Fertig"]\n')
    repo.write("backlog/tasks/readme.md", "# Tasks\n\n```\n---\nid: task-9\n---\n```\n")
    places = ("tasks", "tasks", "tasks", "drafts", "completed", "archive/tasks")
    statuses = ("Neu", "Im Test", "Fertig", "Neu", "Neu", "Neu")
    for n, (place, status) in enumerate(zip(places, statuses, strict=True), 1):
        backlog_task(repo, f"{place}/task-{n} - t", f"id: task-{n}\ntitle: t{n}\nstatus: {status}")
    assert "tasks/readme.md" in imported("backlog")["warnings"][0]
    expected = ["ready", "backlog", "done", "backlog", "done", "cancelled"]
    assert [status for _, status in sorted(column("status").items())] == expected


def test_a_backlog_task_arrives_despite_bad_yaml_and_old_ids(repo):
    backlog_task(repo, "tasks/back-24 - Top", "id: BACK-24\ntitle: Top")
    backlog_task(repo, "tasks/back-24.02 - Two", "id: BACK-24.02\ntitle: Two")
    backlog_task(
        repo,
        "tasks/back-24.10 - Ten",
        "id: BACK-24.10\ntitle: CLI: ten\nassignee: [@a, @b]\nlabels:\n  - web ui\n"
        "priority: high\ndependencies: [24.02]\nparent_task_id: task-24",
        "## Description\n\nWhy\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 One\n"
        "- [ ] #2 Two\n<!-- AC:END -->\n\n## Definition of Done\n<!-- DOD:BEGIN -->\n"
        "- [ ] #1 Lint\n<!-- DOD:END -->\n\n## Comments\n\n<!-- COMMENTS:BEGIN -->\n"
        "author: a\ncreated: 2026-01-02 03:04\n---\nFirst\n---\n\ncreated: 2026-01-03\n---\n"
        "Second\n---\n<!-- COMMENTS:END -->\n",
    )
    old = "## Acceptance Criteria\n\n- [X] Old\n\n## Notes\n\n- [ ] Not one\n"
    backlog_task(repo, "tasks/back-30 - Old", "id: back-30\ntitle: Old", old)
    assert imported("backlog/tasks")["warnings"] == []
    task = board()["CLI: ten"]
    assert (task["parent"], task["after"]) == ("T-0001", ["T-0002"])
    assert (task["priority"], task["tags"]) == (2, ["web ui"])
    assert items(task) == [("One", True), ("Two", False)]
    assert task["body"] == "Why\n\n## Definition of Done\n- [ ] #1 Lint\n\nassignee: @a, @b"
    assert notes(task) == ["a, 2026-01-02: First", "2026-01-03: Second"]
    assert items(board()["Old"]) == [("Old", True)]


def test_an_archived_backlog_id_may_be_given_out_again(repo):
    backlog_task(repo, "tasks/task-1 - a", "id: task-1\ntitle: First")
    imported("backlog")
    (repo.path / "backlog/tasks/task-1 - a.md").unlink()
    backlog_task(repo, "archive/tasks/task-1 - a", "id: task-1\ntitle: First")
    backlog_task(repo, "tasks/task-1 - b", "id: task-1\ntitle: Second")
    assert counts("backlog") == (1, 1)
    assert list(board()) == ["First", "Second"]


def test_taskmaster_tags_subtasks_and_ids():
    subtasks = [
        {"id": 1, "title": "2.1", "status": "completed", "dependencies": [1]},
        {"id": "2.2", "title": "2.2", "dependencies": [1]},
        {"id": 3, "title": "2.3", "status": "cancelled", "dependencies": ["2.2"]},
    ]
    master = [
        {"id": 1, "title": "1", "status": "done", "details": "How", "testStrategy": "make test"},
        {"id": "2", "title": "2", "priority": "high", "dependencies": ["1"], "subtasks": subtasks},
    ]
    other = [{"id": 1, "title": "o1"}, {"id": 2, "title": "o2", "dependencies": [1]}]
    document = {"master": {"tasks": master}, "other": {"tasks": other, "metadata": {}}}
    assert imported(stdin=json.dumps(document, indent=2))["warnings"] == []
    tasks = board()
    assert {title: task["after"] for title, task in tasks.items() if task["after"]} == {
        "2": ["T-0001"],
        "2.1": ["T-0001"],
        "2.2": ["T-0003"],
        "2.3": ["T-0004"],
        "o2": ["T-0006"],
    }
    assert [tasks["2.1"][key] for key in ("status", "parent", "priority")] == ["done", "T-0002", 2]
    assert tasks["1"]["body"] == "## Details\n\nHow\n\n## Test strategy\n\nmake test"
    assert (tasks["o1"]["tags"], tasks["1"]["checklist"]) == (["other"], [])
    assert counts(stdin=json.dumps({"tasks": master})) == (0, 5)


def test_a_broken_taskmaster_file_names_the_place():
    broken = '{\n "tasks": [\n  {"id": 1,}\n ]\n}'
    assert "line 3" in refused("task", "import", "-", stdin=broken)
    untitled = json.dumps({"tasks": [{"id": 1, "title": "a", "subtasks": [{"id": 1}]}]})
    assert "task 1 of master, subtask 1: `title`" in refused("task", "import", "-", stdin=untitled)


TODO = """\
---
description: front matter
---
- [X] Loose
  - [ ] inside
  - a remark

# Plan

Legend:
- [ ] waiting for someone
- [x] all finished

## Format
- [P] runs in parallel
- [x](https://example.com) is a link
- [x] = done

## Story (Priority: P1)

The goal.

### Tests

* [x] one that
  wraps
    1. [ ] nested
- [~] started

```
- [ ] in code
```
<!-- - [ ] in a comment -->

Shipped
-------
- [x] all of it
"""


def test_markdown_headings_and_loose_boxes(repo):
    repo.write("TODO.md", TODO)
    warnings = "\n".join(imported("TODO.md")["warnings"])
    assert column("status") == {"Loose": "done", "Tests": "backlog", "Shipped": "done"}
    loose, tests, _ = board().values()
    assert (items(loose), loose["body"]) == ([("inside", False)], "- a remark")
    assert items(tests) == [("one that wraps", True), ("nested", False), ("started", False)]
    assert tests["body"].startswith("The goal.\n\n```\n- [ ] in code")
    assert tests["priority"] == 2
    for named in ("(3): line 11, line 12, line 17", "(1): line 28", "(2): Plan, Format"):
        assert named in warnings


@pytest.mark.parametrize(
    "legend",
    [
        "- [ ] Not started\n- [x] Completed",
        "- [ ] Todo\n- [~] In progress\n- [x] Done",
        "## Marks\n- [ ] not started\n- [~] in progress\n- [!] needs a decision",
        "[ ] pending | [x] done",
        "- [x] - Completed",
        "## Status legend\n- [ ] Has not begun",
    ],
)
def test_a_legend_is_no_task(legend):
    imported(stdin=f"# Plan\n\n{legend}\n\n## Work\n- [x] done\n- [ ] todo\n")
    assert {title: len(items(task)) for title, task in board().items()} == {"Work": 2}


def test_github_issues():
    url = "https://example.com/o/r/issues/"
    issues = [
        {
            "number": 3,
            "url": f"{url}3",
            "title": "Open",
            "state": "OPEN",
            "body": "Why\r\n- [x] one\r\n- [ ] two\r\n```\r\n- [ ] code\r\n```",
            "labels": [{"name": "good first issue"}, {"name": "priority: high"}],
            "comments": [{"author": None, "body": "Hello"}],
            "blockedBy": {"nodes": [{"number": 2}, {"number": 1, "url": "https://x/y/issues/1"}]},
            "parent": {"number": 2},
        },
        {"number": 2, "title": "Fixed", "state": "CLOSED", "stateReason": "COMPLETED"},
        {"number": 1, "title": "Dropped", "state": "CLOSED", "stateReason": "NOT_PLANNED"},
    ]
    [warning] = imported(stdin=json.dumps(issues))["warnings"]
    assert warning == "#3 links to https://x/y/issues/1, which is missing."
    assert column("status") == {"Open": "backlog", "Fixed": "done", "Dropped": "cancelled"}
    task = board()["Open"]
    assert (items(task), notes(task)) == ([("one", True), ("two", False)], ["Hello"])
    assert (task["priority"], task["after"], task["parent"]) == (2, ["T-0002"], "T-0002")
    assert counts(stdin='[{"number": 3, "title": "Open"}]') == (0, 1)
    elsewhere = [{"title": "Open", "url": "https://example.com/o/fork/issues/3"}]
    assert counts(stdin=json.dumps(elsewhere)) == (1, 0)


@pytest.mark.parametrize(
    ("issue", "title", "status"),
    [
        ({"title": "a"}, "a", "backlog"),
        ({"title": "a", "state": " Open"}, "a", "backlog"),
        ({"number": 4, "closed": True}, "Issue #4", "done"),
        ({"title": "a", "closedAt": "2026-01-01T00:00:00Z"}, "a", "done"),
    ],
)
def test_any_choice_of_github_fields(issue, title, status):
    assert counts("-", "--from", "github", stdin=json.dumps([issue])) == (1, 0)
    assert counts("-", "--from", "github", stdin=json.dumps([issue])) == (0, 1)
    assert column("status") == {title: status}


def test_another_boards_list(repo, scratch):
    other = type(repo).create(scratch / "other").path
    ok("task", "new", "Top", "-c", "works", "--proof", "1=true", "--tag", "x", cwd=other)
    ok("task", "new", "Child", "--parent", 1, "--after", 1, "--ready", cwd=other)
    ok("task", "handoff", 2, "Halfway", cwd=other)
    listing = ok("task", "list", "--json", cwd=other).out
    assert imported(stdin=listing)["format"] == "ratchet"
    top, child = board().values()
    assert (top["checklist"][0]["proof"], top["tags"]) == ("true", ["x"])
    assert (child["parent"], child["after"], child["status"]) == ("T-0003", ["T-0003"], "ready")
    assert notes(child)[0].endswith(": Halfway")
    assert counts(stdin=listing) == (0, 2)


def test_a_promoted_backlog_draft_is_the_same_task(repo):
    backlog_task(repo, "drafts/draft-1 - a", "id: DRAFT-1\ntitle: An idea")
    imported("backlog")
    (repo.path / "backlog/drafts/draft-1 - a.md").unlink()
    backlog_task(repo, "tasks/task-7 - a", "id: task-7\ntitle: An idea")
    assert counts("backlog") == (0, 1)


def test_an_import_into_the_backlog_says_how_work_on_it_starts(repo):
    repo.write("TODO.md", "- [ ] Port the lexer\n")
    assert ok("task", "import", "TODO.md", "--dry-run").err == ""
    advice = ok("task", "import", "TODO.md").err
    assert "`ratchet task status ID ready`" in advice
    assert "`ratchet plan adopt`" in advice
