import contextlib
import json
import shlex

import pytest

from ratchet.store import revisions
from ratchet.store.connection import APPLICATION_ID, Db
from tests.support.agent import Agent
from tests.support.board import claimed, refused, sql, task
from tests.support.evidence import artifact, defect, record
from tests.support.run import ok, ratchet

pytestmark = pytest.mark.usefixtures("repo")


def state(*key, **options):
    return ok("state", "get", *key, "--json", **options).json


def test_writes_make_the_state_dirty_and_a_checkpoint_clears_that(repo):
    assert (state("dirty"), state("rev")) == (False, 0)
    ok("state", "set", "objective", "Ship it")
    ok("state", "set", "tags", "a, b")
    assert (state("dirty"), state("rev"), state("tags")) == (True, 2, ["a", "b"])
    assert "next: " in ok("compile", "done").out
    assert state("dirty", cwd=repo.worktree("work").path) is False
    record("state", "append", "decisions", choice="SQLite")
    assert state("dirty") is True


def test_a_reset_begins_a_generation_and_leaves_the_log_and_the_board():
    claimed("a")
    ok("state", "set", "objective", "Old")
    defect()
    authority = ("--owner", "owner", "--reason", "new goal")
    refused("state", "reset", *authority, code=2)
    ok("state", "reset", "--force", *authority)
    assert (state("gen"), state("objective"), state("defects")) == (2, "", [])
    assert task()["status"] == "in_progress"
    assert len(sql("SELECT 1 FROM events WHERE subject = 'evidence'")) == 3
    ok("db", "verify")


def test_a_record_is_tagged_with_its_session_and_task():
    claimed("a")
    added = record("--session", "a", "state", "append", "openLoops", text="Ask legal")
    assert (added["session"], added["task"]) == ("a", "T-0001")


def test_assumptions_and_loops_end_only_with_what_settles_them():
    for collection in ("assumptions", "openLoops", "openLoops"):
        record("state", "append", collection, text="Sorted")
    assert state("rev") == 2
    refused("state", "close", "assumptions", "asm-1", "--evidence", "e", code=2)
    ok("state", "close", "assumptions", "asm-1", "--evidence", "e", "--outcome", "killed")
    refused("state", "close", "openLoops", "loop-1", "--park", "--owner", "o", code=2)
    ok("state", "close", "openLoops", "loop-1", "--park", "--owner", "o", "--revisit-trigger", "t")
    assert "blank" in refused("state", "close", "openLoops", "loop-1", "--evidence", " ")
    ok("state", "close", "openLoops", "loop-1", "--evidence", "e")
    assert [state(name)[0]["status"] for name in ("assumptions", "openLoops")] == [
        "killed",
        "closed",
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("""defect add '{"summary": "s", "severity": "hgih"}'""", "critical, high, info, low"),
        ("""defect add '{"summary": "s", "severty": "high"}'""", "Its keys are: summary"),
        ("""defect add '{"summary": "s", "status": "resolved"}'""", "open, patched"),
        ("""defect add '{"summary": "s", "artifact": "art-9"}'""", "no 'art-9'"),
        ("""defect add '{"summary": "\\ud800"}'""", "UTF-8"),
        ("""defect add '[]'""", "Make it an object"),
        ("""defect add '{"summary": " "}'""", "`summary` is wrong. Make it text that is not blank"),
        ("""defect add '{"summary": "s", "id": "a b"}'""", "`id` is wrong. Make it at most 100"),
        ("""state append assumptions '{"text": "t", "status": "tested"}'""", "untested"),
        ("""state append defects '{}'""", "Use one of"),
        ("state set phase biuld", "build"),
        ("state set dirty false", "cannot be set"),
        ("state get objectve", "objective"),
        ("""artifact add '{"title": "t", "status": "closed"}'""", "cannot be set directly"),
        ("""artifact add '{"path": "../outside"}'""", "not a file in this checkout"),
        ("""ledger update defects '{"id": "def-1"}'""", "own commands"),
        ("""ledger update tests '{"name": "t", "feature": "nope"}'""", "no 'nope'"),
        (
            """evolve log append '{"target": "a", "verdict": "ASK", "seam": {"seamMatch": "x"}}'""",
            "exact",
        ),
    ],
)
@pytest.mark.slow
def test_what_is_unknown_is_an_error_and_writes_nothing(line, said):
    assert said in refused(*shlex.split(line))
    assert state("rev") == 0


def test_json_comes_from_a_file_or_standard_input(scratch):
    (scratch / "d.json").write_bytes('{"summary": "Café"}\r\n'.encode("utf-16"))
    assert "Café" in ok("defect", "add", f"@{scratch}/d.json").out
    assert "Piped" in ok("defect", "add", "-", stdin='{"summary": "Piped"}').out
    for bad in ("@missing", "{summary}", '{"summary": NaN}'):
        refused("defect", "add", bad, code=2)


def test_an_artifact_is_revised_only_by_a_change_and_its_kind_is_fixed(repo):
    first = artifact("README.md", kind="doc")
    assert artifact("README.md", id="art-1") == first
    repo.write("README.md", "new")
    assert artifact("README.md", id="art-1")["rev"] == 2
    assert "kind is fixed" in refused("artifact", "add", '{"id": "art-1", "kind": "probe"}')


