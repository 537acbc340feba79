"""The budgets of tasks and sessions."""

from alembic import op
from sqlalchemy import Column, Float, Integer, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "budgets",
        Column("subject", Text, primary_key=True),
        Column("usd", Float),
        Column("spent", Float),
        Column("has_unpriced", Integer),
        Column("checked_at", Text),
        sqlite_with_rowid=False,
    )
    op.create_index("budgets_by_check", "budgets", ["checked_at"])
