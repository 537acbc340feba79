"""Whatever commands and hooks run, in whatever order, the projections equal a replay of the log."""

import json
import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from ratchet import errorlog, store
from ratchet.hook.dispatch import respond
from ratchet.store import schema
from tests.support.board import at, sql
from tests.support.run import ok, payload, ratchet

one_of = st.sampled_from
IDS = one_of([1, 2, 3, 4])
SESSIONS = one_of(["a", "b", "c"])
WRITERS = one_of(["a", "b", "c", "unregistered", ""])
TEXTS = one_of(["Port the parser", "naïve 日本語", "'; DROP TABLE tasks; --", "two\nlines", "007"])
STATUSES = one_of(["backlog", "ready", "in_progress", "blocked", "review", "done"])
NEW_FLAGS = ["-c one", "-c two --proof 1=true", "--ready", "--tag x", "--after 1", "--parent 2"]
EDIT_FLAGS = [
    *("--title other", "--body text", "--body=", "-p 1", "--tag y", "--remove-tag x"),
    *("--after 2", "--after 3", "--remove-after 1", "-c more", "--reword 1=again"),
    *("--remove-item 1", "--proof 1=false", "--remove-proof 1", "--worktree .worktrees/work"),
]
HOOKS = [
    *("SessionStart.startup", "SessionStart.resume", "SessionStart.clear", "SessionStart.compact"),
    *("UserPromptSubmit", "Stop", "SubagentStart", "SubagentStop", "PreCompact.auto"),
    *("SessionEnd.clear", "SessionEnd.other"),
]
READS = ["task list", "task list --ready", "task show 1", "task search port", "board", "status"]


def some(flags):
    chosen = st.lists(one_of(flags), min_size=1, max_size=3, unique=True)
    return chosen.map(lambda each: " ".join(each).split())


def tables():
    return {name: sql(f"SELECT * FROM {name}") for name in schema.metadata.tables}


class Board(RuleBasedStateMachine):
    def __init__(self, repo, blank, seen):
        super().__init__()
        self.repo, self.seen = repo, seen
        self.minutes = 0
        os.environ["RATCHET_HOME"] = tempfile.mkdtemp(dir=blank.parent)
        os.environ.update(at(0))
        shutil.copy(blank, store.path())

    def task(self, writer, *args, **options):
        """A command may be refused, but only as a refusal: never by a bug."""
        ran = ratchet("task", *args, env={"RATCHET_SESSION_ID": writer}, **options)
        assert ran.code in (0, 1, 2), ran.err
        assert "--help" not in ran.err  # Or this test has misspelt the command.

    @initialize()
    def begin_with_work(self):
        self.hook("SessionStart.startup", "a")
        self.task("a", "new", "First", "-c", "one", "--tag", "x", "--ready")
        self.task("a", "new", "Second", "-c", "one", "-c", "two", "--proof", "1=true", "--ready")
        self.task("a", "new", "Third", "--after", 1)
        self.task("a", "claim", 1)

    @rule(name=one_of(HOOKS), session=SESSIONS)
    def hook(self, name, session):
        sent = json.dumps(payload(name, session_id=session)).encode()
        respond("claude", name.partition(".")[0], sent)

    @rule(minutes=one_of([-5, 11, 61]))
    def let_time_pass(self, minutes):
        self.minutes += minutes
        os.environ.update(at(self.minutes))

    @rule(content=TEXTS)
    def change_a_file(self, content):
        self.repo.write("README.md", content)

    @rule(writer=WRITERS, title=TEXTS, flags=some(NEW_FLAGS))
    def new(self, writer, title, flags):
        self.task(writer, "new", title, *flags)

    @rule(writer=WRITERS, titles=st.lists(TEXTS | st.just(""), min_size=1, max_size=3))
    def import_tasks(self, writer, titles):
        lines = [json.dumps({"title": title, "checklist": ["one"]}) for title in titles]
        self.task(writer, "import", "-", stdin="\n".join(lines))

    @rule(writer=WRITERS, task=IDS, flags=some(EDIT_FLAGS))
    def edit(self, writer, task, flags):
        self.task(writer, "edit", task, *flags, "--why", "The plan changed")

    @rule(writer=WRITERS, task=IDS | st.just("--next"), cwd=one_of([".", ".worktrees/work"]))
    def claim(self, writer, task, cwd):
        self.task(writer, "claim", task, cwd=cwd)

    @rule(writer=WRITERS, verb=one_of(["check", "uncheck"]), task=IDS, item=one_of([1, 2]))
    def tick(self, writer, verb, task, item):
        self.task(writer, verb, task, item)

    @rule(writer=WRITERS, verb=one_of(["note", "handoff"]), task=IDS, text=TEXTS)
    def record(self, writer, verb, task, text):
        self.task(writer, verb, task, text)

    @rule(writer=WRITERS, task=IDS, status=STATUSES, verb=one_of(["status", "handoff"]))
    def move(self, writer, task, status, verb):
        self.task(writer, verb, task, *["Over to you", "--status"] * (verb == "handoff"), status)

    @rule(writer=WRITERS, task=IDS, verdict=one_of(["approve", "changes"]))
    def review(self, writer, task, verdict):
        self.task(writer, "review", task, verdict, "Read it")

    @rule(task=IDS, unreviewed=st.booleans(), archive=st.booleans())
    def finish(self, task, unreviewed, archive):
        """Chance alone would seldom take every step to done."""
        self.task("a", "claim", task)
        for item in (1, 2):
            self.task("a", "check", task, item)
        if not unreviewed:
            self.task("", "review", task, "approve", "Read it", "--as-owner")
        self.task("", "status", task, "done", "--why", "It works", *["--unreviewed"] * unreviewed)
        if archive:
            self.task("a", "archive", task)

    @rule(writer=WRITERS, verb=one_of(["archive", "restore"]), task=IDS)
    def shelve(self, writer, verb, task):
        self.task(writer, verb, task)

    @rule(command=one_of([*READS, "session list", "db rebuild"]))
    def look(self, command):
        before = tables()
        ok(*command.split())
        assert tables() == before

    def teardown(self):
        assert not os.path.exists(errorlog.path())  # Hooks log their bugs, and say nothing.
        self.seen.update(kind for (kind,) in sql("SELECT kind FROM events"))
        # A replay must not depend on when it is made.
        os.environ["RATCHET_NOW"] = "2040-01-01T00:00:00Z"
        assert ratchet("db", "verify", "--json").json["problems"] == []
        before, log = tables(), ok("db", "export").out
        os.unlink(store.path())
        ok("db", "import", "-", stdin=log)
        assert tables() == before


# The guard raises the limit when it first judges a proof.
@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")
@pytest.mark.slow
def test_any_sequence_leaves_the_projections_equal_to_a_replay(repo, state, monkeypatch):
    ok("db", "migrate")
    repo.worktree("work")
    for name, value in {"RATCHET_HOME": state, "CLAUDE_PID": os.getpid(), **at(0)}.items():
        monkeypatch.setenv(name, str(value))
    seen = set()
    run_state_machine_as_test(
        seed(4)(lambda: Board(repo, state / "ratchet.db", seen)),
        settings=settings(
            max_examples=20,
            stateful_step_count=40,
            phases=[Phase.generate],  # Shrinking takes minutes, and the steps are printed anyway.
            suppress_health_check=list(HealthCheck),
        ),
    )
    # Refusals alone would pass too.
    assert seen >= {"task.edited", "task.review", "task.archived", "handoff", "session.ended"}
