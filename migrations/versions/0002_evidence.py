"""The projections of the evidence ledger."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "ledgers",
        Column("repo", Text, primary_key=True),
        Column("gen", Integer, nullable=False),
        Column("rev", Integer, nullable=False),
        Column("ledger_rev", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "records",
        Column("first_event", Integer, primary_key=True),
        Column("last_event", Integer, nullable=False),
        Column("repo", Text, nullable=False),
        Column("gen", Integer, nullable=False),
        Column("collection", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("status", Text),
        Column("data", Text, nullable=False),
    )
    scope = ["repo", "gen", "collection"]
    op.create_index("records_by_id", "records", [*scope, "id"], unique=True)
    op.create_index("records_by_age", "records", scope)
    op.create_index("records_by_status", "records", [*scope, "status"])
