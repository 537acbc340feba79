"""A delivery claim on the board lasts while its session shows signs of life."""

import json

import pytest

from ratchet import store
from ratchet.store import events
from tests.support.board import at, fire, held, sql, start
from tests.support.delivery import LocalDesk
from tests.support.run import ok

LATE = 1000  # Minutes: long after a silent session counts as dead.


def claim(repo):
    desk = LocalDesk(repo)
    desk.add("Port the parser")
    ok("deliver", "start", "--issue", 1, "--owner", "ann", env=as_worker(0))
    return desk


def as_worker(minutes):
    return at(minutes) | {"RATCHET_SESSION_ID": "worker"}


@pytest.mark.parametrize("is_registered", [True, False])
@pytest.mark.parametrize("beats", [True, False])
def test_a_heartbeat_keeps_the_claim(repo, is_registered, beats):
    if is_registered:
        start("worker", env=at(0))
    claim(repo)
    if beats:
        ok("deliver", "heartbeat", "--issue", 1, env=as_worker(LATE))
    start("other", env=at(LATE + 1))
    assert held() == (("in_progress", "worker") if beats else ("ready", None))
    ok("db", "verify")


def test_a_stored_heartbeat_that_renewed_nothing_still_verifies(repo):
    claim(repo)
    row = ("2027-01-01T00:00:00.000Z", str(repo.path), json.dumps({"text": "ann is at work."}))
    sql(
        "INSERT INTO events VALUES (99, ?, ?, 'T-0001', 'delivery.heartbeat', 'worker', NULL, ?)",
        *row,
    )
    ok("db", "verify")


def test_a_claim_that_ended_with_its_session_is_known_by_its_fields(repo):
    start("worker", env=at(0))
    desk = claim(repo)
    fire("SessionEnd.clear", "worker", env=at(1))
    assert desk.backend.records(1)[-1].data["returned_from"] == "worker"

    move = {"from": "ready", "to": "in_progress", "why": "Reworded", "taken_back_from": "worker"}
    with store.writing() as db:
        where = {"repo": str(repo.path), "subject": "T-0001", "session": "worker"}
        events.append(db, kind="task.status", data=move, **where)
    last = desk.backend.records(1)[-1]
    assert (last.kind, last.data) == ("claim", {"owner": "ann"})
