"""Short ways to put the board into a state, and to read it back."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from ratchet import store
from ratchet.board import approved_plans, budgets
from ratchet.board.caller import Caller
from ratchet.vcs import checkout
from tests.support.run import hook, ok, ratchet

START = datetime(2026, 1, 31, 9, tzinfo=UTC)


def at(minutes):
    """The environment of a process that runs this long after `START`."""
    return {"RATCHET_NOW": (START + timedelta(minutes=minutes)).isoformat()}


def new(title="Port the parser", *flags, **options):
    return ok("task", "new", title, *flags, "--json", **options).json["id"]


def claimed(session, *flags, title="Port the parser", **options):
    task_id = new(title, *flags, **options)
    ok("task", "claim", task_id, "--session", session, **options)
    return task_id


def task(task_id=1, **options):
    return ok("task", "show", task_id, "--json", **options).json


def held(task_id=1, **options):
    found = task(task_id, **options)
    return found["status"], found["session"]


def session(session_id, **options):
    return ok("session", "show", session_id, "--json", **options).json


def refused(*args, code=1, **options):
    """The one line with which a command fails."""
    ran = ratchet(*args, **options)
    assert (ran.code, ran.err.count("\n")) == (code, 1), ran
    return ran.err


def fire(name, session_id, **options):
    ok("db", "migrate")  # Here Alembic is already imported; a hook would pay for that each time.
    return hook(name, session_id=session_id, **options)


def start(session_id, **options):
    return fire("SessionStart.startup", session_id, **options)


def sql(statement, *values):
    """Run SQL as another program would: on a plain connection."""
    with closing(sqlite3.connect(store.path(), isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def live_a_day(repo):
    """Cause every kind of event, and ask every kind of question."""
    host = {"CLAUDE_PID": "1"}
    start("a", env=host)
    first = new("First", "-c", "one", "-c", "two", "--tag", "x", "--body", "text")
    second = new("Second", "--after", first, "--parent", first, "--ready")
    worktree = repo.worktree("work")
    ok("task", "claim", first, "--session", "a", cwd=worktree.path)
    for name in ("UserPromptSubmit", "SubagentStart", "SubagentStop", "PreCompact.auto", "Stop"):
        fire(name, "a")
    ok("task", "check", first, 1, 2, "--session", "a")
    ok("task", "uncheck", first, 2)
    ok("task", "note", first, "a note")
    approved_plans.save("a", "a plan")
    ok("task", "plan", first, "--session", "a")
    ok("task", "edit", second, "--title", "Renamed", "--tag", "y", "-c", "added")
    ok("task", "handoff", first, "a handoff", "--session", "a")
    fire("SessionEnd.clear", "a", env=host)
    fire("SessionStart.clear", "b", env=host)
    ok("task", "check", first, 2)
    ok("task", "edit", first, "--proof", "2=true", "--why", "a reason")
    ok("task", "check", first, 2)
    ok("task", "review", first, "approve", "fine", "--as-owner")
    ok("task", "status", first, "done")
    ok("task", "archive", first)
    ok("task", "restore", first)
    ok("task", "claim", second, "--session", "unregistered")
    ok("task", "edit", second, "--budget", 5)
    holder = Caller(checkout.find(str(repo.path)), "unregistered")
    budgets.record_spend(holder, {second: (4.25, False)})


def place(task_id=1, **options):
    """The repo and the worktree that a task is filed under, once a command has shown it."""
    number = int(task(task_id, **options)["id"].removeprefix("T-"))
    [(repo, worktree)] = sql("SELECT repo, worktree FROM tasks WHERE id = ?", number)
    return {"repo": repo, "worktree": worktree}
