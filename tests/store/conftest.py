import shutil
import sys

import pytest

from ratchet import bundle
from ratchet.store import connection
from tests.support.run import ROOT

NEXT_REVISION = """
from alembic import op
revision, down_revision = "9000", {head!r}
def upgrade():
    op.execute("CREATE TABLE later (id INTEGER)")
    op.execute({statement!r})
    {then}
"""
RELEASE = """
import os, sys
sys.path.insert(0, {root!r})
from ratchet import bundle, cli
from ratchet.store import connection
bundle.path = lambda *parts: os.path.join({folder!r}, *parts)
connection.HEAD = "9000"
cli.main()
"""


@pytest.fixture
def update_ratchet(scratch, monkeypatch):
    """Become a release that has one more migration. Returns the command that runs that release."""

    def update(statement="SELECT 1", then=""):
        folder = shutil.copytree(bundle.path("migrations"), scratch / "100% new" / "migrations")
        source = NEXT_REVISION.format(head=connection.HEAD, statement=statement, then=then)
        (folder / "versions" / "9000_later.py").write_text(source)
        monkeypatch.setattr(bundle, "path", lambda *parts: str(folder.parent.joinpath(*parts)))
        monkeypatch.setattr(connection, "HEAD", "9000")
        return [sys.executable, "-c", RELEASE.format(root=str(ROOT), folder=str(folder.parent))]

    return update
