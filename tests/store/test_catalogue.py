"""The catalogue of events, and all that is held to it."""

import ast
import json
import os
import re
import subprocess
import sys

import pytest

from ratchet import store
from ratchet.store import catalogue, fold
from scripts import events as generator
from tests.stored import FOLDER, LATER, PLACE
from tests.support.board import new, refused, sql
from tests.support.run import ROOT, ok, ratchet

# Each line that ends in a comment is wrong in the way that the comment says.
SNIPPET = """
from ratchet.board import registry
from ratchet.board.caller import Caller
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.loops.runs import Run
from ratchet.store import Db, events
from ratchet.store.tasks import Task

def add(db: Db, caller: Caller, task: Task, backend: Backend, herd: HerdJournal, run: Run) -> None:
    caller.record(db, "note", task, text="fine")
    caller.record(db, "nope", task, text="x")  # an unknown kind
    caller.record(db, "note", task)  # a missing key
    caller.record(db, "note", task, text="x", loud=True)  # an extra key
    caller.record(db, "note", task, text=1)  # a wrong type
    caller.record(db, "session.ended", task, reason="x")  # a wrong subject
    registry.record(db, caller, "session.ended", reason="fine")
    registry.record(db, caller, "session.ended", why="x")  # a wrong key
    events.append(db, repo="", subject="", kind="note", session="", data={"text": "fine"})
    events.append(db, repo="", subject="", kind="note", session="", data={"txt": ""})  # a wrong key
    backend.record(1, "skipped", "", reason="fine")
    backend.record(1, "skipped", "", reason=None)  # a wrong type
    herd.add("worker-kill", 1, reason="overtime")
    herd.add("worker-kill", 1, reason="bored")  # a wrong value
    run.note("pull_request", url="fine")
    run.note("pull_request", link="x")  # a wrong key

def read(event: events.Event, backend: Backend, run: Run) -> None:
    print(event.data["text"])  # a key that only some kinds have
    if event.kind == "task.status":
        print(event.data["to"].upper())
        print(event.data["too"])  # a wrong key
        print(event.data["to"] + 1)  # a wrong type
    print(event.kind == "task.state")  # an unknown kind
    for earlier in reversed([event]):
        print(earlier.data["nope"])  # a wrong key
    print(run.attempts[0]["scor"])  # a wrong key
    print(run.settings["clicks"].upper())  # a wrong type
    for record in backend.records(1):
        if record.kind == "claim":
            print(record.data["owner"])
            print(record.data["sha"])  # another kind's key
"""

READING_COMMANDS = [
    "status", "task list", "task show 1 --events", "task show 5", "task search handoff",
    "session list", "session show a", "usage", "usage T-0005", "receipt", "state get",
    "ledger get", "defect list", "evolve log", "log -t src", "lever log",
    "deliver next", "deliver metrics", "herd status", "herd run --dry-run",
]  # fmt: skip


def test_what_is_generated_from_the_catalogue_is_current():
    for path, content in generator.outputs().items():
        assert path.read_text(encoding="utf-8") == content, "Run `python -m scripts.events`."


def test_mypy_checks_every_writer_and_reader(scratch):
    (scratch / "snippet.py").write_text(SNIPPET)
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", scratch / "snippet.py"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    found = {int(line) for line in re.findall(r"snippet.py:(\d+): error", checked.stdout, re.M)}
    wrong = {number for number, line in enumerate(SNIPPET.split("\n"), 1) if "  # " in line}
    assert found == wrong, checked.stdout + checked.stderr


def test_only_the_typed_writers_append_unchecked():
    found = set()
    for path in (ROOT / "ratchet").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if "append_unchecked(" not in source:
            continue
        for function in ast.walk(ast.parse(source)):
            if not isinstance(function, ast.FunctionDef):
                continue
            is_typed = any(
                ast.unparse(each).endswith("_writer") for each in function.decorator_list
            )
            if ".append_unchecked(" in ast.unparse(function) and not is_typed:
                found.add(f"{path.stem}.{function.name}")
    # These pass on a payload that their own signatures, or their callers', have typed.
    assert found == {"caller.append_unchecked", "journal.put", "runs._append"}


def test_each_step_of_the_fold_is_typed_for_the_kinds_that_it_gets():
    for kind, step in (fold._TASK_STEPS | fold._SESSION_STEPS).items():
        name = generator.event_type(catalogue.KINDS[kind])
        assert f"kinds.{name}" in step.__annotations__["event"].split(" | ")


