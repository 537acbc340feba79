"""`ratchet doctor cold-start`."""

import json

import pytest

from tests.support.evidence import artifact, defect, record
from tests.support.run import ok, ratchet

FILE = ".ratchet/cold-start.json"


@pytest.fixture(autouse=True)
def _repo(repo):
    repo.commit({"docs/old.md": "# Old plan\n", "docs/new.md": "# New plan\n"})


@pytest.fixture
def superseded():
    ok("state", "set", "objective", "Ship")
    ok("state", "set", "nextAction", "Test")
    artifact("docs/old.md", title="Old plan")
    artifact("docs/new.md", title="New plan")
    ok("retract", "art-1", "--reason", "Wrong", "--superseded-by", "art-2")


def problems():
    ran = ratchet("doctor", "cold-start", "--json")
    found = [f"{c['status']} {c['check']}" for c in ran.json["checks"] if c["status"] != "ok"]
    assert ran.code == any(problem.startswith("fail") for problem in found)
    return found


def test_warnings_do_not_fail():
    artifact(kind="probe")
    assert problems() == ["warn objective", "warn next-action", "warn live-probes"]
    assert "still live: art-1" in ok("doctor", "cold-start").out


def test_dead_work_fails(superseded):
    assert problems() == []
    defect(artifact="art-2")
    ok("retract", "art-2", "--reason", "Wrong too")
    assert problems() == ["fail newest-artifact", "fail defects-on-dead-work"]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("Finish art-1.", ["fail next-names-dead-work"]),
        ("Polish the old plan", ["fail next-names-dead-work"]),
        ("Edit docs/old.md", ["fail next-names-dead-work"]),
        ("Finish art-12, the bold plan", []),
        ("/ratchet:build the parser", ["fail fog-before-build"]),
        ("Map it before we build", []),
    ],
)
def test_the_next_step(superseded, step, expected):
    record("state", "append", "openLoops", text="fog: who calls it?")
    ok("state", "set", "nextAction", step)
    assert problems() == expected


def test_a_name_that_a_live_artifact_has_taken_over_is_not_dead(superseded):
    record("artifact", "add", revises="art-1")
    ok("state", "set", "nextAction", "Polish the old plan in docs/old.md")
    assert problems() == []


@pytest.mark.parametrize(
    ("check", "level", "bad", "good"),
    [
        ("valid-as-of", "warn", "Today", "Valid as of 2026-01-31"),
        ("base-qualified-git", "fail", "We are 3 commits ahead.", "3 commits ahead of release"),
        ("base-qualified-git", "fail", "ahead 1, behind 2", "origin/dev: 1 ahead, 2 behind"),
        ("base-qualified-git", "fail", "2 behind the remote", "2 behind main"),
        ("no-retracted-claims", "fail", "\nSee the Old plan", "\nSee the Old plan [RETRACTED]"),
        ("retracted-title", "fail", "# Plan\n[RETRACTED]", "# [RETRACTED] Plan"),
        ("supersession-link", "warn", "Replaced", "Replaced by docs/new.md."),
    ],
)
def test_a_surface(repo, superseded, check, level, bad, good):
    surface = {"glob": "**/old.*", "kind": "plan", "checks": [check]}
    repo.write(FILE, json.dumps({"surfaces": [surface]}).encode("utf-16"))
    repo.write("docs/old.md", bad)
    assert problems() == [f"{level} {check} docs/old.md"]
    repo.write("docs/old.md", good.encode("utf-16"))
    assert problems() == []


def test_what_cannot_be_checked_warns_and_outside_files_are_not_read(repo, superseded):
    outside = repo.write("../outside.md", "3 ahead")
    (repo.path / "link.md").symlink_to(outside)
    places = [{"path": path} for path in ("../outside.md", str(outside), "link.md", "missing.md")]
    places += [{"glob": glob} for glob in ("../*.md", "/*", "link.*", "*.rst")]
    surfaces = [place | {"checks": ["base-qualified-git"]} for place in places]
    surfaces.append({"path": "README.md", "checks": ["spelling"]})
    repo.write(FILE, json.dumps({"surfaces": surfaces}))
    assert problems() == ["warn surface"] * 8 + ["warn spelling"]


@pytest.mark.parametrize("text", ["{", "[]", '{"surfaces": [1]}', '{"surfaces": [{"path": "a"}]}'])
def test_a_broken_list_fails_the_scan_but_not_the_receipt(repo, superseded, text):
    repo.write(FILE, text)
    assert problems() == [f"fail {FILE}"]
    assert "0 warn, 1 fail" in ok("receipt").out
