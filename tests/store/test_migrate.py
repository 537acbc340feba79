import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ratchet import store
from ratchet.hook.dispatch import respond
from ratchet.store import connection
from tests.support.board import new, refused, sql, task
from tests.support.run import hook, ok, ratchet, spawn


def test_db_path_creates_nothing(state):
    assert ok("db", "path").out == f"{state / 'ratchet.db'}\n"
    assert ok("db", "path", "--json").json == {"path": str(state / "ratchet.db")}
    assert not state.exists()


def test_migrate_creates_a_private_store_and_can_be_repeated(state):
    assert ok("db", "migrate").out.startswith("created ")
    assert state.stat().st_mode & 0o777 == 0o700
    assert (state / "ratchet.db").stat().st_mode & 0o777 == 0o600
    assert sql("PRAGMA application_id") == [(connection.APPLICATION_ID,)]
    assert "up to date" in ok("db", "migrate").out


def test_migrate_backs_up_an_old_schema(repo, update_ratchet):
    new()
    old = connection.HEAD
    update_ratchet()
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


def test_a_prompt_and_an_end_that_come_before_the_upgrade_are_kept(repo, state, update_ratchet):
    new()
    respond("claude", "SessionStart", b'{"session_id": "a"}')
    update_ratchet()
    for event in ("UserPromptSubmit", "Stop", "SessionEnd"):
        respond("claude", event, b'{"session_id": "a", "prompt": "Go on"}')
    assert not (state / "logs" / "errors.log").exists()
    shown = ok("statusline", stdin=json.dumps({"session_id": "a", "cwd": str(repo.path)})).out
    assert "ratchet db migrate" in shown
    respond("claude", "SessionStart", b'{"session_id": "b"}')
    kinds = {kind for (kind,) in sql("SELECT kind FROM events WHERE session = 'a'")}
    assert {"session.prompt", "session.ended"} <= kinds


@pytest.mark.parametrize("statement", ["SELECT * FROM missing", "DELETE FROM events"])
def test_a_failed_upgrade_is_one_line_and_changes_nothing(repo, state, update_ratchet, statement):
    new()
    before = Path(store.path()).read_bytes()
    update_ratchet(statement)
    assert "changed nothing" in refused("db", "migrate")
    assert Path(store.path()).read_bytes() == before
    assert list((state / "backups").iterdir()) == []


def test_a_killed_upgrade_changes_nothing(repo, update_ratchet):
    new()
    before = sql("SELECT * FROM sqlite_master"), sql("SELECT * FROM alembic_version")
    release = update_ratchet(then="import os; os.kill(os.getpid(), 9)")
    assert spawn([*release, "db", "migrate"]).code == -9
    assert (sql("SELECT * FROM sqlite_master"), sql("SELECT * FROM alembic_version")) == before


def test_of_many_upgrades_at_once_one_does_the_work(repo, state, update_ratchet):
    new()
    release = update_ratchet()
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(spawn, [[*release, "db", "migrate", "--json"]] * 6))
    assert [ran.json["after"] for ran in runs] == ["9000"] * 6
    [backup] = (state / "backups").iterdir()
    assert [ran.json["backup"] for ran in runs if ran.json["backup"]] == [str(backup)]
    assert backup.stat().st_mode & 0o777 == 0o600
    ok("db", "verify")


def test_no_upgrade_is_made_without_its_backup(repo, state, update_ratchet):
    new()
    before = Path(store.path()).read_bytes()
    (state / "backups").write_text("in the way")
    update_ratchet()
    assert "backups" in refused("db", "migrate")
    assert Path(store.path()).read_bytes() == before


def test_an_old_schema_is_saved_and_examined_as_it_is(repo, update_ratchet):
    new()
    update_ratchet()
    assert ok("db", "backup", "copy.db", "--json").json["events"] == 1
    assert ok("db", "export").json["kind"] == "task.created"
    ratchet("doctor")
    assert sql("SELECT * FROM alembic_version") != [("9000",)]


@pytest.mark.parametrize("command", ["task list", "task note 1 x", "db verify", "db rebuild"])
def test_any_command_upgrades_an_old_schema_after_a_backup(repo, state, update_ratchet, command):
    new()
    update_ratchet()
    ok(*command.split())
    assert sql("SELECT * FROM alembic_version") == [("9000",)]
    assert len(list(state.glob("backups/*-schema-*.db"))) == 1


def test_a_table_that_a_later_release_adds_is_verified_and_rebuilt(repo, update_ratchet):
    update_ratchet()
    new()
    sql("INSERT INTO later VALUES (7)")
    assert ratchet("db", "verify").out.startswith("later: 1 row ")
    ok("db", "rebuild")
    assert sql("SELECT * FROM later") == []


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
    for command in ("task new x", "task list", "session list"):
        assert said in refused(*command.split())
    for command in ("migrate", "verify", "rebuild", "backup saved", "export saved", "import -"):
        assert said in refused("db", *command.split())
    assert not Path("saved").exists()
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
