"""Where each imported task came from."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "task_sources",
        Column("task", Integer, primary_key=True),
        Column("closed_elsewhere", Integer, nullable=False),
        Column("format", Text, nullable=False),
        Column("origin", Integer, nullable=False),
        Column("place", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("fingerprint", Text, nullable=False),
    )
