import pytest

from tests.support.board import claimed, new, refused, task
from tests.support.repo import Repo
from tests.support.run import ROOT, ok, ratchet

CLOSE = ("task", "status", 1, "done", "--unreviewed")


def runs():
    return [event["data"] for event in task()["events"] if event["kind"] == "proof.run"]


def test_a_red_proof_refuses_the_whole_call_and_shows_its_tail(repo):
    claimed("a", "-c", "plain", "-c", "proven", "--proof", "2=seq 100; exit 3")
    ran = ratchet("task", "check", 1, 1, 2)
    *tail, line = ran.err.splitlines()
    assert (ran.code, tail[0], tail[-1]) == (1, "  | 61", "  | 100")
    assert "exited 3" in line
    assert "`ratchet task check T-0001 2`" in line
    assert task()["progress"]["done"] == 0
    assert [run["exit_code"] for run in runs()] == [3]


def test_a_proof_runs_in_the_tasks_checkout_wherever_it_is_asked(repo):
    new("T", "-c", "built", "--proof", "1=test -f built")
    worktree = Repo(ok("task", "claim", 1, "--worktree").out.splitlines()[-1])
    repo.write("built", "")
    assert ratchet("task", "check", 1, 1).code == 1
    worktree.write("built", "")
    assert ok("task", "check", 1, 1).out == "T-0001 [x] 1. built  (1/1)\n"


def test_a_stale_proof_shows_and_done_runs_it_again(repo):
    claimed("a", "-c", "says demo", "--proof", "1=grep -q demo README.md")
    ok("task", "check", 1, 1)
    assert task()["proofs"] == [{"n": 1, "state": "passed"}]
    repo.write("README.md", "broken")
    assert "proof (stale): grep" in ok("task", "show", 1).out
    assert "is not proven" in refused(*CLOSE)
    assert task()["proofs"] == [{"n": 1, "state": "failed"}]
    repo.write("README.md", "demo again")
    ok(*CLOSE)
    assert [run["exit_code"] for run in runs()] == [0, 1, 0]


def test_a_fresh_proof_is_not_run_again(repo):
    claimed("a", "-c", "one", "-c", "two", "--proof", "1=true", "--proof", "2=true")
    ok("task", "check", 1, 1, 2)
    ok(*CLOSE)
    assert len(runs()) == 1


def test_a_proof_that_hangs_is_ended(repo):
    repo.write("ratchet.toml", "[proofs]\ntimeout_s = 0.2")
    claimed("a", "-c", "ends", "--proof", "1=sleep 600")
    assert "timed out" in refused("task", "check", 1, 1)


def test_a_proof_may_use_the_board(repo):
    claimed("a", "-c", "x", "--proof", f"1='{ROOT}/bin/ratchet' task note 1 inside")
    ok("task", "check", 1, 1)


def test_what_the_guard_would_block_is_no_proof(repo):
    said = refused("task", "new", "T", "-c", "x", "--proof", "1=git stash clear")
    assert "[ratchet guardrail:git-destructive]" in said
    claimed("a", "-c", "x", "--proof", "1=touch report")
    assert "[ratchet guardrail:main-tree]" in refused("task", "check", 1, 1)
    assert runs() == []


@pytest.mark.parametrize("proof", ["true", "2=true", "0=true", "x=true"])
def test_a_proof_names_an_item(repo, proof):
    assert "--proof" in refused("task", "new", "T", "-c", "x", "--proof", proof, code=2)


def test_a_proof_that_needs_the_main_checkouts_venv_says_so(repo):
    (repo.path / ".venv").mkdir()
    assert "Use `.venv/bin/pytest`" in refused(
        "task", "new", "T", "-c", "green", "--proof", "1=pytest"
    )
    new("T", "-c", "green", "--proof", "1=.venv/bin/pytest")
    ok("task", "claim", 1, "--worktree")
    assert "This worktree has no .venv of its own" in ratchet("task", "check", 1, 1).err
