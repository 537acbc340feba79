"""Whatever a release stored opens whole, and gives at least the answers that it gave then."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest

from ratchet.store import catalogue, connection
from tests.stored import FOLDER, LATER, PLACE
from tests.support.board import new, sql
from tests.support.run import ROOT, ok, ratchet, spawn

VERSIONS = sorted(path.name for path in FOLDER.iterdir())
KILLED_UPGRADE = """
import os
from ratchet.store import migrate, revisions
apply = revisions.apply
revisions.apply = lambda db: (apply(db), os.kill(os.getpid(), 9))
migrate.to_head()
"""


def stored(version, name, scratch):
    return (FOLDER / version / name).read_text(encoding="utf-8").replace(PLACE, str(scratch))


def needs_upgrade(version):
    at_head = f"INSERT INTO alembic_version VALUES ('{connection.HEAD}');"
    return at_head not in stored(version, "ratchet.sql", PLACE)


def restore_dump(version, scratch, state):
    state.mkdir()
    with closing(sqlite3.connect(state / "ratchet.db")) as db:
        db.executescript(f"BEGIN; {stored(version, 'ratchet.sql', scratch)} COMMIT;")


def import_log(version, scratch, state):
    (scratch / "log").write_text(stored(version, "events.jsonl", scratch))
    ok("db", "import", scratch / "log")


def as_then(now, then):
    """An answer without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return now


def events_in(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("opening", [restore_dump, import_log])
@pytest.mark.parametrize("version", VERSIONS)
def test_it_opens_whole(version, opening, repo, scratch, state):
    opening(version, scratch, state)
    assert ok("db", "verify", "--json").json["problems"] == []
    logged = events_in(stored(version, "events.jsonl", scratch))
    assert events_in(ok("db", "export").out) == logged

    repo.write("lever.txt", "1\n")
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "echo 1")
    for question, then in json.loads(stored(version, "answers.json", scratch)).items():
        now = ok(*question.split(), "--json", env=LATER).json
        assert as_then(now, then) == then, question
    assert new() not in {event["subject"] for event in logged}


@pytest.mark.parametrize("version", list(filter(needs_upgrade, VERSIONS)))
def test_an_upgrade_that_is_killed_before_its_commit_changes_nothing(version, repo, scratch, state):
    restore_dump(version, scratch, state)
    with closing(sqlite3.connect(state / "ratchet.db")) as db:
        before = list(db.iterdump())
    assert spawn([sys.executable, "-c", KILLED_UPGRADE], cwd=ROOT).code == -9
    with closing(sqlite3.connect(state / "ratchet.db")) as db:
        assert list(db.iterdump()) == before
    assert ok("task", "list", "--json").json


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_board_moves_whole_with_its_repo(version, repo, scratch, state, monkeypatch):
    restore_dump(version, scratch, state)
    repo.write("lever.txt", "1\n")
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "echo 1")
    questions = [
        question.split() for question in json.loads(stored(version, "answers.json", scratch))
    ]
    before = [ok(*question, "--json", env=LATER).out for question in questions]
    moved = repo.path.rename(scratch / "demo")
    monkeypatch.chdir(moved)
    for question, answer in zip(questions, before, strict=True):
        now = ok(*question, "--json", env=LATER).json
        assert now == json.loads(answer.replace(str(repo.path), str(moved))), question
    ok("db", "verify")


@pytest.mark.parametrize("version", VERSIONS)
def test_every_stored_event_is_as_the_catalogue_declares_it(version, scratch):
    for event in events_in(stored(version, "events.jsonl", scratch)):
        assert event["kind"] in catalogue.KINDS
        assert catalogue.problem(event["kind"], event["subject"], event["data"]) is None


@pytest.mark.parametrize("data", [{}, {"issue": [1], "adapter": {}}, {"issue": "x", "adapter": 1}])
def test_ill_shaped_events_that_the_first_release_imported_do_not_stop_the_upgrade(
    scratch, state, data
):
    restore_dump("0.1.0", scratch, state)
    insert = "INSERT INTO events VALUES (NULL, '', '/r', ?, ?, 'a', NULL, ?)"
    for subject, kind in (
        ("herd", "herd.dispatch"),
        ("herd", "herd.worker-exit"),
        ("herd", "herd.later"),
        ("loops", "loop.started"),
        ("T-0001", "delivery.submission"),
    ):
        sql(insert, subject, kind, json.dumps(data))
    ok("db", "migrate")
    lookups = [f"SELECT * FROM herd_{name}" for name in ("events", "workers", "turns")]
    migrated = list(map(sql, lookups))
    ok("db", "rebuild")
    assert list(map(sql, lookups)) == migrated
    assert "herd.dispatch does not fit" in ratchet("db", "verify").out
