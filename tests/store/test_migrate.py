import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ratchet import bundle, store
from ratchet.hook.dispatch import respond
from ratchet.store import connection
from tests.support.board import new, refused, sql, task
from tests.support.run import hook, ok, ratchet

NEXT_REVISION = """
from alembic import op
revision, down_revision = "9000", {head!r}
def upgrade():
    op.execute("CREATE TABLE later (id INTEGER)")
    op.execute({statement!r})
"""


@pytest.fixture
def update_ratchet(scratch, monkeypatch):
    """Become a release that has one more migration."""

    def update(statement="SELECT 1"):
        folder = shutil.copytree(bundle.path("migrations"), scratch / "100% new" / "migrations")
        source = NEXT_REVISION.format(head=connection.HEAD, statement=statement)
        (folder / "versions" / "9000_later.py").write_text(source)
        monkeypatch.setattr(bundle, "path", lambda *parts: str(folder.parent.joinpath(*parts)))
        monkeypatch.setattr(connection, "HEAD", "9000")

    return update


def test_db_path_creates_nothing(state):
    assert ok("db", "path").out == f"{state / 'ratchet.db'}\n"
    assert ok("db", "path", "--json").json == {"path": str(state / "ratchet.db")}
    assert not state.exists()


def test_migrate_creates_a_private_store_and_can_be_repeated(state):
    assert ok("db", "migrate").out.startswith("created ")
    assert state.stat().st_mode & 0o777 == 0o700
    assert sql("PRAGMA application_id") == [(connection.APPLICATION_ID,)]
    assert "up to date" in ok("db", "migrate").out


def test_an_old_schema_waits_for_migrate_which_backs_it_up(repo, update_ratchet):
    new()
    old = connection.HEAD
    update_ratchet()
    assert "Run `ratchet db migrate`" in refused("task", "list")
    done = ok("db", "migrate", "--json").json
    assert (done["before"], done["after"]) == (old, "9000")
    assert task()["title"] == "Port the parser"
    with closing(sqlite3.connect(done["backup"])) as backup:
        assert backup.execute("SELECT * FROM alembic_version, events").fetchone()[:2] == (old, 1)


def test_of_the_hooks_only_session_start_upgrades(repo, update_ratchet):
    new()
    update_ratchet()
    respond("claude", "UserPromptSubmit", b'{"session_id": "a"}')
    assert sql("SELECT * FROM alembic_version") != [("9000",)]
    respond("claude", "SessionStart", b'{"session_id": "a"}')
    assert sql("SELECT * FROM alembic_version") == [("9000",)]


def test_a_failed_upgrade_changes_nothing(repo, update_ratchet):
    new()
    before = Path(store.path()).read_bytes()
    update_ratchet("SELECT * FROM missing")
    assert ratchet("db", "migrate").code != 0
    assert Path(store.path()).read_bytes() == before


def foreign(path):
    path.unlink()
    sql("CREATE TABLE recipes (name)")


def newer(path):
    sql("UPDATE alembic_version SET version_num = '9999'")


def garbage(path):
    path.write_bytes(b"not a database " * 500)


def truncated(path):
    path.write_bytes(path.read_bytes()[:6000])


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (foreign, "another program's"),
        (newer, "newer"),
        (garbage, "damaged"),
        (truncated, "damaged"),
    ],
)
def test_a_file_that_is_not_ours_to_use_is_refused_and_untouched(repo, spoil, said):
    new()
    path = Path(store.path())
    spoil(path)
    before = path.read_bytes()
    for command in (["task", "new", "x"], ["task", "list"], ["session", "list"], ["db", "migrate"]):
        assert said in refused(*command)
    assert said in hook("SessionStart.startup").context
    assert [hook(name).out for name in ("UserPromptSubmit", "Stop", "SessionEnd.other")] == [""] * 3
    assert path.read_bytes() == before


def test_a_state_folder_that_is_a_file_is_one_line(repo, state):
    state.write_text("")
    assert "RATCHET_HOME" in refused("task", "list")


def test_sixteen_first_session_starts_all_register(repo):
    with ThreadPoolExecutor(16) as pool:
        runs = list(pool.map(lambda n: hook("SessionStart.startup", session_id=f"s{n}"), range(16)))
    assert all("nothing pending" in ran.context for ran in runs)
    assert len(ok("session", "list", "--json").json) == 16