def test_a_probe_is_disposed_of_or_promoted_and_never_closed():
    assert artifact(kind="probe")["holes"] == ["disposal: pending"]
    artifact(kind="probe")
    artifact()
    assert "never closes" in refused("artifact", "close", "art-1")
    retract = ("retract", "art-1", "--reason")
    refused(*retract, "done with it")
    refused(*retract, "promoted: it works")
    refused(*retract, "promoted: it works", "--superseded-by", "art-2")
    assert "no 'art-9'" in refused(*retract, "promoted: it works", "--superseded-by", "art-9")
    ok(*retract, "promoted: it works", "--superseded-by", "art-3")
    ok("retract", "art-2", "--reason", "disposed: no use")
    assert [each["status"] for each in state("artifacts")] == ["superseded", "retracted", "v0"]


def test_a_defect_attaches_to_the_only_open_artifact_and_merges_upward():
    artifact()
    assert defect(severity="high")["artifact"] == "art-1"
    assert defect(" it  BREAKS", severity="low")["severity"] == "high"
    assert defect(severity="critical")["severity"] == "critical"
    artifact("other.py")
    assert "art-1, art-2" in refused("defect", "add", '{"summary": "Another"}')
    assert [each["id"] for each in ok("ledger", "get", "--json").json["defects"]] == ["def-1"]


def test_a_defect_is_resolved_by_its_repro_or_else_only_asserted(repo):
    defect(repro="test -e fixed")
    resolve = ("defect", "resolve", "def-1", "--evidence", "Fixed")
    assert "exited 1" in refused(*resolve)
    repo.write("fixed", "")
    assert "resolved, executed" in ok(*resolve).out
    defect("No repro")
    assert "resolved, asserted" in ok("defect", "resolve", "def-2", "--evidence", "Trust me").out


def test_a_defects_other_endings():
    defect()
    artifact()
    assert "no 'art-9'" in refused("defect", "supersede", "def-1", "--by", "art-9")
    ok("defect", "supersede", "def-1", "--by", "art-1")
    refused("defect", "waive", "def-1", "--owner", "o", "--reason", "r")
    ok("defect", "reopen", "def-1", "--reason", "Still there")
    ok("defect", "waive", "def-1", "--owner", "o", "--reason", "r")
    log = ok("defect", "get", "def-1", "--json").json["log"]
    assert [entry["status"] for entry in log] == ["open", "superseded", "reopened", "waived"]


def test_the_qa_ledger_upserts_by_id_and_has_its_own_revision():
    ok("ledger", "create")
    record("ledger", "update", "features", id="login", name="Log in")
    assert record("ledger", "update", "features", id="login", status="covered")["name"] == "Log in"
    assert (ok("ledger", "create", "--json").json["rev"], state("rev")) == (2, 0)


@pytest.mark.parametrize("role", ["ratchet:builder", "ratchet:auditor"])
@pytest.mark.parametrize(
    "line",
    ["""defect add '{"summary": "a b"}'""", "retract art-1 --reason r", "compile done",
     """evolve log append '{"target": "a", "verdict": "ASK"}'""", "evolve verify a --test true"],
)  # fmt: skip
def test_a_builder_or_auditor_only_proposes(scratch, role, line):
    ran = Agent("lead", scratch / "t.jsonl").subagent("a", role).run(*shlex.split(line))
    assert (ran.code, ran.out) == (1, f"ratchet {line}\n")
    assert state("rev") == 0


def test_only_a_scribe_writes_under_ratchet_agent():
    item = json.dumps({"summary": "s"}, indent=2)
    ran = ratchet("defect", "add", "-", stdin=item, env={"RATCHET_AGENT": "builder"})
    assert (ran.code, ran.out) == (1, """ratchet defect add '{"summary": "s"}'\n""")
    ok("defect", "list", env={"RATCHET_AGENT": "builder"})
    ok("defect", "add", item, env={"RATCHET_AGENT": "ratchet-scribe"})


def rewrite_at_first_revision(path):
    """Replace the database with one that has the first schema, and the rows that fit in it."""
    newer = path.rename(path.with_name("newer.db"))
    with contextlib.closing(Db()) as db:
        db.run("ATTACH ? AS newer", [str(newer)])
        db.run("BEGIN")
        revisions.apply(db, "0001")
        for table in db.column("SELECT name FROM main.sqlite_master WHERE type = 'table'"):
            if table.startswith(("sqlite_", "alembic_", "passage_index")):
                continue
            columns = ", ".join(
                f'"{row[1]}"' for row in db.rows(f"PRAGMA main.table_info({table})")
            )
            db.run(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM newer.{table}")
        db.run(f"PRAGMA main.application_id = {APPLICATION_ID}")
        db.run("COMMIT")


def test_a_database_from_before_evidence_opens_whole(state):
    claimed("a")
    before = task()
    rewrite_at_first_revision(state / "ratchet.db")
    defect()
    assert task() == before
    ok("db", "verify")
