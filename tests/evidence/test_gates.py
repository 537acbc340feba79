"""No proof, no keep."""

import json
import shlex

import pytest

from tests.support.board import refused
from tests.support.evidence import (
    EXACT,
    READS_APP,
    artifact,
    defect,
    keep,
    keep_args,
    record,
    verify,
)
from tests.support.run import ok, ratchet


@pytest.fixture(autouse=True)
def work(repo, monkeypatch):
    repo.commit({"app.py": "x = 1\n", "other.py": ""})
    worktree = repo.worktree("work")
    monkeypatch.chdir(worktree.path)
    return worktree


def test_a_recorded_run_of_this_content_is_kept_and_exported(repo):
    kept = keep(verify())
    assert (kept["proof"], kept["runs"], kept["mode"]) == ("executed", ["run-1"], "code")
    assert json.loads((repo.path / ".ratchet/evolve-log.jsonl").read_text()) == kept
    assert repo.git("status", "--porcelain") == ""


def test_the_step_that_a_refusal_names_leads_on_to_closing(work):
    def step():
        return shlex.split(refused("artifact", "close", "art-1").split("`")[1])[1:]

    work.write("notes.md", "Notes\n")
    artifact("notes.md")
    verifying = step()
    assert verifying == ["evolve", "verify", "art-1", "--test", "COMMAND"]
    verify("art-1")
    record("evolve", "log", "append", target="art-1", verdict="REVERT")
    assert step() == verifying
    verify("art-1")
    assert "KEEP" in ok(*step()).out
    ok("artifact", "close", "art-1")


def test_a_run_of_a_file_that_is_no_artifact_shows_no_revision():
    verify()
    assert f"run-1  {READS_APP}  (pass)" in ok("state", "get").out


def test_typed_proof_counts_only_if_ratchet_ran_it():
    typed = {"command": READS_APP, "pass": True}
    assert "matches no recorded run" in refused(*keep_args(typed))
    assert "needs a run" in refused(*keep_args(checks=["the tests passed"]))
    assert "no 'run-1'" in refused(*keep_args("run-1"))
    verify()
    assert keep(typed)["runs"] == ["run-1"]


def test_a_run_of_older_content_is_no_proof(work):
    run = verify()
    work.write("app.py", "x = 2\n")
    assert "older content" in refused(*keep_args(run))


def test_a_run_of_another_revision_or_file_is_no_proof():
    artifact()
    run = verify()
    artifact(id="art-1", title="Renamed")
    assert "another revision" in refused(*keep_args(run))
    assert "not a run of app.py" in refused(*keep_args(verify("other.py")))


def test_a_red_run_is_no_proof_and_cancels_an_earlier_green_one(work):
    green = verify(command="test ! -e broken")
    work.write("broken", "")
    assert ratchet("evolve", "verify", "app.py", "--test", "test ! -e broken").code == 1
    assert "exited 1" in refused(*keep_args("run-2"))
    assert "after run-1" in refused(*keep_args(green))


def test_a_run_that_changes_the_target_is_void():
    ran = ratchet("evolve", "verify", "app.py", "--test", "echo '#' >> app.py")
    assert (ran.code, "void" in ran.out) == (1, True)
    assert "void" in refused(*keep_args("run-1"))


def test_verify_is_no_way_round_the_guard():
    assert "git-destructive" in refused("evolve", "verify", "app.py", "--test", "git stash clear")


def test_code_cannot_pass_for_docs(work):
    (work.path / "alias.md").symlink_to("app.py")
    artifact()
    by_hand = {"checks": ["read it"], "seam": None}
    assert "is code" in refused(*keep_args(mode="docs", **by_hand))
    assert "needs a run" in refused(*keep_args(target="alias.md", **by_hand))
    assert "not README.md" in refused(*keep_args(target="README.md", artifactId="art-1", **by_hand))


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a/SKILL.md", "prompt"), ("a.prompt.md", "prompt"), ("a.mdx", "docs"), ("a.yml", "workflow")],
)
def test_other_files_may_be_kept_on_a_written_check(work, name, mode):
    work.write(name, "text")
    assert "manual check" in refused(*keep_args(target=name))
    assert "Nothing was run" in ok("evolve", "verify", name).out
    kept = keep(target=name, checks=["Followed it"], seam=None)
    assert (kept["mode"], kept["proof"]) == (mode, "asserted")


@pytest.mark.parametrize(
    "change",
    [{"seamMatch": "close-proxy"}, {"shipSeam": "api"}, {"testedSeam": " ", "shipSeam": " "},
     {"independentFromBuilderMethod": None}],
)  # fmt: skip
def test_a_proxy_seam_needs_a_named_waiver(change):
    run, seam = verify(), EXACT | change
    for waiver in (None, {"reason": "no time"}, {"by": "owner", "reason": " "}):
        assert "waiver" in refused(*keep_args(run, seam=seam | {"waiver": waiver}))
    keep(run, seam=seam | {"waiver": {"by": "owner", "reason": "no staging"}})


