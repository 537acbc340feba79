"""Stores this version's fixture. Before a release that adds an event kind or a migration, run:

.venv/bin/python -m pytest tests/stored/write.py
"""

import json
import sqlite3
from contextlib import closing
from unittest import mock

from ratchet import __version__, store
from ratchet.store import catalogue, events
from tests.stored import FOLDER, LATER, PLACE
from tests.support import evidence, landing, transcript
from tests.support.board import fire, live_a_day, new, sql
from tests.support.delivery import LocalDesk
from tests.support.herd import Herd, until
from tests.support.mcp_client import Client
from tests.support.run import ROOT, ok, ratchet
from tests.support.torque import APP, HARMLESS, in_turn


def deliver(repo):
    desk = LocalDesk(repo)
    herd = Herd(desk)
    herd.configure(reworkCap=2)
    herd.plan("a", "b", "c")
    herd.script("1.1", 'claim; ratchet deliver heartbeat --issue "$n"; build; exit 7')
    herd.script("2", "claim; hang")
    herd.script("3", "claim; build")
    with herd.running("--issues", "1,2,3", "--max-spend", 5):
        herd.hanging(2)
        until(lambda: herd.events("pr-detected") and herd.events("escalation"))
        herd.script("3.2", "echo 'API Error: 529 Overloaded'; exit 1")
        herd.run("--issue", 3)
        until(lambda: len(herd.events("escalation")) == 2)
        desk.reject(1)
        until(lambda: len(herd.events("pr-detected")) == 2)
    desk.approve(1)
    with mock.patch("ratchet.vcs.branches.merged_tree", side_effect=["no conflict yet", None]):
        assert ratchet("deliver", "merge").code == 1
    desk.deliver("requeue", "--issue", 1, "--reason", "Die Datei ist größer als 1 GB 🙂")
    desk.finish(1, {"again.txt": "1\n"})
    herd.run("--once", "--issue", desk.add("No plan made this"), code=3)
    review_and_land(desk, herd)
    # A sweep or an unblock leaves these on GitHub, and seldom or never on the board.
    desk.backend.record(3, "locked", "Its lock is taken.", attempt=1)
    desk.backend.record(3, "parked", "It was merged, and then reopened.")
    desk.backend.record(3, "unblocked", "Its blockers are all closed.")


def review_and_land(desk, herd):
    herd.plan("plain", risky={"risk": "high"})
    for item in desk.backend.items_of_plans(["0001-plain", "0001-risky"]):
        verdict = 'echo "VERDICT $(echo $RATCHET_REVIEW | cut -c1-8): approve"'
        herd.script(
            item.number, f'[ "$RATCHET_REVIEW" ] && {verdict} && exit; claim; build; submit'
        )
        herd.run("--review", "--fresh", "--issue", item.number)


def gather_evidence(repo):
    ok("state", "set", "objective", "An earlier one")
    ok("state", "reset", "--force", "--owner", "me", "--reason", "A new start")
    ok("state", "set", "objective", "Parse fast")
    evidence.record("ledger", "update", "features", name="Parsing")
    evidence.record("state", "append", "assumptions", text="It is UTF-8", killTest="Try UTF-16")
    ok("state", "close", "assumptions", "asm-1", "--outcome", "killed", "--evidence", "It is not")
    for text in ("Who reads it?", "How large?"):
        evidence.record("state", "append", "openLoops", text=text)
    ok("state", "close", "openLoops", "loop-1", "--evidence", "Asked")
    ok(
        "state",
        "close",
        "openLoops",
        "loop-2",
        "--park",
        "--owner",
        "me",
        "--revisit-trigger",
        "v2",
    )
    evidence.artifact("src/app.py")
    evidence.artifact("src/app.py", id="art-1", title="The app")
    ok("defect", "resolve", evidence.defect(repro="true")["id"], "--evidence", "Mended")
    evidence.keep(evidence.verify("src/app.py"), target="src/app.py")
    ok("artifact", "close", "art-1")
    ok("retract", evidence.artifact("README.md")["id"], "--reason", "Not needed")
    with Client("--root", repo.path, "--write") as client:
        client.open(repo.path).write("state.set", key="title", value="By a client")
    ok("compile", "done")


def loop(repo, hub):
    repo.git("remote", "add", "origin", str(hub.bare.path))
    repo.git("push", "-q", "origin", "main")
    ratchet("torque", "-t", "src", "-n", 2, "--agent-command", in_turn(HARMLESS, "rm src/app.py"))
    ok("tighten", "--pr")
    repo.write("lever.txt", "1\n")
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "wc -l <lever.txt")
    pause = 'cd "$HOME/demo" && test ! -e ../paused && touch ../paused && ratchet lever pause'
    ok("lever", "start", "-n", 2, "--agent-command", f"({pause}); echo 2 >> lever.txt")
    ok("lever", "resume")
    ok("lever", "checkout", 1)


