"""Reading the queue costs what is open, not what is past. The work is counted, never timed."""

from collections import Counter

import pytest

from benchmarks.big_log import History
from ratchet import process, store
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.store import connection
from tests.support.run import ok

FINISHED = 100
POLL = ("herd", "run", "--once")


@pytest.fixture
def work_of(monkeypatch):
    """Run a command, and count its processes and the steps of SQLite's virtual machine."""
    work = Counter()
    connect, run = connection.Db.__init__, process._start

    def connect_and_count(db, *args, **options):
        connect(db, *args, **options)
        db.driver.set_progress_handler(lambda: work.update(["steps"]), 1)

    def run_and_count(*args, **options):
        work["processes"] += 1
        return run(*args, **options)

    def measure(*command):
        ok(*command)  # The first poll also records why it skips.
        work.clear()
        with monkeypatch.context() as patch:
            patch.setattr(connection.Db, "__init__", connect_and_count)
            patch.setattr(process, "_start", run_and_count)
            ok(*command)
        assert work["steps"]
        assert work["processes"]
        return work.copy()

    return measure


def add_tasks(history, *, finished=0, open_tasks=()):
    history.repo.commit()  # Or the first branch would take the herd's settings with it.
    with store.writing() as db:
        for _ in range(finished):
            history.add_finished_task(db)
    for index in open_tasks:
        with store.writing() as db:
            history.add_open_task(db, index)
    history.repo.commit(history.plan_files)


# `status` counts the done tasks, which takes a few steps on an index for each.
@pytest.mark.parametrize(
    ("command", "steps_per_task"), [(("status",), 12), (("deliver", "next"), 1), (POLL, 1)]
)
@pytest.mark.slow
def test_finished_work_is_not_read(herd, work_of, command, steps_per_task):
    history = History(herd.repo)
    add_tasks(history, finished=2, open_tasks=range(2, 12))
    before = work_of(*command)
    add_tasks(history, finished=FINISHED)
    after = work_of(*command)
    assert after["steps"] - before["steps"] < steps_per_task * FINISHED
    assert after["processes"] == before["processes"]


def test_skipped_items_are_judged_together(herd, work_of):
    history = History(herd.repo)
    add_tasks(history, open_tasks=range(6, 30))
    few = work_of(*POLL)
    add_tasks(history, open_tasks=range(30, 102))
    many = work_of(*POLL)
    assert many["processes"] == few["processes"]
    assert many["steps"] < 4.5 * few["steps"]
    said = herd.run("--once").out.partition("Summary")[0]
    reasons = ("differs from", "is not on main", "has no plan file")
    assert [said.count(reason) for reason in reasons] == [16, 16, 16]


def test_a_good_item_starts_behind_skipped_ones(herd):
    add_tasks(History(herd.repo), open_tasks=(10, 11))
    herd.plan("good")
    assert "would dispatch T-0003" in herd.run("--dry-run").out


def test_a_journal_on_demand_agrees_with_the_whole_history(herd):
    add_tasks(History(herd.repo), finished=5)
    caller = herd.desk.backend.caller
    whole, partial = HerdJournal(caller), HerdJournal(caller, on_demand=True)
    assert (list(partial.tracks), partial.last_turns) == ([5], whole.last_turns)
    for _ in range(2):
        partial.load([2, 5])
    assert partial.tracks == {number: whole.tracks[number] for number in (2, 5)}
    assert partial.last_turns == whole.last_turns


@pytest.mark.parametrize(
    ("field", "index"),
    [
        ("kind", "records_rare"),
        ("holes", "records_rare"),
        ("nextEdge", "records_rare"),
        ("owner", "records_signed"),
        ("seam.waiver.by", "records_signed"),
    ],
)
def test_the_receipt_finds_rare_records_by_index(repo, monkeypatch, field, index):
    ok("state", "set", "objective", "Port the parser")
    plans = []
    column = connection.Db.column

    def explain_and_run(db, statement, values=()):
        if f"'$.{field}') " in statement and "NOT IN (?)" not in statement:
            plans.extend(row[3] for row in db.rows(f"EXPLAIN QUERY PLAN {statement}", values))
        return column(db, statement, values)

    monkeypatch.setattr(connection.Db, "column", explain_and_run)
    ok("receipt")
    assert plans
    assert all(index in plan for plan in plans), plans
