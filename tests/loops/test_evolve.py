"""`ratchet evolve TARGET`, with shell agents."""

import hashlib
import subprocess
import sys

import pytest

from tests.support.run import ROOT, ok, ratchet

GOOD = "echo 'value=2' > app.sh; echo 'Next edge: negative values'; echo 'Raise the value'"


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit({"app.sh": "value=1\n", "notes.md": "Notes\n", "test_app.sh": "exit 1\n"})
    repo.write("check.sh", '. ./app.sh; [ "$value" = 2 ]\n')  # Uncommitted, as a new test is.


def evolve(agent, *flags, target="app.sh", test="sh check.sh"):
    flags = [*flags, *(["--test", test] if test else [])]
    return ratchet("evolve", target, "--goal", "Two", "--agent-command", agent, *flags)


def test_a_keep_is_a_patch_with_its_proof_in_the_ledger(repo):
    before = repo.git("status", "--porcelain")
    ran = evolve(f"grep -q 2 app.sh && echo value=3 > app.sh || {{ {GOOD}; }}")
    assert ran.code == 0, ran.err
    assert "1  KEEP  Raise the value\n2  REVERT\n   test: `sh check.sh` exited 1" in ran.out
    assert repo.git("status", "--porcelain") == before
    keep, revert = ok("evolve", "log", "--json").json
    assert (keep["proof"], keep["runs"], revert["verdict"]) == ("executed", ["run-1"], "REVERT")
    assert keep["hash"] == hashlib.sha256(b"value=2\n").hexdigest()
    assert "exited 1 with app.sh emptied" in keep["seam"]["method"]
    assert "run: evolve app.sh · finished" in ok("status").out
    assert "| 1 | kept | Raise the value |" in ok("log", "--raw").out
    assert ok("evolve", "next").out == "negative values\n"
    subprocess.run(ran.out.partition("To take the result: ")[2].split("\n")[0], shell=True)
    assert (repo.path / "app.sh").read_text() == "value=2\n"


def test_write_changes_the_file_unless_the_user_did(repo):
    ran = evolve(f"echo mine > '{repo.path}/app.sh'; {GOOD}", "--write")
    assert (ran.code, (repo.path / "app.sh").read_text()) == (1, "mine\n")
    assert "changed during the run" in ran.out
    ran = evolve(GOOD, "--write", "--iterations", "1", "--max-spend", "1")
    assert (ran.code, (repo.path / "app.sh").read_text()) == (0, "value=2\n")
    assert "--max-spend cannot be enforced" in ran.err


@pytest.mark.parametrize(
    ("agent", "options", "judge", "said"),
    [
        (f"{GOOD}; echo > check.sh", {}, "scope", "check.sh"),
        (GOOD, {"test": "true"}, "seam gate", "nothing shows that it tests"),
        ("echo 'echo hi' > test_app.sh", {"target": "test_app.sh", "test": "grep hi test_app.sh"},
         "seam gate", "its own judge"),
        ("echo More >> notes.md", {"target": "notes.md", "test": None}, "proof gate", "unproven"),
    ],
)  # fmt: skip
def test_what_only_the_user_can_decide_is_asked(repo, agent, options, judge, said):
    ran = evolve(agent, "--write", "--json", **options)
    [attempt], [verdict] = ran.json["attempts"], ran.json["verdicts"]
    assert (ran.code, attempt["judge"], verdict["verdict"]) == (1, judge, "ASK")
    assert said in attempt["reason"]
    assert repo.git("diff") == ""


def test_a_missing_goal_is_asked_for_and_bad_usage_exits_3():
    assert ratchet("evolve", "app.sh").out.startswith("ASK")
    assert ok("evolve", "status", "--json").json["counts"]["ASK"] == 1
    assert evolve("true", target="gone.py").code == 3
    assert evolve("true", "--mode", "docs").code == 3
    assert evolve("true", "--max-spend", "nan").code == 3
    assert "no file" in ratchet("evolve", "--goal", "Two", "-n", 1, "gone.py").err.lower()
    assert "The goal" in evolve("true", "--goal", "caf\udce9").err
    assert "Did you mean 'verify'" in ratchet("evolve", "verfy").err


def test_a_held_lock_and_a_failing_setup_exit_3(repo):
    again = f"cd '{repo.path}'; PYTHONPATH='{ROOT}' '{sys.executable}' -m ratchet evolve app.sh"
    ran = evolve(f"{again} --goal Two --agent-command true; echo exit $?", "-n", 1, "--json")
    assert ran.json["attempts"][0]["summary"] == "exit 3"
    repo.write(".ratchet.yml", "setup: exit 7")
    ran = evolve("true")
    assert (ran.code, "setup exited 7" in ran.err) == (3, True)
