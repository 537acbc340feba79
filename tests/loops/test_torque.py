"""`torque`, `status`, `log` and `tighten`, with agents that are shell scripts."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from ratchet.loops import runs, settings
from tests.support.run import ok, ratchet
from tests.support.torque import (
    APP,
    BREAKING,
    HARMLESS,
    TEST_COMMAND,
    files_of,
    furnish,
    in_turn,
    run_branch,
    torque,
)

SWALLOWING = "def read():\n    try:\n        return open('x')\n    except OSError:\n        pass\n"


def attempts(repo):
    return runs.latest(str(repo.path), "terminal").attempts


def test_one_click_lands_and_one_is_rolled_back(repo):
    furnish(repo)
    repo.write("src/app.py", "mine, uncommitted")
    repo.write("notes.txt", "mine, untracked")
    before = files_of(repo)
    ran = torque(in_turn(f"rm .git; {HARMLESS}", BREAKING), "--verbose", clicks=2)
    branch = run_branch(repo)
    assert ran.code == 1, ran.err
    assert re.fullmatch(r"ratchet/src-\d{8}-\d{6}", branch)
    click = repo.git("rev-parse", "--short=7", f"{branch}~")
    for said in (
        "target: src",
        f"tests: {TEST_COMMAND}",
        f"click 1: passed {click} · score",
        "click 2: rolled back (tests)",
        "proposal: Break it",
        "stopped: finished",
        f"Next: `ratchet tighten && git merge {branch}`",
    ):
        assert said in ran.out
    assert repo.git("show", f"{branch}:src/app.py") == APP + "LIMIT = 1"
    assert repo.git("show", f"{branch}:docs/src-ratchet.md") == ok("log", "--raw").out.strip()
    assert files_of(repo) == before
    assert repo.git("status", "--porcelain") == "M src/app.py\n?? notes.txt"
    totals = "2 of 2 clicks · 1 landed · 1 rolled back · score"
    assert all(totals in out for out in (ran.out, ok("status").out, ok("log", "-t", "src/").out))
    state = json.loads((repo.path / ".ratchet-state.json").read_text())
    assert state == ok("status", "--json").json["run"]
    assert (state["state"], state["landed"]) == ("finished", 1)


def test_each_crossed_boundary_is_discarded_with_its_reason(repo):
    rules = {"auth": "no-modify", "data": "no-delete", "[id]": "preserve-pattern"}
    listed = [f'{{path = "src/{p}", rule = "{r}", reason = "why {p}"}}' for p, r in rules.items()]
    files = {f"src/{folder}/a.txt": "a\n" for folder in rules}
    furnish(repo, f"boundaries = [{', '.join(listed)}]", **files)
    crossings = [
        ("auth", "echo >> src/auth/a.txt"),
        ("auth", "touch src/auth/b.txt"),
        ("data", "mv src/data/a.txt src/data/b.txt"),
        ("[id]", "touch 'src/[id]/b.txt'"),
        ("[id]", "rm 'src/[id]/a.txt'"),
    ]
    allowed = "echo >> src/data/a.txt; touch src/data/b.txt; echo >> 'src/[id]/a.txt'"
    torque(in_turn(*(script for _, script in crossings), allowed), clicks=6)
    *refused, kept = attempts(repo)
    assert [(a["judge"], a["reason"].rpartition(": ")[2]) for a in refused] == [
        ("boundaries", f'"why {folder}"') for folder, _ in crossings
    ]
    assert kept["status"] == "kept"


def test_gutted_tests_a_lower_score_and_no_gain_are_discarded(repo):
    furnish(repo)
    scripts = {
        "test integrity": f"{BREAKING}; rm tests/test_app.py",
        "scope": "echo >> README.md",
        "scan": f'printf "{SWALLOWING}" > src/reader.py',
    }
    ran = torque(in_turn(*scripts.values(), HARMLESS), "--require-gain", clicks=4)
    assert ran.code == 2
    assert [a["judge"] for a in attempts(repo)] == [*scripts, "scan"]
    assert "the score fell" in ran.out
    assert "--require-gain" in ran.out
    assert ratchet("tighten").code == 1


@pytest.mark.parametrize(
    ("flags", "files", "said"),
    [
        (["--agents", "6"], {}, "--agents"),
        (["--focus", "speed"], {}, "'speed' is not one of"),
        (["-t", "../elsewhere"], {}, "no target"),
        (["--agent", "api"], {}, "single file"),
        (["--no-branch"], {}, "clean checkout. Commit notes.txt"),
        ([], {".ratchet.yml": "boundaries: [{path: src, rule: frozen}]"}, "boundaries[0].rule"),
        ([], {"src/app.py": "double = abs\n"}, "tests are red"),
    ],
)
def test_a_run_that_cannot_start_exits_3_and_leaves_nothing(repo, flags, files, said):
    furnish(repo, **files)
    repo.write("notes.txt", "mine")
    ran = torque(HARMLESS, *flags)
    assert (ran.code, run_branch(repo), ok("status", "--json").json["run"]) == (3, "", None)
    assert said in ran.err


def test_a_dry_run_commits_nothing_and_without_auto_commit_there_is_one_patch(repo):
    furnish(repo, "defaults.auto_commit = false")
    refs = repo.git("show-ref")
    assert "1 would land" in torque(HARMLESS, "--dry-run").out
    ran = torque(HARMLESS, clicks=2)
    assert (ran.code, repo.git("show-ref")) == (0, refs)
    repo.git("apply", re.search(r"patch: (.*\.patch)", ran.out)[1])
    assert (repo.path / "src/app.py").read_text() == APP + "LIMIT = 1\n" * 2


def test_no_branch_fast_forwards_until_the_user_edits(repo):
    furnish(repo)
    app = repo.path / "src/app.py"
    repo.git("remote", "add", "origin", "../elsewhere")
    ran = torque(HARMLESS, "--no-branch")
    assert (ran.code, "branch: main. Next: `git push`." in ran.out) == (0, True)
    assert (app.read_text(), repo.git("status", "--porcelain")) == (APP + "LIMIT = 1\n", "")
    assert (repo.path / "docs/src-ratchet.md").is_file()
    assert "main itself" in ratchet("tighten", "--pr").err
    head = repo.git("rev-parse", "HEAD")
    ran = torque(f"{HARMLESS}; echo mine > {app}", "--no-branch", clicks=2)
    assert (app.read_text(), repo.git("rev-parse", "HEAD")) == ("mine\n", head)
    assert (ran.code, len(attempts(repo))) == (1, 1)
    assert "+LIMIT = 1" in Path(re.search(r"patch: (.*\.patch)", ran.out)[1]).read_text()


def test_of_a_swarm_the_largest_gain_wins(repo):
    furnish(repo, **{"src/reader.py": SWALLOWING})
    fix = "sed 's/pass/raise/' src/reader.py > new; mv new src/reader.py"
    script = f"if grep -q '^- errors:'; then {fix}; else touch src/small.txt; fi"
    assert "2 issues fixed" in torque(script, "--swarm", "--focus", "quality,errors").out
    assert sorted((a["candidate"], a["focus"], a["status"]) for a in attempts(repo)) == [
        (1, "quality", "discarded"), (2, "errors", "kept"), (3, "quality", "discarded"),
    ]  # fmt: skip
    assert len(repo.git("worktree", "list").splitlines()) == 1


@pytest.mark.slow
def test_the_red_team_rejects_only_a_true_regression_and_its_test_never_ships(repo):
    furnish(repo)

    def add_test(name, claim):
        return f"printf 'def test_{name}():\\n    assert {claim}\\n' >> tests/test_app.py"

    # The click's own test fails on the old code, which must not hide the regression.
    subtle = "echo 'double = lambda n: abs(n) * 2' >> src/app.py; "
    subtle += add_test("own", "double(-3) == 6")
    scripts = [subtle, add_test("red", "double(-1) == -2"), HARMLESS]
    scripts += [add_test("red", "double(1) == 3"), HARMLESS, BREAKING]
    torque(in_turn(*scripts), "--adversarial", clicks=3)
    assert [(a["status"], a["red_team"]) for a in attempts(repo)] == [
        ("discarded", "rejected"),
        ("kept", "inconclusive: its test fails on the old code too"),
        ("kept", "inconclusive: it wrote no test"),
    ]
    assert "test_red" not in repo.git("show", f"{run_branch(repo)}:tests/test_app.py")


@pytest.mark.slow
def test_harden_takes_only_tests_that_run_and_then_clicks_are_normal(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    repo.git("rm", "-q", "ratchet.toml")
    repo.commit({"src/app.py": APP})
    case = (
        "import unittest, app\\nclass Doubling(unittest.TestCase):\\n"
        "    def test_it(self):\\n        self.assertEqual(app.double(2), 4)\\n"
    )
    run, idle = (f"mkdir -p tests; printf '{case}' > tests/{name}.py" for name in ("test_a", "a"))
    ran = torque(in_turn(HARMLESS, run, idle, BREAKING, HARMLESS), clicks=5)
    assert "modes: harden" in ran.out
    assert [(a["status"] == "kept", a["judge"]) for a in attempts(repo)] == [
        (False, "scope"), (True, "scan"), (False, "tests"), (False, "tests"), (True, "scan"),
    ]  # fmt: skip
    assert "does not run tests/a.py" in ran.out
    assert "stopped: there are still no tests" in torque("true", clicks=5).out


@pytest.mark.parametrize(("pushed", "base"), [(["main", "topic"], "topic"), (["main"], "main")])
@pytest.mark.slow
def test_tighten_pushes_the_branch_and_opens_one_pull_request(repo, hub, pushed, base):
    furnish(repo)
    repo.git("switch", "-q", "-c", "topic")
    repo.git("remote", "add", "origin", str(hub.bare.path))
    repo.git("push", "-q", "origin", *pushed)
    torque(f"{HARMLESS}; echo 'a | <b>'")
    branch = run_branch(repo)
    repo.git("switch", "-q", branch)
    assert "Renew the token" in ratchet("tighten", "--pr", env={"GITHUB_TOKEN": "expired"}).err
    assert hub.bare.tip(branch) is None
    hub.fail("POST .*/pulls", 502, after=True)
    for _ in range(2):
        assert "/acme/demo/pull/1" in ok("tighten", "--pr", "--draft").out
    (pull,) = hub.find_pulls("all")
    assert (pull["head"]["ref"], pull["base"]["ref"], pull["draft"]) == (branch, base, True)
    assert pull["title"].startswith("Ratchet src: 1 click, score ")
    body = pull["body"]
    assert body == (repo.path / "docs/src-ratchet.md").read_text()
    assert "finished, tightened" in body
    assert r"| a \| \<b\> |" in body
    assert repo.git("ls-remote", "origin", branch).startswith(repo.git("rev-parse", "HEAD"))
    assert repo.git("status", "--porcelain") == ""


def test_init_shows_what_it_detects_in_lines_that_work(repo):
    repo.commit({"package.json": '{"scripts": {"test": "jest"}}', "lib/a.js": ""})
    ok("init", "--force")
    config = repo.path / "ratchet.toml"
    config.write_text(re.sub(r"(?m)^# (?=defaults|targets)", "", config.read_text()))
    loaded = settings.load(str(repo.path))
    assert loaded.defaults.test_command == "npm test"
    assert loaded.targets == (settings.NamedTarget("lib", "lib/"),)


# No reading of the diff sees that this replaces a test.
SHADOWING = "echo 'globals().update(test_double=int)' >> tests/test_app.py"


@pytest.mark.slow
def test_the_tests_as_they_were_must_pass_on_the_new_code(repo):
    furnish(repo)
    adding = "printf 'def test_one():\\n    assert double(1) == 2\\n' >> tests/test_app.py"
    scripts = {
        f"{BREAKING}; {SHADOWING}": "discarded",
        f"{HARMLESS}; {adding}; touch tests/test_new.py": "kept",
        "echo 'globals().update(test_double=int, test_one=int)' >> tests/test_app.py": "kept",
        BREAKING: "discarded",
    }
    torque(in_turn(*scripts), clicks=len(scripts))
    assert [a["status"] for a in attempts(repo)] == list(scripts.values())
    assert all("as they were" in a["reason"] for a in attempts(repo) if a["reason"])


def test_a_test_class_that_no_longer_runs_hides_nothing(repo):
    case = "class {}:\n    def test_it(self):\n        self.assertEqual(app.double({}), {})\n"
    head = "import unittest\nfrom src import app\n"
    original = case.format("A(unittest.TestCase)", 2, 4)
    other = case.format("B(unittest.TestCase)", 0, 0).replace("test_it", "test_zero")
    command = f'"{sys.executable}" -m unittest discover -s tests'
    files = {
        "tests/test_app.py": head + original,
        "new.txt": head + original + other + "globals().pop('A')\n",
        "ratchet.toml": f"[loop]\ndefaults.test_command = '{command}'\n",
    }
    furnish(repo, **files)
    assert "as they were" in torque(f"{BREAKING}; cp new.txt tests/test_app.py").out


@pytest.mark.parametrize("flags", [[], ["--no-branch"]])
def test_the_log_never_replaces_a_file_of_the_users(repo, flags):
    furnish(repo, **{"docs/src-ratchet.md": "Mine\n"})
    before = files_of(repo)
    ran = torque(HARMLESS, *flags)
    assert (ran.code, files_of(repo), run_branch(repo)) == (3, before, "")
    assert "docs/src-ratchet.md was not written" in ran.err


def test_an_agent_that_cannot_start_exits_3_and_hides_no_earlier_run(repo):
    furnish(repo)
    good = torque(HARMLESS, "--json", "--model", "m1").json
    assert good == ok("log", "--json").json | {"patch": None, "cost": None}
    assert [(a["status"], a["files"]) for a in good["attempts"]] == [("kept", ["src/app.py"])]
    ran = torque("nosuchagent --go", clicks=2)
    assert (ran.code, "stopped" in ran.out, "nosuchagent" in ran.err) == (3, False, True)
    assert run_branch(repo) == good["branch"]
    assert "agent: shell m1" in ok("log").out
    tightened = ok("tighten", "--json").json
    assert (tightened["run"], tightened["log"]) == (good["run"], "docs/src-ratchet.md")
