"""A worked example of each formula."""

import json
from typing import get_args

import pytest

from ratchet.evidence import confidence, inputs, queries, scores, targets
from ratchet.project import kinds
from tests.support.board import refused, sql
from tests.support.evidence import EXACT, artifact, defect, keep, record, verify
from tests.support.run import ok, ratchet

FACTORS = ("ambiguity", "terrain", "taste", "blastRadius", "reversibility")


@pytest.fixture
def work(repo):
    repo.commit({"app.py": "x = 1\n"})
    return repo


def layers():
    return ok("score", "confidence", "--json").json["layers"]


def test_time_is_another_name_for_speed():
    obstacle = {"leverage": 2, "certainty": 3, "time": 4, "risk": 5}
    winner = ok("score", "friction", json.dumps(obstacle), "--json").json["winner"]
    assert (winner["speed"], winner["priority"]) == (4, 120)


@pytest.mark.parametrize("path", ["guide.rst", "docs/Guide.RST", "guide.adoc", "guide.md"])
def test_a_page_is_docs_to_the_map_and_to_evidence(path):
    assert kinds.is_doc(path)
    assert targets.mode_of(path) == "docs"


def test_friction_is_the_product_of_four_clamped_factors():
    obstacles = [
        {"name": "Slow CI", "leverage": 4, "certainty": 5, "speed": 2, "risk": 3},
        {
            "name": "No data",
            "leverage": 99,
            "certainty": 9,
            "timeToUnblock": 7,
            "riskOfIgnoring": 0,
        },
    ]
    ranked = ok("score", "friction", json.dumps(obstacles), "--json").json
    assert [row["priority"] for row in ranked["ranking"]] == [10 * 9 * 7 * 1, 4 * 5 * 2 * 3]
    assert (ranked["runnerUp"]["name"], ranked["margin"]) == ("Slow CI", 510)
    out = ok("score", "friction", "-", stdin=json.dumps(obstacles)).out
    assert "Winner: No data\nRunner-up: Slow CI (margin 510)\nCannot see: " in out


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("friction", "[]", "no obstacle"),
        ("friction", '[{"leverage": 1}]', "one value for certainty"),
        ("friction", '[{"levrage": 1}]', "Its keys are"),
        ("aperture", '{"taste": 3}', "0, 1, 2"),
        ("aperture", '{"blast": 1}', "blastRadius"),
    ],
)
def test_bad_factors_are_refused(name, given, said):
    assert said in refused("score", name, given)


@pytest.mark.parametrize(
    ("values", "level", "needs_map"),
    [
        ((0, 0, 0, 1, 1), "A0", False),
        ((0, 0, 2, 0, 0), "A0", True),
        ((0, 2, 0, 1, 0), "A1", False),
        ((1, 2, 0, 1, 0), "A1", True),
        ((), "A2", False),
        ((2, 1, 1, 1, 1), "A2", False),
        ((2, 1, 1, 2, 1), "A3", True),
        ((2, 1, 1, 2, 2), "A3", True),
        ((2, 2, 1, 2, 2), "A4", True),
    ],
)
def test_aperture_is_a_sum_in_which_a_missing_factor_counts_one(values, level, needs_map):
    found = scores.aperture(dict(zip(FACTORS, values, strict=False)))
    assert (found["score"], found["level"]) == (sum(values) or 5, level)
    assert (found["mapRequired"], found["mayBuild"]) == (needs_map, level != "A4")


def test_a_required_map_opens_one_fog_loop_until_a_map_is_live(work):
    foggy = ("score", "aperture", '{"taste": 2}')
    assert ratchet(*foggy, env={"RATCHET_AGENT": "builder"}).out.startswith("ratchet score")
    for _ in range(2):
        assert "Pre-build map: required" in ok(*foggy).out
    artifact("README.md", kind="unknown-map")
    ok(*foggy)
    loops = ok("state", "get", "openLoops", "--json").json
    assert [(loop["text"][:4], loop["status"]) for loop in loops] == [("fog:", "closed")]


def test_the_artifact_layer(work):
    assert layers()["artifact"] is None
    defect("On nothing", severity="critical")
    artifact(holes=["No Windows"])
    for severity in inputs.SEVERITIES:
        defect(severity, severity=severity)
    layer = layers()["artifact"]
    assert (layer["score"], layer["band"]) == (100 - 15 - 25 - 15 - 8 - 3 - 3 - 10, "fragile")


def test_the_artifact_layer_follows_the_latest_verdict(work):
    artifact()
    for ruling, score in (("ASK", 85), ("REVERT", 70), ("REVERTED_AND_LEARNED", 70)):
        record("evolve", "log", "append", target="app.py", verdict=ruling)
        assert layers()["artifact"]["score"] == score
    run = verify()
    waiver = {"by": "platform", "reason": "No staging"}
    keep(
        run,
        seam={"seamMatch": "weak-proxy", "independentFromBuilderMethod": False, "waiver": waiver},
    )
    assert layers()["artifact"]["score"] == 90
    # The gate lets no such KEEP in, but an imported log can hold one.
    sql("UPDATE records SET data = json_set(data, '$.seam.waiver', NULL) WHERE status = 'KEEP'")
    assert layers()["artifact"]["score"] == 100 - 20 - 10
    keep(run, seam=EXACT)
    assert layers()["artifact"]["score"] == 100
    work.write("app.py", "x = 2\n")
    assert layers()["artifact"]["score"] == 90


def test_the_session_layer(work):
    assert layers()["session"]["score"] == 100 - 10 - 15
    ok("state", "set", "objective", "Ship")
    ok("state", "set", "nextAction", "Test")
    assert layers()["session"]["loopClear"]
    for severity in inputs.SEVERITIES:
        defect(severity, severity=severity)
    record("state", "append", "assumptions", text="Sorted")
    record("state", "append", "openLoops", text="Who calls it?")
    ok("state", "close", "openLoops", "loop-1", "--park", "--owner", "o", "--revisit-trigger", "t")
    artifact(holes=["one", "two"])
    ok("retract", artifact("README.md", holes=["three"])["id"], "--reason", "Wrong")
    layer = layers()["session"]
    assert (layer["score"], layer["loopClear"]) == (100 - 40 - 20 - 8 - 2 - 10 - 6 - 3, False)
    defect("Another", severity="critical")
    assert layers()["session"]["score"] == 0


def test_ledger_health_feeds_no_other_layer(work):
    defect(severity="info")
    for status in ("fail", "fail", "pass", "missing"):
        record("ledger", "update", "tests", name="A test", status=status)
    found = layers()
    assert (found["ledger"]["score"], found["session"]["score"]) == (100 - 10 - 2 * 8, 75)
    assert ok("score", "confidence").out.count("Cannot see: ") == 2


def test_a_verdict_with_no_known_ruling_is_counted_apart(work):
    for _ in range(2):
        record("evolve", "log", "append", target="app.py", verdict="ASK")
    sql("UPDATE records SET status = 'MAYBE' WHERE id = 'verdict-1'")
    assert ok("score", "confidence", "--json").json["verdicts"] == {"counted": 1, "malformed": 1}
    assert get_args(inputs.Ruling) == queries.RULINGS


def test_the_bands():
    assert [confidence.band(score) for score in (85, 84, 65, 64, 40, 39, 20, 19)] == [
        *("ship-ready", "converging", "converging", "contested"),
        *("contested", "fragile", "fragile", "blocked"),
    ]
