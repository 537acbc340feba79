"""The event log, and its projections for tasks and sessions."""

from alembic import op
from sqlalchemy import CheckConstraint, Column, Integer, Text, text

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_log()
    _create_board()
    _create_search()
    _create_sessions()


def _create_log() -> None:
    op.create_table(
        "events",
        Column("id", Integer, primary_key=True),
        Column("at", Text, nullable=False),
        Column("repo", Text, nullable=False),
        Column("subject", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("session", Text, nullable=False),
        Column("agent", Text),
        Column("data", Text, nullable=False),
        # Before an insert SQLite calls an id that it has yet to choose -1, so no row may have it.
        CheckConstraint("id > 0", name="events_id_is_positive"),
        sqlite_autoincrement=True,
    )
    op.create_index("events_by_subject", "events", ["repo", "subject"])
    refuse = "BEGIN SELECT RAISE(ABORT, 'events are append-only'); END"
    op.execute(f"CREATE TRIGGER events_refuse_update BEFORE UPDATE ON events {refuse}")
    op.execute(f"CREATE TRIGGER events_refuse_delete BEFORE DELETE ON events {refuse}")
    # REPLACE fires no delete trigger unless the connection has turned recursive_triggers on.
    op.execute(
        "CREATE TRIGGER events_refuse_replace BEFORE INSERT ON events "
        f"WHEN EXISTS (SELECT 1 FROM events WHERE id = NEW.id) {refuse}"
    )


def _create_board() -> None:
    op.create_table(
        "tasks",
        Column("id", Integer, primary_key=True),
        Column("repo", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("priority", Integer, nullable=False),
        Column("archived", Integer, nullable=False),
        Column("parent", Integer),
        Column("session", Text),
        Column("claim_event", Integer),
        Column("holder_wrote_at", Text),
        Column("returned_from", Text),
        Column("worktree", Text),
        Column("title", Text, nullable=False),
        Column("handoff_at", Text),
        Column("handoff", Text),
        Column("body", Text, nullable=False),
    )
    op.create_index("tasks_by_age", "tasks", ["repo", "archived"])
    op.create_index("tasks_by_status", "tasks", ["repo", "archived", "status"])
    op.create_index("tasks_by_urgency", "tasks", ["repo", "archived", "status", "priority"])
    op.create_index("tasks_by_holder", "tasks", ["session", "status"])
    op.create_index(
        "tasks_in_progress",
        "tasks",
        ["repo", "session"],
        sqlite_where=text("status = 'in_progress'"),
    )
    op.create_index(
        "tasks_returned",
        "tasks",
        ["returned_from"],
        sqlite_where=text("returned_from IS NOT NULL"),
    )
    op.create_table(
        "checklist",
        Column("task", Integer, primary_key=True),
        Column("n", Integer, primary_key=True),
        Column("done", Integer, nullable=False),
        Column("text", Text, nullable=False),
        Column("proof", Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "task_tags",
        Column("task", Integer, primary_key=True),
        Column("tag", Text, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("task_tags_by_tag", "task_tags", ["tag"])
    op.create_table(
        "task_order",
        Column("task", Integer, primary_key=True),
        Column("earlier", Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("task_order_by_earlier", "task_order", ["earlier"])


def _create_search() -> None:
    op.create_table(
        "passages",
        Column("id", Integer, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("text", Text, nullable=False),
    )
    op.execute(
        "CREATE VIRTUAL TABLE passage_index USING fts5(text, content = passages, "
        "content_rowid = id, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2')"
    )
    index = "INSERT INTO passage_index (rowid, text) VALUES (NEW.id, NEW.text);"
    forget = (
        "INSERT INTO passage_index (passage_index, rowid, text) "
        "VALUES ('delete', OLD.id, OLD.text);"
    )
    for change, steps in (("insert", index), ("delete", forget), ("update", forget + index)):
        op.execute(f"CREATE TRIGGER passages_{change} AFTER {change} ON passages BEGIN {steps} END")


def _create_sessions() -> None:
    op.create_table(
        "sessions",
        Column("id", Text, primary_key=True),
        Column("repo", Text, nullable=False),
        Column("folder", Text),
        Column("worktree", Text),
        Column("branch", Text),
        Column("transcript", Text),
        Column("transcript_bytes", Integer),
        Column("host", Text),
        Column("host_session", Text),
        Column("process", Text),
        Column("mode", Text),
        Column("launcher", Text),
        Column("started_at", Text, nullable=False),
        Column("signal_at", Text, nullable=False),
        Column("ended_at", Text),
        Column("start_event", Integer, nullable=False),
        Column("prompt_event", Integer, nullable=False),
        Column("refusal_event", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("sessions_by_process", "sessions", ["process", "start_event"])
    op.create_table(
        "subagents",
        Column("session", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("role", Text, nullable=False),
        Column("task", Integer),
        Column("transcript", Text),
        Column("started_at", Text, nullable=False),
        Column("stopped_at", Text),
        sqlite_with_rowid=False,
    )
