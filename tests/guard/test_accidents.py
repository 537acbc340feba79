"""Accidents of the kinds that people report, and their near misses. They are model-labelled."""

import json
from pathlib import Path

import pytest

_LINES = (Path(__file__).parent / "accidents.jsonl").read_text().splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in _LINES], ids=lambda case: case["id"])
def test_the_standard_profile_stops_accidents_and_nothing_else(world, case):
    verdict = world.judge(case["input"], case["cwd"], case["tool"], profile="standard")
    assert ("allow" if verdict == "allow" else "stop") == case["expect"], (verdict, case["input"])
