"""Every command in the evidence skills and agents is run as written, on the example they share."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.support import board, evidence, mentions, skills
from tests.support.run import ROOT, hook, ok, ratchet, spawn

AGENTS = ["builder", "auditor", "scribe"]
FLAWED = 'import sys\n\nif sys.argv[1:]:\n    print(",".join(sys.argv[1:]))\n'
FIXED = "import csv, sys\n\nif sys.argv[1:]:\n    csv.writer(sys.stdout).writerow(sys.argv[1:])\n"
TESTS = """\
import subprocess, sys

def export(*row):
    return subprocess.check_output([sys.executable, "export.py", *row], text=True)

def test_comma():
    assert export("Lee, Ann", "5") == '"Lee, Ann",5\\n'

def test_empty():
    assert export() == ""
"""
# The file that an agent would have written by the time that it runs a page's command.
WORK = {
    ("unknowns", "ratchet artifact add"): (".ratchet/unknowns-map.md", "# Unknowns\n"),
    ("build", "ratchet artifact add"): ("export.py", FLAWED),
    ("patch", "ratchet defect resolve"): ("export.py", FIXED),
    ("evolve", "ratchet evolve verify"): ("export.py", FIXED),
    ("handoff", "ratchet task handoff"): (".ratchet/handoff.md", "First move: run `pytest`.\n"),
}


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    ignored = ".worktrees/\n.ratchet/\n__pycache__/\n"
    repo.commit({"tests/test_export.py": TESTS, "pytest.ini": "", ".gitignore": ignored})
    return repo


@pytest.fixture
def under_way(project):
    """The example, built and attacked, in its worktree, with a task held."""
    follow("lock", "auction", "build", "attack")
    board.start("s1")
    board.claimed("s1")
    return project


def follow(*names):
    """Run the pages' commands, each of which must succeed. Gives what they printed."""
    printed = []
    for name in names:
        for command in skills.commands(skills.page(name)):
            for (page, start), (path, content) in WORK.items():
                if page == name and command.startswith(start):
                    Path(path).parent.mkdir(exist_ok=True)
                    Path(path).write_text(content)
            ran = run(command)
            assert ran is None or ran.code == 0, f"{name}: {command}\n{ran.out}{ran.err}"
            printed += [ran.out] if ran else []
    return "".join(printed)


def run(command):
    # With none of these, splitting the words is all that a shell would do.
    assert not re.search(r'[$`"*?;&|(){}\n]', re.sub(r"'[^'\n]*'", "", command)), command
    program, *args = shlex.split(command)
    if program == "cd":
        return os.chdir(*args)
    if program != "ratchet":
        return spawn([program, *args])
    if "<" in args:
        return ratchet(*args[:-2], stdin=Path(args[-1]).read_bytes())
    return ratchet(*args)


def state(key):
    return ok("state", "get", key, "--json").json


def levels():
    rows = re.findall(r"^\| (A\d) \| (.+) \|$", skills.page("ignite"), re.M)
    return {level: steps.split(", ") for level, steps in rows}


@pytest.mark.slow
def test_ignite_and_its_steps_take_an_empty_ledger_to_closed_work(project):
    assert "Pre-build map: required" in follow("ignite")
    follow(*levels()["A3"])
    assert levels()["A3"] == skills.STEPS
    confidence = ok("score", "confidence", "--json").json
    assert confidence["layers"]["session"]["loopClear"]
    assert confidence["closure"]["closed"]
    assert [defect["proof"] for defect in state("defects")] == ["executed", "executed"]
    assert not state("dirty")
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("total", [0, 3, 5, 7, 9])
def test_ignite_lists_the_steps_that_the_score_gives(repo, total):
    names = ["ambiguity", "blastRadius", "reversibility", "terrain", "taste"]
    factors = {name: min(2, max(0, total - 2 * place)) for place, name in enumerate(names)}
    scored = ok("score", "aperture", json.dumps(factors), "--json").json
    steps = ["unknowns" if step == "map" else step for step in scored["sequence"]]
    assert levels()[scored["level"]] == steps


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("loop", "state get nextAction", "blocked-needs-human"),
        ("mechanism", "state get bottleneck", "totals drift"),
        ("push", "state get assumptions", "killed"),
        ("evolve", "evolve status", "1 KEEP, 0 REVERT, 0 ASK, 1 REVERTED_AND_LEARNED"),
        ("repo-audit", "ledger get", "(e2e, missing)"),
        ("qa-ledger", "ledger get", "(unit, fail)"),
        ("prompt-audit", "state get openLoops", "prompt-audit.md"),
        ("handoff", "task show 1", "First move: run `pytest`."),
    ],
)
@pytest.mark.slow
def test_a_skill_writes_its_result_back(under_way, monkeypatch, name, written, expected):
    monkeypatch.setenv("RATCHET_SESSION_ID", "s1")
    assert expected not in ok(*written.split()).out
    follow(name)
    assert expected in ok(*written.split()).out


