"""Indexes by which the receipt counts landed tasks and kept attempts."""

from alembic import op
from sqlalchemy import text

revision = "0006"
down_revision = "0005"

_LANDED = "kind IN ('task.landed', 'delivery.landed')"
_KEPT = "kind = 'loop.attempt' AND json_extract(data, '$.status') = 'kept'"


def upgrade() -> None:
    op.create_index("events_landed", "events", ["repo", "subject"], sqlite_where=text(_LANDED))
    op.create_index("events_kept", "events", ["repo", "subject"], sqlite_where=text(_KEPT))
