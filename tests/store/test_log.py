import sqlite3

import pytest

from ratchet import store
from ratchet.store import events, fold, schema
from tests.support.board import live_a_day, new, sql
from tests.support.run import ok

PROJECTIONS = sorted(set(schema.metadata.tables) - {"events"})


def projections():
    return {table: sql(f"SELECT * FROM {table}") for table in PROJECTIONS}


def append(db, kind="run.finished", repo="/a", **data):
    return events.append(db, repo=repo, subject="run/1", kind=kind, session="s", data=data)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET kind = 'forged'",
        "DELETE FROM events",
        "INSERT OR REPLACE INTO events VALUES (1, '', '', '', 'forged', '', NULL, '{}')",
        "INSERT INTO events VALUES (1, '', '', '', '', '', NULL, '{}') "
        "ON CONFLICT (id) DO UPDATE SET kind = 'forged'",
        "INSERT INTO events VALUES (-1, '', '', '', 'forged', '', NULL, '{}')",
    ],
)
def test_the_log_cannot_be_rewritten(repo, statement):
    new()
    before = sql("SELECT * FROM events")
    with pytest.raises(sqlite3.IntegrityError):
        sql(statement)
    assert sql("SELECT * FROM events") == before


def test_a_replay_gives_the_same_rows(repo, monkeypatch):
    live_a_day(repo)
    new("Planned", "--body", "<!-- plan-id: port -->")
    ok("task", "import", repo.write("TODO.md", "- [ ] Imported\n"))
    with store.writing() as db:
        where = {"repo": str(repo.path), "session": "s"}
        events.append(db, subject="T-0001", kind="delivery.submission", data={}, **where)
    kinds = {kind for (kind,) in sql("SELECT kind FROM events")}
    assert kinds >= {*fold._TASK_STEPS, *fold._SESSION_STEPS}
    ok("state", "set", "title", "Evidence has projections too")
    with store.writing() as db:
        launch = {"issue": 1, "adapter": "claude"}
        events.append(db, subject="herd", kind="herd.dispatch", data=launch, **where)
    before = projections()
    assert {table for table, rows in before.items() if not rows} <= {"former_paths"}

    monkeypatch.setenv("RATCHET_NOW", "no step may read the clock")
    with store.writing() as db:
        for table in PROJECTIONS:
            db.run(f"DELETE FROM {table}")
        for row in db.rows("SELECT * FROM events ORDER BY id"):
            fold.apply(db, events.Event(row))
    assert projections() == before


def test_another_feature_can_keep_its_own_kinds_in_the_log(repo):
    new()
    before = projections()
    with store.writing() as db:
        first, *_ = [append(db, n=n) for n in (1, 2, 3)]
        append(db, repo="/b", n=4)
    with store.reading() as db:
        for options, numbers in [
            ({}, [1, 2, 3]),
            ({"last": 1}, [3]),
            ({"after": first.id}, [2, 3]),
        ]:
            assert [e.data["n"] for e in events.about(db, "/a", "run/1", **options)] == numbers
    assert projections() == before


def test_a_write_that_fails_leaves_nothing():
    def append_then_fail():
        with store.writing() as db:
            append(db)
            raise KeyError

    with pytest.raises(KeyError):
        append_then_fail()
    assert sql("SELECT * FROM events") == []


def test_a_writer_locks_from_the_start_and_a_reader_does_not():
    with store.writing(), pytest.raises(store.connection.StoreError, match="is locked"):
        store.writing(wait=0).__enter__()
    with store.writing(), store.reading() as db:
        assert db.value("SELECT count(*) FROM events") == 0


def test_commits_are_durable():
    with store.writing() as db:
        assert (db.value("PRAGMA journal_mode"), db.value("PRAGMA synchronous")) == ("delete", 2)


def test_a_full_disk_is_one_line_and_changes_nothing():
    def overfill():
        with store.writing() as db:
            db.run("PRAGMA max_page_count = 1")  # SQLite raises it to the present size.
            append(db, text="x" * 100_000)

    with pytest.raises(store.connection.StoreError, match="the disk is full"):
        overfill()
    assert sql("SELECT * FROM events") == []