def test_burn_kills_parks_and_keeps(under_way):
    evidence.artifact(None, id="export-sql", title="Export by SQL")
    follow("burn")
    assert [loop["status"] for loop in state("openLoops")] == ["parked", "closed"]
    assert [artifact["status"] for artifact in state("artifacts")] == ["v0", "superseded"]


def test_status_writes_nothing(under_way):
    before = board.sql("SELECT count(*) FROM events")
    assert "Export orders as one CSV" in follow("status")
    assert board.sql("SELECT count(*) FROM events") == before


def test_the_repro_that_attack_files_fails_until_the_patch(under_way):
    assert "exited 1" in ratchet("defect", "resolve", "def-1", "--evidence", "None yet").err


def test_the_scribe_records_what_the_builder_and_the_auditor_hand_back(project, monkeypatch):
    follow("lock")
    project.write("export.py", FIXED)
    for role in ("builder", "auditor"):
        *reads, write = skills.commands(skills.page(role))
        monkeypatch.setenv("RATCHET_AGENT", role)
        assert [run(read).code for read in reads] == [0] * len(reads)
        refused = run(write)
        assert (refused.code, refused.out.strip()) == (1, write)
        monkeypatch.setenv("RATCHET_AGENT", "scribe")
        assert run(write).code == 0
    follow("scribe")
    assert [defect["artifact"] for defect in state("defects")] == ["csv-export"]
    assert not state("dirty")


def test_the_guard_objects_to_no_command(repo):
    script = [c for name in (*skills.ALL, *AGENTS) for c in skills.commands(skills.page(name))]
    assert hook("PreToolUse.Bash", tool_input={"command": "\n".join(script)}).out == ""


@pytest.mark.parametrize("name", skills.ALL)
def test_a_skill_is_short_whole_and_listed_only_if_the_model_needs_it(name):
    text, folder = skills.page(name), skills.SKILLS / name
    _, head, body = text.split("---\n", 2)
    settings = dict(line.split(": ") for line in head.splitlines())
    assert len(settings.pop("description")) <= 90
    hidden = {"disable-model-invocation": "true"} if name in skills.FOR_PEOPLE else {}
    assert settings == {"name": name} | hidden
    assert (folder / "agents" / "openai.yaml").exists() == bool(hidden)
    assert "**Stop**" in body
    assert len(body.splitlines()) <= 60
    found = [command for command in skills.commands(body) if command.startswith("ratchet ")]
    assert len(found) == len(mentions.in_markdown(body)), "a command would go unrun"
    templates = {path.name for path in folder.glob("*.md")} - {"SKILL.md"}
    assert set(re.findall(r"\]\((.+?)\)", body)) == templates
    assert [t for t in templates if skills.commands((folder / t).read_text())] == []
    assert f"`{name}`" in (ROOT / "docs" / "skills.md").read_text(encoding="utf-8")


def test_no_skill_goes_untested():
    shipped = {path.name for path in skills.SKILLS.iterdir()}
    assert shipped - {"ratchet-tasks", "ratchet-pdf"} == {*skills.ALL, *skills.DELIVERY}
