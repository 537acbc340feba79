"""Lookups by which delivery, the herd and the receipt avoid reading all history."""

import re

from alembic import op
from sqlalchemy import Column, Integer, Text, text

revision = "0004"
down_revision = "0003"

_PLAN_MARK = re.compile(r"^<!-- plan-id: ([^ \n]+) -->", re.M)
_LAUNCHES = "'herd.dispatch', 'herd.resume', 'herd.rework'"
_OTHER_HERD_KINDS = (
    "'herd.claim-detected', 'herd.pr-detected', 'herd.worker-exit', 'herd.worker-kill', "
    "'herd.escalation'"
)
# Release 0.1.0 imported the herd's events unchecked, so a key may be missing or of another type.
_ISSUE = (
    "CASE json_type(data, '$.issue') WHEN 'integer' THEN json_extract(data, '$.issue') ELSE 0 END"
)
_RARE = (
    "json_extract(data, '$.kind') IS 'probe' "
    "OR json_extract(data, '$.holes') NOT IN ('', '[]') "
    "OR json_extract(data, '$.nextEdge') NOT IN ('', '[]')"
)
_SIGNED = (
    "json_extract(data, '$.owner') GLOB '*[^ ' || char(9, 10) || ']*' "
    "OR json_extract(data, '$.seam.waiver.by') GLOB '*[^ ' || char(9, 10) || ']*'"
)


def upgrade() -> None:
    _create_tables()
    _fill_from_tasks()
    _fill_from_herd_events()
    scope = ["repo", "gen", "collection"]
    op.create_index("records_rare", "records", scope, sqlite_where=text(_RARE))
    op.create_index("records_signed", "records", [*scope, "status"], sqlite_where=text(_SIGNED))


def _create_tables() -> None:
    op.create_table(
        "task_plans",
        Column("task", Integer, primary_key=True),
        Column("slug", Text, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("task_plans_by_slug", "task_plans", ["slug"])
    op.create_table(
        "submitted_tasks",
        Column("task", Integer, primary_key=True),
        Column("first_event", Integer, nullable=False),
    )
    op.create_table(
        "herd_events",
        Column("issue", Integer, primary_key=True),
        Column("event", Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "herd_workers",
        Column("path", Text, primary_key=True),
        Column("issue", Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "herd_turns",
        Column("path", Text, primary_key=True),
        Column("adapter", Text, primary_key=True),
        Column("issue", Integer, nullable=False),
        sqlite_with_rowid=False,
    )


def _fill_from_tasks() -> None:
    connection = op.get_bind()
    for task, body in connection.exec_driver_sql("SELECT id, body FROM tasks").all():
        for slug in set(_PLAN_MARK.findall(body)):
            connection.exec_driver_sql("INSERT INTO task_plans VALUES (?, ?)", (task, slug))
    op.execute(
        "INSERT INTO submitted_tasks SELECT CAST(substr(subject, 3) AS INTEGER), min(id) "
        "FROM events WHERE kind = 'delivery.submission' GROUP BY 1"
    )


def _fill_from_herd_events() -> None:
    op.execute(
        f"INSERT INTO herd_events SELECT {_ISSUE}, id FROM events "
        f"WHERE kind IN ({_LAUNCHES}, {_OTHER_HERD_KINDS})"
    )
    # Beside max(), SQLite takes the other columns from the row that has the maximum.
    joined = "herd_events JOIN events ON id = event"
    op.execute(
        "INSERT INTO herd_workers SELECT repo, issue FROM ("
        f"SELECT repo, issue, kind, max(id) FROM {joined} "
        f"WHERE kind IN ({_LAUNCHES}, 'herd.worker-exit') GROUP BY repo, issue"
        ") WHERE kind != 'herd.worker-exit'"
    )
    op.execute(
        "INSERT INTO herd_turns SELECT repo, adapter, issue FROM ("
        f"SELECT repo, json_extract(data, '$.adapter') AS adapter, issue, max(id) FROM {joined} "
        "WHERE kind = 'herd.dispatch' AND json_type(data, '$.adapter') = 'text' "
        "GROUP BY repo, adapter)"
    )
