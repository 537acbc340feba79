"""Whatever a release stored opens whole, and gives at least the answers that it gave then."""

import json
import sqlite3
from contextlib import closing

import pytest

from ratchet.store import catalogue
from tests.stored import FOLDER, LATER, PLACE
from tests.support.board import new
from tests.support.run import ok

VERSIONS = sorted(path.name for path in FOLDER.iterdir())


def stored(version, name, scratch):
    return (FOLDER / version / name).read_text(encoding="utf-8").replace(PLACE, str(scratch))


def restore_dump(version, scratch, state):
    state.mkdir()
    with closing(sqlite3.connect(state / "ratchet.db")) as db:
        db.executescript(f"BEGIN; {stored(version, 'ratchet.sql', scratch)} COMMIT;")
    ok("db", "migrate")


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


@pytest.mark.parametrize("version", VERSIONS)
def test_every_stored_event_is_as_the_catalogue_declares_it(version, scratch):
    for event in events_in(stored(version, "events.jsonl", scratch)):
        assert event["kind"] in catalogue.KINDS
        assert catalogue.problem(event["kind"], event["subject"], event["data"]) is None
