"""The tables at the newest revision. A test holds this file and the migrations to each other.

`events` is the truth. The rest are projections: only `fold` writes them, so they need no foreign
keys. Times are `clock.stamp` text, and a column named `*_event` is a position in the log.
"""

from sqlalchemy import CheckConstraint, Column, Float, Index, Integer, MetaData, Table, Text, text

from ratchet.store import results

metadata = MetaData()

# Three triggers refuse update, delete and replace. A batch rebuild would drop them, and
# AUTOINCREMENT too: a migration that rebuilds this table must restate them all.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Text, nullable=False),
    Column("repo", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("agent", Text),
    Column("data", Text, nullable=False),
    CheckConstraint("id > 0", name="events_id_is_positive"),
    Index("events_by_subject", "repo", "subject"),
    Index("events_landed", "repo", "subject", sqlite_where=text(results.LANDED)),
    Index("events_kept", "repo", "subject", sqlite_where=text(results.KEPT)),
    sqlite_autoincrement=True,
)

# Long text comes last, so that SQLite can filter a row without reading its overflow pages.
tasks = Table(
    "tasks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repo", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("archived", Integer, nullable=False),
    Column("parent", Integer),
    Column("session", Text),
    Column("claim_event", Integer),
    # The only sign of life from a holder that no hook has registered.
    Column("holder_wrote_at", Text),
    # The session that lost the task by ending or dying, for as long as it may take it back.
    Column("returned_from", Text),
    Column("worktree", Text),
    Column("title", Text, nullable=False),
    Column("handoff_at", Text),
    Column("handoff", Text),
    Column("body", Text, nullable=False),
    Index("tasks_by_age", "repo", "archived"),
    Index("tasks_by_status", "repo", "archived", "status"),
    Index("tasks_by_urgency", "repo", "archived", "status", "priority"),
    Index("tasks_by_holder", "session", "status"),
    Index("tasks_in_progress", "repo", "session", sqlite_where=text("status = 'in_progress'")),
    Index("tasks_returned", "returned_from", sqlite_where=text("returned_from IS NOT NULL")),
)

checklist = Table(
    "checklist",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("n", Integer, primary_key=True),
    Column("done", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("proof", Text),
    sqlite_with_rowid=False,
)

task_tags = Table(
    "task_tags",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("tag", Text, primary_key=True),
    Index("task_tags_by_tag", "tag"),
    sqlite_with_rowid=False,
)

task_order = Table(
    "task_order",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("earlier", Integer, primary_key=True),
    Index("task_order_by_earlier", "earlier"),
    sqlite_with_rowid=False,
)

# Every searchable text. `passage_index`, an FTS5 table that SQLAlchemy cannot declare, indexes it
# through triggers, so whatever empties or refills this table does the same to the index.
passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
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
    Index("sessions_by_process", "process", "start_event"),
    sqlite_with_rowid=False,
)

subagents = Table(
    "subagents",
    metadata,
    Column("session", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("task", Integer),
    Column("transcript", Text),
    Column("started_at", Text, nullable=False),
    Column("stopped_at", Text),
    sqlite_with_rowid=False,
)

# The evidence of each repo: its generation, and the revisions that writers compare and swap.
ledgers = Table(
    "ledgers",
    metadata,
    Column("repo", Text, primary_key=True),
    Column("gen", Integer, nullable=False),
    Column("rev", Integer, nullable=False),
    Column("ledger_rev", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The few records that the receipt looks for by a field, and would otherwise read all to find.
_RARE = (
    "json_extract(data, '$.kind') IS 'probe' "
    "OR json_extract(data, '$.holes') NOT IN ('', '[]') "
    "OR json_extract(data, '$.nextEdge') NOT IN ('', '[]')"
)
_SIGNED = (
    "json_extract(data, '$.owner') GLOB '*[^ ' || char(9, 10) || ']*' "
    "OR json_extract(data, '$.seam.waiver.by') GLOB '*[^ ' || char(9, 10) || ']*'"
)

# One row for each artifact, defect, run and so on. `data` is the whole record, as JSON.
records = Table(
    "records",
    metadata,
    Column("first_event", Integer, primary_key=True),
    Column("last_event", Integer, nullable=False),
    Column("repo", Text, nullable=False),
    Column("gen", Integer, nullable=False),
    Column("collection", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("status", Text),
    Column("data", Text, nullable=False),
    Index("records_by_id", "repo", "gen", "collection", "id", unique=True),
    Index("records_by_age", "repo", "gen", "collection"),
    Index("records_by_status", "repo", "gen", "collection", "status"),
    Index("records_rare", "repo", "gen", "collection", sqlite_where=text(_RARE)),
    Index("records_signed", "repo", "gen", "collection", "status", sqlite_where=text(_SIGNED)),
)

# The events that were written at `path` between two places in the log now belong to `repo`.
# `folder` is where the files that they name under `path` are now.
former_paths = Table(
    "former_paths",
    metadata,
    Column("path", Text, primary_key=True),
    Column("until_event", Integer, primary_key=True),
    Column("after_event", Integer, nullable=False),
    Column("repo", Text, nullable=False),
    Column("folder", Text, nullable=False),
    Index("former_paths_by_repo", "repo"),
    sqlite_with_rowid=False,
)

# The plans that a task's body names in a `plan-id` line.
task_plans = Table(
    "task_plans",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("slug", Text, primary_key=True),
    Index("task_plans_by_slug", "slug"),
    sqlite_with_rowid=False,
)

# Where an imported task came from. `closed_elsewhere` holds until the task is reopened.
task_sources = Table(
    "task_sources",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("closed_elsewhere", Integer, nullable=False),
    Column("format", Text, nullable=False),
    Column("origin", Integer, nullable=False),
    Column("place", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
)

submitted_tasks = Table(
    "submitted_tasks",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("first_event", Integer, nullable=False),
)

# The herd's events by their item. Those about the herd as a whole have the issue 0.
herd_events = Table(
    "herd_events",
    metadata,
    Column("issue", Integer, primary_key=True),
    Column("event", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# The items whose worker has no recorded exit. `path` is where the repo was at the launch.
herd_workers = Table(
    "herd_workers",
    metadata,
    Column("path", Text, primary_key=True),
    Column("issue", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# The item that each adapter was given last.
herd_turns = Table(
    "herd_turns",
    metadata,
    Column("path", Text, primary_key=True),
    Column("adapter", Text, primary_key=True),
    Column("issue", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# `subject` is a task's or a session's. `usd` is 0 for no limit, and null where the config decides.
# The other columns are of the last `budget.spent`.
budgets = Table(
    "budgets",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("usd", Float),
    Column("spent", Float),
    Column("has_unpriced", Integer),
    Column("checked_at", Text),
    Index("budgets_by_check", "checked_at"),
    sqlite_with_rowid=False,
)
