"""Estimates, days, and the one total over sessions, loops and the herd."""

import time
from functools import partial

import pytest

from ratchet import store
from ratchet.store import events
from ratchet.usage import costs, rates
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens
from ratchet.worker import prices
from tests.support import rollout
from tests.support.board import at, claimed, start
from tests.support.run import ok
from tests.support.transcript import prompt, response, usage, write
from tests.usage.reading import report, spent

HAIKU = "claude-haiku-4-5"  # Its output is listed at $5 for a million tokens.
WEIGHTS = "[usage.weights]\nown = { input = 1, cache_write = 1, cache_read = 1, output = 2 }\n"
MILLION = 10**6
ITEM = {"issue": 1, "ref": "T-0001"}
LAUNCH = {"adapter": "claude", "process": "1", "boot": "", "log": "log", "claims": 0, "retries": 0,
          "answers": []}  # fmt: skip


def test_a_model_with_no_weight_gets_an_estimate_that_is_marked(repo):
    repo.write("ratchet.toml", WEIGHTS)
    write("s", response("a", 1, MILLION, model="own"), response("b", 2, MILLION, model=HAIKU))
    found = report("--by", "model")
    rows = {row["model"]: (row["cost"], row["estimated_cost"]) for row in found["rows"]}
    assert rows == {"own": (2, None), HAIKU: (None, 5)}
    assert (found["cost"], found["estimated_cost"]) == (None, 7)
    table = ok("usage", "--by", "model").out.splitlines()
    assert [line.split()[-1] for line in table[1:4]] == ["≈$5.00", "$2.00", "≈$7.00"]
    assert table[4].startswith("≈ marks an estimate")

    write("s", response("c", 3, 1, model="no-such-model"))
    assert report()["estimated_cost"] is None


def test_cached_rates_agree_with_the_workers_prices_and_spare_the_price_list(monkeypatch):
    list_price = partial(prices.of_total, weights={})
    rates.remember({HAIKU, "no-such-model"}, list_price)
    cached = rates.Rates({}, lambda *_: pytest.fail("The price list was loaded."))
    used = Tokens(1000, 2000, 3000, 4000, 500)
    assert cached(HAIKU, used).cost == pytest.approx(list_price(HAIKU, used).cost)
    assert cached("no-such-model", used) == Spend(10_000, None)

    monkeypatch.setenv("RATCHET_NOW", at(9 * 24 * 60)["RATCHET_NOW"])
    assert rates.Rates({}, lambda *_: Spend(0, 0.0))(HAIKU, used).cost == 0


def test_a_task_and_a_session_have_a_cost_so_far():
    task = claimed("s", env=at(2))
    write("s", *(response(n, n, MILLION, model=HAIKU) for n in (1, 3)))
    price = partial(prices.of_total, weights={})
    assert (costs.of_task(task, price).dollars, costs.of_session("s", price).dollars) == (5, 10)


def test_days_are_local_and_in_order(monkeypatch):
    write("s", response("a", 1, 1), response("b", 9 * 60 + 29, 10), response("c", 9 * 60 + 30, 100))
    try:
        with monkeypatch.context() as patched:
            patched.setenv("TZ", "IST-5:30")
            time.tzset()
            assert list(spent("day").items()) == [("2026-01-31", 11), ("2026-02-01", 100)]
    finally:
        time.tzset()


@pytest.fixture
def record(repo, monkeypatch):
    def append(minutes, kind, subject, **data):
        with monkeypatch.context() as patched:
            patched.setenv("RATCHET_NOW", at(minutes)["RATCHET_NOW"])
            with store.writing() as db:
                where = {"repo": str(repo.path), "subject": subject, "session": "terminal"}
                events.append_unchecked(db, kind=kind, data=data, **where)

    return append


def sources(*args):
    overall = report(*args)["overall"]
    parts = [overall | {"source": "all"}, *overall["sources"]]
    return {part["source"]: (part["tokens"], part["estimated_cost"]) for part in parts}


@pytest.mark.parametrize("has_hooks", [True, False])
def test_a_herd_worker_is_counted_once_from_its_transcript_and_its_event(record, has_hooks):
    record(10, "herd.dispatch", "herd", owner="herd-a-1", **ITEM, **LAUNCH)
    if has_hooks:
        start("w", env=at(11) | {"RATCHET_SESSION_ID": "herd-a-1"})
    worked = response("a", 12, usage(cache_read=MILLION, output=MILLION), model=HAIKU)
    write("w", prompt(11), worked | {"entrypoint": "sdk-cli"})
    write("person", prompt(11), response("b", 12, MILLION, model=HAIKU, entrypoint="cli"))
    assert sources()["herd"] == (2 * MILLION, 5.1)

    reported = {"tokensOut": MILLION, "costUsd": 6}
    record(20, "herd.worker-exit", "herd", usage=reported, ending="clean", exitCode=0, **ITEM)
    write("later", prompt(21), response("c", 22, MILLION, model=HAIKU, entrypoint="sdk-cli"))
    assert sources() == {
        "all": (4 * MILLION, 16),
        "sessions": (2 * MILLION, 10),
        "loops": (0, None),
        "herd": (2 * MILLION, 6),
    }


def test_the_herds_reviewers_count_too(record):
    record(10, "herd.review", "herd", reviewer="reviewer-1", head="abc", **ITEM, **LAUNCH)
    start("r", env=at(11) | {"RATCHET_SESSION_ID": "herd-reviewer-1"})
    write("r", response("a", 12, MILLION, model=HAIKU))
    ending = {"ending": "clean", "exitCode": 0, "verdict": "approve", "text": ""}
    record(20, "herd.review-exit", "herd", usage={"costUsd": 6}, **ending, **ITEM)
    assert sources()["all"] == sources()["herd"] == (MILLION, 6)


def test_a_loop_is_counted_once_whether_or_not_its_agent_left_a_transcript(record):
    record(1, "loop.started", "loops", run="R-0001", loop="torque", name="src", settings={})
    record(3, "loop.call", "loop/R-0001", run="R-0001", purpose="plan", tokens=100, cost=1.0)
    assert ok("usage").out == "in all: 100 tokens, ≈$1.00 (loops 100 tokens, ≈$1.00)\n"

    rollout.write("t", rollout.head("t", 4, originator="codex_exec"), rollout.turn(4))
    rollout.write("t", rollout.response("a", 5, 20))
    record(6, "loop.call", "loop/R-0001", run="R-0001", purpose="judge", tokens=20, cost=0.5)
    assert sources()["all"] == sources()["loops"] == (120, 1.5)
    assert report()["tokens"] == 20
    assert sources("--since", "2026-01-31T09:04Z")["all"] == (20, 0.5)
