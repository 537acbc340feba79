"""Kills, full disks and long locks."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ratchet import store
from ratchet.store import connection
from tests.support.board import new, refused, sql
from tests.support.run import ROOT, ok, spawn

pytestmark = pytest.mark.usefixtures("repo")

# Commands in a loop, so that a kill lands in a transaction and not in Python's start.
WRITER = """
import itertools, sys
from ratchet import cli
for n in itertools.count():
    name = f"{sys.argv[1]}-{n}"
    if cli.run(["task", "new", name, "-c", "one", "-c", "two", "--body", "word " * 2000]):
        break
"""
# The kernel refuses to let any file grow past a size, as a full disk would.
LIMITED = """
import resource, sys
from ratchet import cli
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv.pop(1)),) * 2)
cli.main()
"""
# Dies with changed pages in the file, so that only the journal can put it right.
DYING = """
import os, sys
from ratchet import cli
from ratchet.store import fold
apply = fold.apply
def apply_then_die(db, event):
    db.run("PRAGMA cache_size = 1")
    apply(db, event)
    if event.id == 3:
        os.kill(os.getpid(), 9)
fold.apply = apply_then_die
cli.main()
"""
SOURCE = {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}


def python(script, *args, **options):
    return spawn([sys.executable, "-c", script, *args], env=SOURCE, **options)


@pytest.mark.slow
def test_no_acknowledged_write_is_lost_to_a_kill():
    ok("db", "migrate")
    chance = random.Random(9)
    acknowledged = []
    for wave in range(8):
        writers = [
            subprocess.Popen(
                [sys.executable, "-c", WRITER, f"{wave}-{n}"],
                env=os.environ | SOURCE,
                stdout=subprocess.PIPE,
                text=True,
            )
            for n in range(3)
        ]
        try:
            for writer in writers:
                acknowledged.append(writer.stdout.readline())
                time.sleep(chance.uniform(0, 0.04))
                writer.kill()
        finally:
            for writer in writers:
                writer.kill()
                acknowledged += writer.stdout.readlines()
                writer.stdout.close()
        assert [writer.wait() for writer in writers] == [-9] * 3
    stored = ok("task", "list", "--json").json
    assert len(acknowledged) >= 24
    assert set(acknowledged) <= {f"{each['id']}  {each['title']}  (backlog)\n" for each in stored}
    assert {len(each["checklist"]) for each in stored} == {2}
    ok("db", "verify")


@pytest.fixture
def long_log():
    for n in range(3):
        new(f"Task {n}", "--body", "word " * 50_000)
    return ok("db", "export").out


def test_a_killed_rebuild_changes_nothing(long_log):
    sql("UPDATE tasks SET title = 'tampered', body = ''")
    before = sql("SELECT * FROM tasks")
    file = Path(store.path()).read_bytes()
    assert python(DYING, "db", "rebuild").code == -9
    assert Path(store.path()).read_bytes() != file
    assert ok("db", "export").out == long_log
    assert sql("SELECT * FROM tasks") == before


def test_a_killed_import_leaves_an_empty_store_for_the_next(long_log):
    os.unlink(store.path())
    assert python(DYING, "db", "import", "-", stdin=long_log).code == -9
    assert ok("db", "import", "-", "--json", stdin=long_log).json["events"] == 3


@pytest.mark.parametrize(
    ("command", "limit", "said"),
    [
        ("task note 1 -", "the present size", "free space"),
        ("task note 1 -", 1000, "free space"),
        ("db rebuild", 100_000, "free space"),
        ("db backup saved", 100_000, "copied to saved"),
        ("db export saved", 100_000, "saved: File too large"),
    ],
)
@pytest.mark.slow
def test_a_disk_that_fills_is_one_line_and_changes_nothing(long_log, command, limit, said):
    files = sorted(os.listdir())
    if limit == "the present size":
        limit = os.path.getsize(store.path())
    ran = python(LIMITED, limit, *command.split(), stdin="more " * 100_000)
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1), ran.err
    assert said in ran.err
    assert sorted(os.listdir()) == files
    assert ok("db", "export").out == long_log
    ok("db", "verify")


def test_a_first_use_on_a_full_disk_can_be_repeated():
    ran = python(LIMITED, 8192, "task", "new", "x")
    assert (ran.code, ran.err.count("\n"), "free space" in ran.err) == (1, 1, True), ran.err
    assert new() == "T-0001"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_an_export_to_a_full_stream_fails():
    new()
    command = ["sh", "-c", '"$0" -m ratchet db export >/dev/full', sys.executable]
    ran = spawn(command, env=SOURCE)
    assert (ran.code, ran.err.count("\n"), "No space left" in ran.err) == (1, 1, True), ran.err


@pytest.mark.parametrize(
    ("lock", "commands"),
    [
        ("BEGIN EXCLUSIVE", ["task list", "db verify", "db export", "db backup x", "db migrate"]),
        ("BEGIN IMMEDIATE", ["task new x", "task claim 1", "db rebuild"]),
        ("BEGIN", ["task new x", "db rebuild"]),  # A reader stops only the commit.
    ],
)
def test_a_long_lock_is_one_line_and_changes_nothing(monkeypatch, lock, commands):
    new()
    before = sql("SELECT * FROM events")
    connect = connection.Db.__init__
    monkeypatch.setattr(
        connection.Db, "__init__", lambda db, wait=0, file=None: connect(db, 0.01, file)
    )
    holder = connection.Db()
    holder.run(lock)
    holder.revision()
    for command in commands:
        assert "is locked by another process" in refused(*command.split())
    holder.close()
    assert sql("SELECT * FROM events") == before
