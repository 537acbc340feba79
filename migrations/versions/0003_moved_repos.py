"""Where in the log a moved repo's earlier events are."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "former_paths",
        Column("path", Text, primary_key=True),
        Column("until_event", Integer, primary_key=True),
        Column("after_event", Integer, nullable=False),
        Column("repo", Text, nullable=False),
        Column("folder", Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("former_paths_by_repo", "former_paths", ["repo"])
