"""The migration that adds delivery's lookup tables fills them as the fold would have."""

import sqlite3
from contextlib import closing

from ratchet import store
from ratchet.store import events, herd
from tests.support.board import new, sql
from tests.support.run import ok

TABLES = ("task_plans", "submitted_tasks", "herd_events", "herd_workers", "herd_turns")


def append(repo, subject, kind, **data):
    with store.writing() as db:
        events.append(db, repo=str(repo), subject=subject, kind=kind, session="s", data=data)


def test_the_migration_and_the_fold_agree(repo):
    marks = (
        "<!-- plan-id: a -->\n <!-- plan-id: b -->\n<!-- plan-id: c -->\r\n<!-- plan-id: d e -->"
    )
    new("Marked", "--body", "<!-- plan-id: old -->")
    ok("task", "edit", 1, "--body", marks)
    for _ in range(2):
        append(repo.path, "T-0001", "delivery.submission", text="Submitted.")
    for issue, adapter in ((1, "claude"), (2, "codex"), (3, "claude")):
        append(repo.path, "herd", "herd.dispatch", issue=issue, adapter=adapter)
        append(repo.path, "herd", "herd.worker-exit", issue=issue)
    append(repo.path, "herd", "herd.rework", issue=1, adapter="codex")
    append("/elsewhere", "herd", "herd.worker-exit", issue=1)
    append(repo.path, "herd", "herd.escalation", issue=None)
    folded = {table: sql(f"SELECT * FROM {table}") for table in TABLES}
    assert folded["task_plans"] == [(1, "a"), (1, "c")]
    assert folded["herd_workers"] == [(str(repo.path), 1)]
    assert [row[1:] for row in folded["herd_turns"]] == [("claude", 3), ("codex", 2)]

    with closing(sqlite3.connect(store.path())) as db, db:
        for table in (*TABLES, "budgets", "task_sources"):
            db.execute(f"DROP TABLE {table}")
        for index in ("records_rare", "records_signed", "events_landed", "events_kept"):
            db.execute(f"DROP INDEX {index}")
        db.execute("UPDATE alembic_version SET version_num = '0003'")
    ok("db", "migrate")
    assert {table: sql(f"SELECT * FROM {table}") for table in TABLES} == folded


def test_another_repos_item_of_the_same_number_is_left_out(repo):
    append(repo.path, "herd", "herd.claim-detected", issue=1, owner="ours")
    append("/elsewhere", "herd", "herd.claim-detected", issue=1, owner="theirs")
    append(repo.path, "herd", "herd.claim-detected", issue=2, owner="another item's")
    with store.reading() as db:
        found = herd.events_of(db, str(repo.path), [1])
    assert [event.data["owner"] for event in found] == ["ours"]