def exported_task():
    """Return the export of a board with one task, and leave the store empty."""
    new()
    log = ok("db", "export").out
    remove_store()
    return log


def remove_store():
    os.unlink(store.path())


def line(number, repo, subject, kind, data):
    event = {"id": number, "at": "2026-01-31T09:00:00.000Z", "repo": str(repo.path)}
    event |= {"subject": subject, "kind": kind, "session": "a", "agent": None, "data": data}
    return json.dumps(event) + "\n"


@pytest.mark.parametrize(
    ("subject", "kind", "data", "said"),
    [
        ("T-0001", "note", {"text": "x", "automatic": "yes"}, "automatic"),
        ("T-0001", "task.review", {"verdict": "approve"}, "text"),
        ("T-0001", "delivery.landed", {"commit": "abc"}, "text"),
        ("loops", "loop.ended", {"run": "R-0001", "stop_reason": 1, "result": {}}, "stop_reason"),
        ("herd", "herd.worker-kill", {"issue": 1, "ref": "T-0001", "reason": []}, "reason"),
        ("loops", "loop.pause", {"run": "R-0001"}, "subject"),
    ],
)
def test_import_and_verify_refuse_an_event_that_does_not_fit(repo, subject, kind, data, said):
    log = exported_task()
    error = refused("db", "import", "-", stdin=log + line(9, repo, subject, kind, data))
    assert "line 2" in error
    assert said in error

    ok("db", "import", "-", stdin=log)
    insert = "INSERT INTO events VALUES (9, '', ?, ?, ?, 'a', NULL, ?)"
    sql(insert, str(repo.path), subject, kind, json.dumps(data))
    verified = ratchet("db", "verify", "--json")
    assert verified.code == 1
    assert said in verified.json["problems"][0]


def test_rebuild_takes_an_ill_shaped_event_that_the_last_release_imported(repo):
    new()
    insert = "INSERT INTO events VALUES (9, '', ?, 'T-0001', 'note', 'a', NULL, ?)"
    sql(insert, str(repo.path), json.dumps({"text": "x", "automatic": "yes"}))
    sql("UPDATE tasks SET title = 'Wrong'")
    ok("db", "rebuild")
    assert ok("task", "show", 1, "--json").json["title"] == "Port the parser"


def test_a_later_version_may_add_keys(repo, scratch):
    lines = []
    for event in stored_events(scratch):
        event["data"]["added_later"] = [1]
        if "standing" in event["data"]:
            event["data"]["standing"]["added_later"] = [1]
        lines.append(json.dumps(event) + "\n")
    ok("db", "import", "-", stdin="".join(lines))
    ok("db", "verify")
    ok("lever", "log")


def test_half_a_surrogate_pair_in_a_commands_output_fits():
    assert catalogue.problem("note", "T-0001", {"text": "\udcff"}) is None


def stored_events(scratch):
    log = (FOLDER / "0.1.0" / "events.jsonl").read_text().replace(PLACE, str(scratch))
    return [json.loads(each) for each in log.splitlines()]


def answers():
    found = {}
    for command in READING_COMMANDS:
        for flags in ([], ["--json"]):
            ran = ratchet(*command.split(), *flags, env=LATER)
            assert "A bug in ratchet" not in ran.err, command
            found[command, *flags] = (ran.code, ran.out, ran.err)
    return found


def test_no_command_sees_an_unknown_kind_of_any_family(repo, scratch):
    repo.write("lever.txt", "1\n")
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "echo 1")
    known = stored_events(scratch)
    log = "".join(json.dumps(event) + "\n" for event in known)
    ok("db", "import", "-", stdin=log)
    before = answers()
    assert [asked for asked, (_, _, err) in before.items() if "No such command" in err] == []
    remove_store()

    prefixes = {kind.rpartition(".")[0] + "." for kind in catalogue.KINDS if "." in kind}
    subjects = {event["subject"] for event in known} | {"loop/R-0009", "elsewhere"}
    number = known[-1]["id"]
    for prefix in sorted({*prefixes, ""}):
        for subject in sorted(subjects):
            number += 1
            log += line(number, repo, subject, f"{prefix}later", {})
    ok("db", "import", "-", stdin=log)
    ok("db", "verify")
    assert ok("db", "export").out.count('later"') == number - known[-1]["id"]
    assert answers() == before
