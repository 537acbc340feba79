"""Defaults of SQLite, SQLAlchemy and Alembic that lose data, each held off by our code.

REPLACE past the triggers and late write locks are in test_log.py; Alembic's missing lock and
transaction are in test_migrate.py.
"""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from ratchet import store
from ratchet.store import alchemy
from tests.support.board import new, sql, task
from tests.support.run import ok, ratchet, ratchet_process

pytestmark = pytest.mark.usefixtures("repo")

BATCH_REBUILD = "with op.batch_alter_table({!r}, recreate='always'): pass"


def test_sqlalchemy_neither_commits_nor_drops_our_transaction():
    new()

    def write_then_fail():
        with store.writing() as db:
            db.run("UPDATE tasks SET title = 'changed'")
            with alchemy.over(db) as bulk:
                bulk.execute(text("CREATE TABLE half_done (id)"))
                bulk.commit()
            assert db.value("SELECT title FROM tasks") == "changed"
            raise KeyError

    with pytest.raises(KeyError):
        write_then_fail()
    assert task()["title"] == "Port the parser"
    assert sql("SELECT * FROM sqlite_master WHERE name = 'half_done'") == []


@pytest.mark.parametrize("command", ["verify", "export", "backup copy.db"])
def test_bulk_reads_take_no_write_lock(command):
    new()
    with store.writing():
        ok("db", *command.split())


def test_a_time_with_an_offset_is_stored_as_utc():
    new(env={"RATCHET_NOW": "2026-01-31T09:00:00+05:30"})
    assert ok("db", "export").json["at"] == "2026-01-31T03:30:00.000Z"


def test_a_backup_holds_what_is_only_in_the_wal():
    new()
    with closing(sqlite3.connect(store.path())) as other_tool:
        other_tool.execute("PRAGMA journal_mode = WAL")
        other_tool.execute("SELECT * FROM events").fetchall()
        new("Second")
        ok("db", "backup", "copy.db")
    with closing(sqlite3.connect("copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM tasks").fetchall() == [(2,)]
        assert copy.execute("PRAGMA journal_mode").fetchall() == [("delete",)]


def test_the_log_keeps_its_order_through_a_vacuum():
    new()
    new("Second")
    before = ok("db", "export").out
    sql("VACUUM")
    assert ok("db", "export").out == before
    assert sql("SELECT * FROM sqlite_sequence WHERE name = 'events'") == [("events", 2)]
    ok("db", "verify")


def test_a_rebuilt_table_in_an_upgrade_empties_no_other(update_ratchet):
    new()
    sql("CREATE TABLE child (task REFERENCES tasks (id) ON DELETE CASCADE)")
    sql("INSERT INTO child VALUES (1)")
    update_ratchet(then=BATCH_REBUILD.format("tasks"))
    ok("db", "migrate")
    assert sql("SELECT * FROM child") == [(1,)]


def test_an_upgrade_that_would_drop_the_logs_triggers_is_undone(update_ratchet):
    new()
    update_ratchet(then=BATCH_REBUILD.format("events"))
    ran = ratchet("db", "migrate")
    assert (ran.code, "changed nothing" in ran.err) == (1, True)
    with pytest.raises(sqlite3.IntegrityError):
        sql("DELETE FROM events")


def test_the_write_lock_outlasts_the_backup_of_an_upgrade(update_ratchet):
    """Closing any plain handle on the file would drop the lock, as only another process sees."""
    new()
    probe = f"import sqlite3; sqlite3.connect({store.path()!r}, 0).execute('BEGIN IMMEDIATE')"
    update_ratchet(
        then="import subprocess, sys; assert b'locked' in "
        f"subprocess.run([sys.executable, '-c', {probe!r}], capture_output=True).stderr"
    )
    ok("db", "migrate")


def test_a_running_session_refuses_a_store_that_a_newer_release_upgraded(update_ratchet):
    new()
    update_ratchet()
    ok("db", "migrate")
    ran = ratchet_process("task", "note", 1, "from the old release")
    assert (ran.code, "Update ratchet" in ran.err) == (1, True)
