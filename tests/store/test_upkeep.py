"""The daily backup, pruning, and what travels with a copy of the log."""

import hashlib
import os
import shutil
import time
from pathlib import Path

import pytest

from ratchet import clock, home, process, runtime, session_worktrees, store, upkeep
from ratchet.store import attachments, backups
from ratchet.upkeep import in_use
from ratchet.vcs import checkout, content
from tests.support.board import at, claimed, fire, new, start
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")

DAY = 24 * 60


def put(name, days_old=0, size=1000):
    """Put a file in the state folder, and date it and its folders."""
    path = Path(home.write(*name.split("/"), data=b"x" * size))
    for each in (path, *path.parents[: name.count("/")]):
        os.utime(each, (clock.now() - days_old * 86400,) * 2)
    return path


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def started(monkeypatch):
    """Switch the upkeep on. Returns the list of times at which it would have been started."""
    monkeypatch.delenv("RATCHET_UPKEEP")
    times = []
    monkeypatch.setattr(process, "start_detached", lambda argv: times.append(clock.now()))
    return times


def test_a_hook_starts_the_backup_in_the_background(monkeypatch):
    monkeypatch.delenv("RATCHET_UPKEEP")
    start("a", env=at(0))
    assert backups.daily_names() == []
    fire("UserPromptSubmit", "a", env=at(DAY))
    finished = clock.parse(at(DAY + 120)["RATCHET_NOW"])
    deadline = time.monotonic() + 60
    while int(home.read("upkeep-due")) < finished and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(backups.daily_names()) == 1, home.read("logs", "errors.log")


def test_a_run_that_died_is_tried_again_and_a_wrong_clock_stops_nothing(started):
    counts = []
    for minutes in (0, 59, 61, 62, 122, 400 * DAY, 123):
        new(env=at(minutes))
        counts.append(len(started))
    ok("task", "list", env=at(DAY))
    assert (counts, len(started)) == ([0, 0, 1, 1, 2, 3, 4], 4)


def test_the_background_process_does_not_bring_a_removed_folder_back(state):
    upkeep.main()
    assert not state.exists()


def test_a_damaged_file_pushes_no_good_backup_out():
    new()
    for _ in range(backups.KEPT_DAILY):
        upkeep.run()
    before = backups.daily_names()
    with open(store.path(), "r+b") as file:
        file.seek(-4096, os.SEEK_END)
        file.write(bytes(4096))
    upkeep.main()
    assert home.names("backups") == before
    assert b"damaged" in home.read("logs", "errors.log")


def test_gc_says_what_it_frees_and_a_dry_run_frees_nothing(state):
    assert "nothing to free" in ok("gc").out
    assert not state.exists()
    new()
    old = [put(name, 200) for name in ("allowed/a", "out/pdf/a.txt", "patches/r/R-0001/1.patch")]
    kept = [put("allowed/b"), put("levers/abc", 999), put("config.toml", 999, 0)]
    kept.append(put("backups/my-own-copy.db", 999))
    planned = ok("gc", "--dry-run", "--json").json
    assert planned["folders"] == {"allowed": 1000, "out": 1000, "patches": 1000}
    assert all(path.exists() for path in old)
    assert ok("gc").out.endswith("freed 3.0 kB\n")
    assert [path.exists() for path in old + kept] == [False] * 3 + [True] * 4


def test_gc_follows_no_link(scratch, state):
    new()
    (scratch / "mine").mkdir()
    (state / "results").symlink_to(scratch / "mine")
    mine = put("results/thesis", 999)
    ok("gc")
    assert mine.exists()


def test_an_old_runtime_stays_while_a_session_may_use_it():
    own = put(f"runtime/{os.path.basename(runtime.folder())}/click/x.py", 100)
    ancient = put("runtime/cpython-311-a/click/x.py", 400)
    previous = put("runtime/cpython-311-b/click/x.py", 100)
    start("a", env={"CLAUDE_PID": os.getpid()})
    ok("gc")
    assert [path.exists() for path in (own, ancient, previous)] == [True, False, True]
    fire("SessionEnd.other", "a")
    ok("gc")
    assert [path.exists() for path in (own, previous)] == [True, False]


def test_what_an_open_task_needs_stays(repo, state):
    where = checkout.find(".")
    claimed("a")
    repo.write("work.txt", "approved")
    approved = content.tree_hash(where)
    ok("task", "review", 1, "approve", "fine", "--as-owner")
    repo.write("passing.txt", "never cited")
    passing = content.tree_hash(where)
    for session in ("a", "gone"):
        session_worktrees.write(session, {"T-0001": "/somewhere"})
    for path in state.rglob("*"):
        os.utime(path, (time.time() - 400 * 86400,) * 2)
    assert ok("gc", "--json").json["folders"]["content"] > 0
    known = [content.ask(where, "cat-file", "-e", tree).ok for tree in (approved, passing)]
    assert known == [True, False]
    assert [bool(session_worktrees.read(session)) for session in ("a", "gone")] == [True, False]


@pytest.mark.slow
def test_the_state_folder_stays_bounded_over_a_year(started, monkeypatch, state):
    sizes = []
    for day in range(0, 366, 5):
        monkeypatch.setenv("RATCHET_NOW", at(day * DAY)["RATCHET_NOW"])
        new(f"Day {day}")
        for pattern in (
            "allowed/{}", "pending/{}.json", "notices/{}", "worktrees/{}", "watch/{}",
            "cache/config/{}", "out/{}.txt", "out/pdf/{}.txt", "herd/{}/ratchet",
            "runtime/cpython-311-{}/x.py", "patches/repo/R-{}/1.patch", "results/{}/a.patch",
            "backups/{}-schema-0001.db", "backups/replaced-{}.db", "cache/{}.7.tmp",
        ):  # fmt: skip
            put(pattern.format(day))
        if started:
            started.clear()
            upkeep.run()
        log_and_copies = [store.path(), *(state / "backups").glob("daily-*")]
        sizes.append(size_of(state) - sum(map(os.path.getsize, log_and_copies)))
    assert len(backups.daily_names()) == backups.KEPT_DAILY
    assert max(sizes[40:]) == min(sizes[40:]) < len(sizes) * 15_000 / 5
    assert not Path(in_use.cache_folder()).exists()


@pytest.fixture(params=["in the log", "in a loose file"])
def lever(request, repo, monkeypatch):
    """A lever with one snapshot, kept as it is today or as the first release kept it."""

    def save_loose(data):
        digest = hashlib.sha256(data).hexdigest()
        home.write("levers", digest, data=data)
        return digest

    repo.write("lever.txt", "the original\n")
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", "echo 1")
    with monkeypatch.context() as patch:
        if request.param == "in a loose file":
            patch.setattr(attachments, "save", save_loose)
        ok("lever", "start", "-n", "1", "--agent-command", "true")
    assert ok("lever", "show", 0).out == "the original\n"


@pytest.mark.parametrize(
    ("out", "back"),
    [("export", "import"), ("export --salvage", "restore"), ("backup", "restore")],
)
@pytest.mark.slow
def test_a_levers_versions_travel(lever, scratch, state, out, back):
    for trip in ("first", "second"):
        ok("db", *out.split(), scratch / trip)
        shutil.rmtree(state)
        ok("db", back, scratch / trip)
        assert ok("lever", "show", 0).out == "the original\n"
    assert ok("db", "export").out.count("file.stored") == 1
    ok("db", "verify")
