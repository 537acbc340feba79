import io
import json
import os
import shutil
from pathlib import Path

import pytest

from ratchet import store
from ratchet.store import events, replay, transfer
from tests.support.board import live_a_day, new, refused, sql, task
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")

TITLE = "naïve 日本語 🎉 ' \" \\ \u2028 \x85 \x1b[31m"


def export_then_start_anew():
    log = ok("db", "export").out
    os.unlink(store.path())
    return log


def test_an_export_comes_back_exactly(repo, monkeypatch):
    monkeypatch.setattr(replay, "_BATCH", 7)
    live_a_day(repo)
    new(TITLE, "--body", "two\r\nlines")
    with store.writing() as db:
        events.append(db, repo="/é", subject="run/1", kind="later", session="s", data={"x": [0.1]})
    rows, board = sql("SELECT * FROM events"), ok("task", "list", "--json").out
    done = ok("db", "export", "log.jsonl", "--json").json
    assert done == {"path": os.path.abspath("log.jsonl"), "events": len(rows)}
    assert export_then_start_anew() == Path("log.jsonl").read_text(encoding="ascii")
    assert ok("db", "import", "log.jsonl", "--json").json["events"] == len(rows)
    assert (sql("SELECT * FROM events"), ok("task", "list", "--json").out) == (rows, board)
    assert int(new()[2:]) == len(json.loads(board)) + 1
    ok("db", "verify")


def test_an_agents_export_is_not_cut():
    new()
    ok("task", "note", 1, *range(100))
    assert ok("db", "export", "-", "--session", "a").out.count("\n") == 101


def test_a_slow_reader_of_an_export_keeps_no_writer_waiting(monkeypatch):
    monkeypatch.setattr(replay, "_BATCH", 2)
    for _ in range(3):
        new()

    class Writing(io.StringIO):
        def write(self, line):
            new("Meanwhile")
            return super().write(line)

    assert transfer.export_log(out := Writing(), iter) == 3
    assert "Meanwhile" not in out.getvalue()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.slow
def test_an_export_reads_the_same_however_it_was_saved(encoding, ending):
    new(TITLE)
    new()
    log = export_then_start_anew()
    lines = [json.dumps(json.loads(line), ensure_ascii=False) for line in log.splitlines()]
    ok("db", "import", "-", stdin=(ending * 2).join(lines).encode(encoding))
    assert ok("db", "export").out == log


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ('{"id": 2, "at"', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a JSON object"),
        ('{"title": "a task file"}', "needs id, at"),
        ({"extra": 1}, "no field 'extra'"),
        ({"id": 1}, "above 1"),
        ({"id": "2"}, "whole number"),
        ({"id": 2**63}, "whole number"),
        ({"at": "2026-01-31"}, "at must be a time"),
        ({"session": None}, "session must be text"),
        ({"agent": "\ud800"}, "agent must be text"),
        ({"data": "text"}, "data must be a JSON object"),
        ({"data": {}}, "lacks"),
        ({"subject": "T-0001"}, "does not fit"),
        ({"subject": "nothing"}, "does not fit"),
        ({"kind": "task.archived"}, "no earlier line creates T-0002"),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.slow
def test_a_bad_line_is_named_and_nothing_is_imported(change, said):
    new()
    new()
    first, second = export_then_start_anew().splitlines()
    bad = change if isinstance(change, str) else json.dumps(json.loads(second) | change)
    error = refused("db", "import", "-", stdin=f"{first}\n\n{bad}\n")
    assert "line 3: " in error
    assert said in error
    assert sql("SELECT * FROM events") == sql("SELECT * FROM tasks") == []


def test_only_an_empty_store_takes_an_import():
    new()
    log = ok("db", "export").out
    assert "only an empty store" in refused("db", "import", "-", stdin=log)
    assert ok("db", "export").out == log


def test_a_backup_is_restored_by_copying_it_back():
    new()
    assert ok("db", "backup", "copy.db").out == "backed up 1 event to copy.db\n"
    os.unlink(store.path())
    assert "not an export" in refused("db", "import", "copy.db")
    shutil.copy("copy.db", store.path())
    assert task()["title"] == "Port the parser"
    ok("db", "verify")


@pytest.mark.parametrize("command", ["backup", "export"])
def test_a_copy_is_private_and_replaces_nothing_unasked(command):
    new()
    Path("saved").write_text("mine")
    assert "--force" in refused("db", command, "saved")
    assert Path("saved").read_text() == "mine"
    assert ok("db", command, "saved", "--force", "--json").json["events"] == 1
    assert Path("saved").stat().st_mode & 0o777 == 0o600
    os.symlink(store.path(), "link")
    os.mkfifo("pipe")
    files = sorted(os.listdir())
    for target, said in {
        store.path(): "the database itself",
        store.path() + "-journal": "the database itself",
        "link": "the database itself",
        ".": "not a regular file",
        "new/": "not a regular file",
        "pipe": "not a regular file",
        "no/folder": "no/folder: No such file",
    }.items():
        assert said in refused("db", command, target, "--force")
    assert sorted(os.listdir()) == files
    assert task()["title"] == "Port the parser"
