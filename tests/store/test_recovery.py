"""A damaged, cut or missing database comes back by the commands that its error names."""

import json
import os
import random
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from ratchet import store
from ratchet.store import backups, connection, copies, remains
from tests.support.board import live_a_day, new, refused, sql, task
from tests.support.run import hook, ok

pytestmark = pytest.mark.usefixtures("repo")

PAGE = 4096
TASKS = 15


@pytest.fixture
def board():
    """A log of many pages, with one event that spills over several. Returns its rows."""
    for number in range(1, TASKS + 1):
        new(f"Task {number}", "-c", "tests green", "--body", "word " * 200, "--ready")
        ok("task", "note", number, f"Note {number}")
    ok("task", "note", 1, "long " * 1800)
    ok("task", "note", 2, "last")
    return sql("SELECT * FROM events")


def pages(table, kind):
    try:
        found = sql("SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ?", table, kind)
    except sqlite3.OperationalError:
        pytest.skip("this SQLite has no dbstat")
    return [number for (number,) in found]


def zero(page):
    with open(store.path(), "r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))


def obey(message):
    """Run the commands that a message names, and return all that they print."""
    commands = re.findall(r"`ratchet ([^`]*)`", message)
    assert commands, message
    return "".join(ok(*shlex.split(command)).out for command in commands)


def ids_said_lost(said):
    lost = set()
    for listed in re.findall(r"lost: \d+ events? \((.*)\)", said):
        for run in listed.split(", "):
            first, _, last = run.partition("-")
            lost |= set(range(int(first), int(last or first) + 1))
    return lost


def titles():
    return {each["title"] for each in ok("task", "list", "--json").json}


@pytest.mark.parametrize(
    ("table", "kind", "index", "loses_events"),
    [
        ("sqlite_schema", "", 0, False),
        ("events", "internal", 0, False),
        ("events", "leaf", 0, True),
        ("events", "leaf", 2, True),
        ("events", "leaf", -1, True),
        ("events", "overflow", 0, True),
        ("events", "overflow", -1, True),
        ("events_by_subject", "leaf", 0, False),
        ("tasks", "leaf", 0, False),
        ("sqlite_sequence", "leaf", 0, False),
        ("alembic_version", "leaf", 0, False),
    ],
)
@pytest.mark.slow
def test_a_zeroed_page(board, table, kind, index, loses_events):
    zero(pages(table, kind)[index] if kind else 1)
    damaged = Path(store.path()).read_bytes()
    said = obey(refused("db", "verify"))

    ok("db", "verify")
    gone = {row[0] for row in set(board) - set(sql("SELECT * FROM events"))}
    assert (bool(gone), ids_said_lost(said)) == (loses_events, gone)
    assert ("nothing was lost" in said) != loses_events
    assert titles() == {f"Task {number}" for number in range(1, TASKS + 1)}
    assert [item["text"] for item in task(3)["checklist"]] == ["tests green"]
    assert Path(re.search("kept as (.*)", said)[1]).read_bytes() == damaged
    assert new() == f"T-{TASKS + 1:04d}"


@pytest.mark.parametrize(("kind", "index"), [("leaf", 0), ("overflow", -1)])
def test_an_everyday_command_names_the_same_way_back(board, kind, index):
    zero(pages("events", kind)[index])
    obey(refused("task", "show", 1))
    assert task(1)["title"] == "Task 1"


def test_a_backup_fills_in_what_a_bad_page_held(board):
    backups.take_daily()
    new("After the backup")
    log = sql("SELECT * FROM events")
    zero(pages("events", "leaf")[1])
    said = obey(refused("db", "verify"))
    assert "taken from a backup" in said
    assert (sql("SELECT * FROM events"), ids_said_lost(said)) == (log, set())


def test_a_backup_of_another_log_fills_in_nothing():
    for _ in range(30):
        new("Of the old board", "--body", "word " * 60)
    backups.take_daily()
    ok("db", "restore", write("empty.jsonl", "\n"))
    for _ in range(30):
        new("Of the new board", "--body", "word " * 60)
    zero(pages("events", "leaf")[0])
    obey(refused("db", "verify"))
    assert titles() == {"Of the new board"}


def write(name, text):
    Path(name).write_text(text)
    return name


def test_a_salvage_imports_when_a_creation_is_lost_with_the_tasks_row(board):
    new("Child", "--parent", 1, "--after", 2)
    for page in (pages("events", "leaf")[0], pages("tasks", "leaf")[0]):
        zero(page)
    done = ok("db", "export", "--salvage", "saved.jsonl", "--json").json
    assert done["lost"][0][0] == 1
    assert {"T-0001", "T-0002"} <= set(done["recreated"])
    assert ok("db", "export", "--salvage").out == Path("saved.jsonl").read_text()
    os.unlink(store.path())
    assert ok("db", "import", "saved.jsonl", "--json").json["events"] == done["events"]
    assert (task(1)["title"], task(TASKS + 1)["parent"]) == (
        "T-0001, whose title was lost",
        "T-0001",
    )
    ok("db", "verify")


@pytest.mark.parametrize("share", [0.9, 0.7])
def test_a_file_cut_short(board, share):
    os.truncate(store.path(), int(os.path.getsize(store.path()) * share))
    said = obey(refused("task", "list"))
    gone = {row[0] for row in set(board) - set(sql("SELECT * FROM events"))}
    assert gone
    assert ids_said_lost(said) == gone
    ok("db", "verify")


@pytest.mark.parametrize("size", [0, 1, 50, PAGE])
def test_a_file_cut_to_nothing_or_nearly(size):
    new("Before the backup")
    backups.take_daily()
    [(last_at,)] = sql("SELECT max(at) FROM events")
    new("After the backup")
    os.truncate(store.path(), size)
    for command in (["status"], ["task", "new", "x"], ["db", "migrate"], ["db", "export"]):
        message = refused(*command)
    assert "db restore" in hook("SessionStart.startup").json["systemMessage"]
    assert os.path.getsize(store.path()) == size
    assert f"lost: whatever was recorded after {last_at}" in obey(message)
    assert titles() == {"Before the backup"}


def test_a_file_cut_to_nothing_with_no_backup_says_how_to_go_on():
    new()
    os.truncate(store.path(), 0)
    assert "delete the file" in refused("task", "list")
    assert "no usable backup" in refused("db", "restore")
    os.unlink(store.path())
    assert ok("task", "new", "x").err == ""


def test_a_deleted_file_starts_anew_and_says_so_once():
    new("Before the backup")
    backups.take_daily()
    os.unlink(store.path())
    message = ok("task", "new", "On the new board").err
    assert "was missing" in message
    assert ok("task", "list").err == ""
    for _ in range(backups.KEPT_DAILY + 1):
        backups.take_daily()
    ok("gc")
    said = obey(message)
    assert "lost tasks: T-0001" in said
    assert titles() == {"Before the backup"}


def test_a_session_hears_that_the_file_was_missing():
    new("Before the backup")
    backups.take_daily()
    os.unlink(store.path())
    obey(hook("SessionStart.startup").json["systemMessage"])
    assert titles() == {"Before the backup"}


def test_a_restore_says_what_it_loses_and_can_be_undone():
    new("First")
    good = backups.take_daily()
    new("Second")
    bad = backups.take_daily()
    os.truncate(bad, PAGE * 3)
    log = sql("SELECT * FROM events")
    done = ok("db", "restore", "--json").json
    assert (done["source"], done["skipped"]) == (good, [bad])
    assert (done["lost"], done["lost_tasks"]) == ([[log[-1][0]] * 2], ["T-0002"])
    assert os.stat(store.path()).st_mode & 0o077 == 0
    assert "nothing was lost" in ok("db", "restore", done["kept"]).out
    assert sql("SELECT * FROM events") == log


def test_a_restore_of_the_wrong_file_changes_nothing(state):
    new()
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE notes (text)")
    before = Path(store.path()).read_bytes(), sorted(os.listdir(state))
    for file in ("other.db", write("empty", ""), "README.md", "absent", ".", store.path()):
        assert file in refused("db", "restore", file)
    assert (Path(store.path()).read_bytes(), sorted(os.listdir(state))) == before


def test_a_writer_that_had_the_old_file_open_cannot_write_to_it_unnoticed():
    new()
    backups.take_daily()
    with closing(connection.Db()) as early:
        ok("db", "restore")
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            early.run("UPDATE tasks SET title = 'unnoticed'")


def test_a_backup_finishes_while_others_keep_writing(board, monkeypatch):
    monkeypatch.setattr(copies, "_PAGES_A_STEP", 2)
    written = []
    between_steps = SimpleNamespace(sleep=lambda seconds: written.append(new()))
    monkeypatch.setattr(copies, "time", between_steps)
    copy = backups.take_daily()
    assert len(written) > 1
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT count(*) FROM tasks").fetchone() == (TASKS + len(written),)


def test_the_pages_of_a_sound_file_give_exactly_its_log(repo):
    live_a_day(repo)
    chance = random.Random(4)
    for size in (*range(3860, 3990, 13), 8100, 9999):
        ok("task", "note", 2, "".join(chance.choices("abc é", k=size)).strip())
    with remains.read(store.path()) as found:
        assert list(found) == sql("SELECT * FROM events")
    assert ok("db", "export", "--salvage").out == ok("db", "export").out


def test_whichever_page_is_overwritten_the_salvage_imports(repo, scratch):
    live_a_day(repo)
    sound = Path(store.path()).read_bytes()
    chance = random.Random(5)
    for page in pages("events", "leaf"):
        at = (page - 1) * PAGE + chance.randrange(PAGE - 600)
        Path(store.path()).write_bytes(sound[:at] + chance.randbytes(600) + sound[at + 600 :])
        log = ok("db", "export", "--salvage").out
        elsewhere = {"RATCHET_HOME": str(scratch / f"page-{page}")}
        ok("db", "import", "-", stdin=log, env=elsewhere)
        assert len([json.loads(line) for line in log.splitlines()]) > 20
        ok("task", "show", 1, env=elsewhere)


def test_a_relative_state_folder_is_refused_and_the_guard_stays_on(repo):
    env = {"RATCHET_HOME": "state"}
    for command in (["task", "new", "x"], ["status"], ["db", "path"], ["gc"]):
        assert "absolute path" in refused(*command, env=env)
    assert "absolute path" in hook("SessionStart.startup", env=env).json["systemMessage"]
    assert hook("PreToolUse.Bash", env=env, tool_input={"command": "rm -rf ~"}).decision == "deny"
    assert repo.git("status", "--porcelain") == ""


def test_only_the_owner_may_restore():
    assert hook("PreToolUse.Bash", tool_input={"command": "ratchet db restore"}).decision == "deny"
