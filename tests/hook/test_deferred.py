"""Starts, prompts and ends that lose the lock are recorded later: in order, and once."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from ratchet import errorlog, home, store
from ratchet.board import deferred
from ratchet.fast_startup import dumps
from ratchet.hook.dispatch import respond
from ratchet.store import connection
from tests.support.board import at, claimed, fire, held, session, sql, start
from tests.support.run import hook, ok, payload

pytestmark = pytest.mark.usefixtures("repo")

STEPS = ["SessionStart.startup", "UserPromptSubmit", "SessionEnd.other"]
KINDS = ["session.started", "session.prompt", "session.ended"]


@contextmanager
def locked(how="BEGIN EXCLUSIVE"):
    """Hold the lock. Hooks that run in this process give up at once."""
    ok("db", "migrate")
    connect = connection.Db.__init__
    with (
        closing(sqlite3.connect(store.path(), isolation_level=None)) as other,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(connection.Db, "__init__", lambda db, wait=0, file=None: connect(db, 0, file))
        other.execute(how)
        other.execute("SELECT count(*) FROM events").fetchall()
        yield


def send(name, session_id, cwd=".", env=None):
    with pytest.MonkeyPatch.context() as patch:
        for variable, value in (env or {}).items():
            patch.setenv(variable, str(value))
        sent = dumps(payload(name, cwd, session_id=session_id)).encode()
        return respond("claude", name.partition(".")[0], sent)


def recorded(session_id):
    query = "SELECT kind FROM events WHERE subject = ? AND kind != 'session.deferred' ORDER BY id"
    return [kind for (kind,) in sql(query, f"session/{session_id}")]


@pytest.mark.parametrize("how", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN"])
def test_they_are_recorded_in_order_with_their_own_times(how):
    with locked(how):
        answers = [send(name, "a", env=at(minute)) for minute, name in enumerate(STEPS)]
    assert "ratchet status" in answers[0]
    assert (recorded("a"), errorlog.entries()) == ([], [])
    send("UserPromptSubmit", "b", env=at(30))
    assert recorded("a") == KINDS
    assert sql("SELECT started_at, ended_at FROM sessions WHERE id = 'a'") == [
        ("2026-01-31T09:00:00.000Z", "2026-01-31T09:02:00.000Z")
    ]
    assert home.names(deferred.FOLDER) == []
    ok("db", "verify")


def test_a_crash_after_the_commit_records_nothing_twice(scratch, state):
    claimed("a")
    with locked():
        send("SessionEnd.other", "a")
    shutil.copytree(state / "deferred", scratch / "kept")
    fire("SessionStart.resume", "a")
    shutil.copytree(scratch / "kept", state / "deferred", dirs_exist_ok=True)
    assert (held(), session("a")["state"]) == (("in_progress", "a"), "live")
    assert recorded("a").count("session.ended") == 1


def test_a_command_sees_an_end_whose_worktree_is_gone(repo):
    worktree = repo.worktree("work").path
    start("a", cwd=worktree)
    claimed("a")
    with locked():
        send("SessionEnd.other", "a", cwd=worktree)
    repo.git("worktree", "remove", str(worktree))
    assert held() == ("ready", None)


def test_a_late_clear_carries_the_work_over():
    host = {"CLAUDE_PID": os.getpid()}
    start("a", env=host)
    claimed("a")
    with locked():
        send("SessionEnd.clear", "a", env=host)
        send("SessionStart.clear", "b", env=host)
    assert held() == ("in_progress", "b")


def test_a_late_prompt_comes_before_the_notes_of_its_turn():
    start("a")
    claimed("a")
    with locked():
        send("UserPromptSubmit", "a")
    ok("task", "note", 1, "Half done", "--session", "a")
    assert fire("Stop", "a").out == ""


def test_a_damaged_file_holds_nothing_up():
    home.write(deferred.FOLDER, f"{1:020d}-x.json", data=b'{"step": ')
    start("a")
    assert (recorded("a"), home.names(deferred.FOLDER)) == (["session.started"], [])


@pytest.mark.slow
def test_24_sessions_at_once_lose_nothing():
    ok("db", "migrate")
    names = [f"s{number}" for number in range(24)]

    def live(name):
        for step in STEPS:
            hook(step, session_id=name)

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(live, names))
    assert {each["state"] for each in ok("session", "list", "--json").json} == {"ended"}
    assert [recorded(name) for name in names] == [KINDS] * len(names)
