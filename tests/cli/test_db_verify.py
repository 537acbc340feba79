import os
import pty
from pathlib import Path
from subprocess import Popen

import pytest

from ratchet import store
from tests.support.board import live_a_day, new, refused, sql
from tests.support.run import ROOT, ok, ratchet

pytestmark = pytest.mark.usefixtures("repo")


def test_a_days_work_verifies_and_a_rebuild_changes_no_answer(repo):
    live_a_day(repo)
    questions = [("task", "list", "--json"), ("task", "search", "note"), ("db", "export")]
    answers = [ok(*question).out for question in questions]
    before = Path(store.path()).read_bytes()
    [(count,)] = sql("SELECT count(*) FROM events")
    report = {"ok": True, "path": store.path(), "events": count, "problems": []}
    assert ok("db", "verify", "--json").json == report
    assert Path(store.path()).read_bytes() == before
    assert ok("db", "rebuild").out == f"rebuilt the projections from {count} events\n"
    assert [ok(*question).out for question in questions] == answers


@pytest.mark.parametrize(
    ("tampering", "said"),
    [
        (
            "UPDATE tasks SET status = 'done'",
            "tasks: 1 row unlike a replay: id=1 differs in status",
        ),
        ("DELETE FROM checklist WHERE n = 2", "task=1 n=2 is missing"),
        ("INSERT INTO task_tags VALUES (1, 'a' || char(10))", "task=1 tag=a is not in the log"),
        ("DROP TRIGGER events_refuse_delete", "events_refuse_delete: the trigger is missing"),
        (
            "DROP TRIGGER events_refuse_update;"
            "CREATE TRIGGER events_refuse_update BEFORE UPDATE ON events BEGIN SELECT 1 ; END",
            "events_refuse_update: the trigger was changed",
        ),
        ("DROP INDEX events_by_subject", "events_by_subject: the index is missing"),
        ("DROP TABLE checklist", "checklist: the table is missing"),
        ("DROP TABLE passages", "passages: the table is missing"),
        ("ALTER TABLE tasks DROP COLUMN body", "tasks: the table's columns were changed"),
        ("INSERT INTO passage_index (passage_index) VALUES ('delete-all')", "parser is missing"),
    ],
)
@pytest.mark.slow
def test_verify_names_what_differs_and_rebuild_mends_it(tampering, said):
    new("Port the parser", "-c", "one", "-c", "two")
    for statement in tampering.split(";", 1):
        sql(statement)
    before = Path(store.path()).read_bytes()
    ran = ratchet("db", "verify")
    assert (ran.code, ran.err.count("\n")) == (1, 1), ran
    assert said in ran.out
    assert "ratchet db rebuild" in ran.err
    assert Path(store.path()).read_bytes() == before
    ok("db", "rebuild")
    ok("db", "verify")


def test_a_users_own_table_is_left_alone():
    new()
    sql("CREATE TABLE mine AS SELECT 1")
    ok("db", "verify")
    ok("db", "rebuild")
    assert sql("SELECT * FROM mine") == [(1,)]


def test_a_missing_table_points_to_verify():
    new()
    sql("DROP TABLE checklist")
    assert "Run `ratchet db verify`" in refused("task", "show", 1)


def test_a_damaged_page_is_found_and_the_log_can_still_be_saved():
    new()
    log = ok("db", "export").out
    [(page,)] = sql("SELECT rootpage FROM sqlite_master WHERE name = 'tasks'")
    with open(store.path(), "r+b") as file:
        file.seek((page - 1) * sql("PRAGMA page_size")[0][0])
        file.write(b"\xff" * 64)
    before = Path(store.path()).read_bytes()
    ran = ratchet("db", "verify", "--json")
    assert (ran.code, ran.json["ok"]) == (1, False)
    assert ran.json["problems"][0].startswith("integrity: ")
    assert "damaged" in refused("db", "rebuild")
    assert "damaged" in refused("db", "backup", "copy.db")
    assert (Path(store.path()).read_bytes(), Path("copy.db").exists()) == (before, False)
    assert ok("db", "export").out == log


@pytest.mark.parametrize("data", ["{}", "not JSON"])
def test_an_event_that_cannot_be_replayed_is_named_and_can_be_exported(data):
    new()
    sql("INSERT INTO events VALUES (2, '', '', 'T-0001', 'task.status', '', NULL, ?)", data)
    before = Path(store.path()).read_bytes()
    for command in ("verify", "rebuild"):
        assert "Event 2 cannot be replayed" in refused("db", command)
    assert Path(store.path()).read_bytes() == before
    assert ok("db", "export").out.count("\n") == 2


def test_a_terminal_sees_progress_and_a_pipe_beside_it_only_the_log(scratch):
    new()
    screen, terminal = pty.openpty()
    with (scratch / "log").open("w") as log:
        command = [ROOT / "bin" / "ratchet", "db", "export"]
        process = Popen(command, stdout=log, stderr=terminal, env=os.environ | {"TERM": "xterm"})
        assert process.wait(60) == 0
    os.set_blocking(screen, False)
    assert b"Exporting" in os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert (scratch / "log").read_text() == ok("db", "export").out