def test_only_a_keep_is_gated():
    record("evolve", "log", "append", target="app.py", verdict="ASK", nextEdge="CRLF")
    record("evolve", "log", "append", target="gone.py", verdict="REVERTED_AND_LEARNED")
    assert ok("evolve", "next").out == "CRLF\n"
    assert ok("evolve", "status", "--json").json["counts"]["ASK"] == 1
    assert len(ok("evolve", "log").out.splitlines()) == 2


def test_closure_blockers_come_in_order_and_a_closed_artifact_is_fixed():
    close = ("artifact", "close", "art-1")
    artifact(holes=["no gzip"])
    defect()
    assert "no KEEP" in refused(*close)
    keep(verify("art-1"))
    assert "open defect" in refused(*close)
    ok("defect", "resolve", "def-1", "--evidence", "fixed")
    assert "1 hole" in refused(*close)
    assert "--owner and --reason" in refused(*close, "--waive-holes")
    ok(*close, "--waive-holes", "--owner", "owner", "--reason", "later")
    assert "is closed" in refused("artifact", "add", '{"id": "art-1", "title": "New"}')
    assert "is closed" in refused("retract", "art-1", "--reason", "oops")


def test_a_later_revert_or_edit_undoes_a_keep(work):
    artifact()
    keep(verify())
    record("evolve", "log", "append", target="app.py", verdict="REVERT")
    assert "no KEEP" in refused("artifact", "close", "art-1")
    keep(verify())
    work.write("app.py", "x = 2\n")
    assert "no KEEP" in refused("artifact", "close", "art-1")


def test_an_artifact_with_no_file_closes_on_a_persons_word():
    artifact(path=None, title="The plan")
    keep(target="art-1", checks=["Agreed"], seam=None)
    assert "has no file" in refused("artifact", "close", "art-1")
    ok("artifact", "close", "art-1", "--owner", "owner", "--reason", "agreed")


def test_the_mutation_score_worked_out():
    keys = ("impact", "evidence", "reversibility", "goalFit", "risk", "complexity")
    rows = [dict(zip(keys, v, strict=True)) for v in [(4, 3, 5, 5, 2, 2), (9, 4, 5, 5, 0, 3)]]
    ranked = ok("evolve", "score", "mutation", json.dumps(rows), "--json").json
    assert [row["score"] for row in ranked["ranking"]] == [5 * 4 * 5 * 5 - 1 - 3, 300 - 2 - 2]
    assert ranked["winner"]["name"] == "mutation 2"


def test_a_snapshot_gives_hash_size_and_git_state(work):
    work.write("app.py", "abc")
    shot = ok("evolve", "snapshot", "app.py", "--json").json
    assert (shot["hash"][:8], shot["size"], shot["git"]["state"]) == ("ba7816bf", 3, "modified")


def test_closed_work_that_awaits_its_merge_is_not_edited(repo, work):
    def is_closed():
        return ok("score", "confidence", "--json", cwd=repo.path).json["closure"]["closed"]

    work.commit({"app.py": "x = 2\n"})
    artifact()
    keep(verify())
    ok("artifact", "close", "art-1")
    assert is_closed()
    repo.git("merge", "work")
    repo.write("app.py", "x = 3\n")
    assert not is_closed()


def test_a_pipe_hides_no_failure_and_a_comment_is_no_test():
    assert ratchet("evolve", "verify", "app.py", "--test", "false | tail -5").code == 1
    assert "runs nothing" in refused("evolve", "verify", "app.py", "--test", "# todo")


def test_a_red_run_after_the_keep_blocks_closing_but_only_from_this_checkout(repo, work):
    command = "test -e ok && grep -q x app.py"
    work.write("ok", "")
    artifact()
    run = verify(command=command)
    assert ratchet("evolve", "verify", "other.py", "--test", command, cwd=repo.path).code == 1
    keep(run)
    (work.path / "ok").unlink()
    assert ratchet("evolve", "verify", "app.py", "--test", command).code == 1
    assert "UNDONE by run-3" in ok("receipt").out
    assert "KEEP is cancelled" in refused("artifact", "close", "art-1")


def test_a_revision_under_a_new_id_sheds_no_defect_or_hole():
    artifact(holes=["no gzip"])
    defect()
    assert artifact(revises="art-1")["holes"] == ["no gzip"]
    keep(verify())
    assert "def-1" in refused("artifact", "close", "art-2")


def test_a_question_is_no_answer_and_a_failure_or_dead_work_is_no_keep():
    question = ok("evolve", "verify", "README.md").out.splitlines()[1]
    assert "its answer" in refused(*keep_args(target="README.md", checks=[question]))
    artifact()
    failed = {"runs": [verify()], "result": "fail"}
    assert "failed result" in refused(*keep_args(verification=failed))
    ok("retract", "art-1", "--reason", "wrong")
    assert "retracted" in refused(*keep_args("run-1", artifactId="art-1"))