def work_the_board(repo):
    live_a_day(repo)
    worktree, task = repo.worktree("closing"), new("Closed with a reason")
    ok("task", "claim", task, cwd=worktree.path)
    ok("task", "ask", task, "Is there anything to do?")
    ok("task", "answer", task, "No.")
    ok("task", "claim", task, cwd=worktree.path)
    ok("task", "status", task, "done", "--why", "Nothing to do", "--unreviewed")
    fire("SessionEnd.clear", "b")
    # The mark that follows a step which lost the lock, and was recorded late.
    with store.writing() as db:
        where = {"repo": str(repo.path), "subject": "session/b", "session": "b"}
        events.append(db, kind="session.deferred", data={"step": "end", "token": "1"}, **where)


def land(repo):
    ids = []
    for text in ("one", "two"):
        ids.append(landing.approved({"landed.txt": text}).path.name)
    assert ratchet("task", "land", *ids).code == 1  # The second conflicts with the first.


def move_and_come_back(repo, monkeypatch):
    moved = repo.path.rename(repo.path.with_name("moved"))
    monkeypatch.chdir(moved)
    ok("task", "list")
    moved.rename(repo.path)
    monkeypatch.chdir(repo.path)
    ok("task", "list")


def roll_up_usage():
    # A roll-up is compressed, so its folder could not be replaced afterwards.
    path = transcript.write("a", transcript.response("a", 1, 10), cwd=f"{PLACE}/home/demo")
    fire("Stop", "a", transcript_path=str(path))
    until(lambda: sql("SELECT id FROM events WHERE kind = 'usage.rolled_up'"))


def dump():
    """Plain SQL. The search index's own tables are left to SQLite, which fills them by trigger."""
    listed = "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid"
    own = [
        row for row in sql(listed) if row[2].startswith("CREATE TRIGGER") or not _is_derived(row)
    ]
    lines = [f"{statement};" for _, _, statement in own]
    for kind, table, statement in own:
        if kind == "table" and "VIRTUAL" not in statement:
            columns = [f'quote("{column[1]}")' for column in sql(f"PRAGMA table_info({table})")]
            rows = sql(f"SELECT {', '.join(columns)} FROM {table}")
            lines += [f"INSERT INTO {table} VALUES ({', '.join(row)});" for row in rows]
    with closing(sqlite3.connect(store.path())) as db:
        for setting in ("application_id", "user_version"):
            lines.append(f"PRAGMA {setting} = {db.execute(f'PRAGMA {setting}').fetchone()[0]};")
    return "\n".join(lines) + "\n"


def _is_derived(row):
    return row[1].startswith(("sqlite_", "passage_index_"))


def answers():
    questions = [f"task show {number} --events" for (number,) in sql("SELECT id FROM tasks")]
    questions += ["task list", "task search handoff", "session show a", "session show b"]
    questions += ["state get", "ledger get", "defect list", "evolve log", "log -t src"]
    questions += ["lever log", "deliver metrics", "herd status"]
    given = {question: ok(*question.split(), "--json", env=LATER).json for question in questions}
    for question, answer in given.items():
        if question.startswith("task show"):
            del answer["port"]  # It comes from a worktree on disk, which is not stored.
    return given


def test_write(repo, hub, scratch, monkeypatch):
    monkeypatch.setenv("PATH", str(ROOT / "bin"), prepend=":")
    config = '[repo]\ndefault_branch = "main"\n[loop]\ndefaults.test_command = "ls src/app.py"\n'
    repo.commit({"ratchet.toml": config, "src/app.py": APP})
    ok("ledger", "create")
    with mock.patch.dict("os.environ", GITHUB_API_URL=""):
        deliver(repo)
    land(repo)
    gather_evidence(repo)
    loop(repo, hub)
    work_the_board(repo)
    roll_up_usage()
    move_and_come_back(repo, monkeypatch)

    written = {kind for (kind,) in sql("SELECT DISTINCT kind FROM events")}
    assert written == set(catalogue.KINDS), "The fixture needs every kind in the catalogue."

    folder = FOLDER / __version__
    folder.mkdir(parents=True)
    for name, content in {
        "events.jsonl": ok("db", "export").out,
        "ratchet.sql": dump(),
        "answers.json": json.dumps(answers(), indent=1) + "\n",
    }.items():
        content = content.replace(str(scratch), PLACE).replace(str(ROOT), "/ratchet")
        (folder / name).write_text(content, encoding="utf-8")
