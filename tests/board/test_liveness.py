import os
import subprocess
import sys
from datetime import timedelta

import pytest

from ratchet.board import host_process
from tests.support.board import START, at, claimed, fire, held, refused, session, start
from tests.support.repo import Repo
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")


def state_at(minutes):
    return session("a", env=at(minutes))["state"]


def write_at(path, minutes, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, ((START + timedelta(minutes=minutes)).timestamp(),) * 2)


def test_state_follows_the_last_signal():
    start("a", env=at(0))
    assert [state_at(n) for n in (9, 10, 59, 60)] == ["live", "idle", "idle", "orphaned"]
    fire("PreCompact.auto", "a", env=at(100))
    assert state_at(101) == "live"
    fire("SessionEnd.other", "a", env=at(102))
    fire("Stop", "a", env=at(103))
    assert state_at(104) == "ended"


def test_a_repo_sets_its_own_thresholds(repo):
    repo.write("ratchet.toml", "[thresholds]\nlive_minutes = 1\nidle_minutes = 99999999999999\n")
    start("a", env=at(0))
    assert [state_at(n) for n in (0, 2, 10**6)] == ["live", "idle", "idle"]


def test_a_growing_transcript_is_a_signal(scratch):
    transcript = scratch / "a.jsonl"
    transcript.write_text("one\n")
    start("a", env=at(0), transcript_path=str(transcript))
    write_at(transcript, 119, "one\n")
    assert state_at(120) == "orphaned"
    write_at(transcript, 119, "one\ntwo\n")
    assert (state_at(120), state_at(240)) == ("live", "orphaned")
    write_at(scratch / "a" / "subagents" / "agent-1.jsonl", 239, "one\n")
    assert state_at(240) == "live"


def test_a_session_is_orphaned_as_soon_as_its_host_is_gone():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as host:
        start("a", env={"CLAUDE_PID": host.pid})
        assert (session("a")["state"], session("a")["pid"]) == ("live", host.pid)
        host.kill()
    assert session("a")["state"] == "orphaned"


@pytest.mark.skipif(not os.path.exists("/proc/self/stat"), reason="needs /proc")
def test_a_process_number_means_nothing_later_or_elsewhere():
    pid, _, place = host_process.identify(os.getpid()).split(" ", 2)
    assert host_process.is_gone(f"{pid} 0 {place}")
    assert not host_process.is_gone(f"{pid} 0 another-sandbox")


def test_session_list(scratch):
    start("old", env=at(0), cwd=Repo.create(scratch / "other").path)
    start("a", env=at(30))
    claimed("a", env=at(30))
    assert ok("session", "list", env=at(31)).out.splitlines() == [
        "a    live  demo   main  T-0001  2026-01-31T09:30:00.000Z",
        "old  idle  other  main  -       2026-01-31T09:00:00.000Z",
    ]
    live = ok("session", "list", "--live", "--json", env=at(31), cwd=scratch).json
    assert [each["id"] for each in live] == ["a"]


def test_session_show_finds_the_session_that_covers_the_folder(repo):
    assert "No open session" in refused("session", "show")
    assert "no session a" in refused("session", "show", "a")
    worktree = repo.worktree("work").path
    start("a", env=at(0))
    start("b", env=at(1))
    start("c", env=at(2), cwd=worktree)

    def shown(*flags, **options):
        return ok("session", "show", "--json", *flags, env=at(3), **options).json["id"]

    assert (shown(), shown("--session", "a"), shown(cwd=worktree)) == ("b", "a", "c")
    assert f"worktree     {worktree}\nbranch       work\n" in ok("session", "show", "c").out


def test_a_clock_that_was_ahead_pins_no_session():
    year = 365 * 24 * 60
    start("a", env=at(0))
    fire("UserPromptSubmit", "a", env=at(year))
    assert [state_at(n) for n in (5, 61)] == ["live", "orphaned"]
    claimed("a", env=at(100))
    assert [state_at(n) for n in (105, 161)] == ["live", "orphaned"]
    claimed("unregistered", env=at(year))
    start("b", env=at(200))
    assert [held(1), held(2)] == [("ready", None)] * 2
    ok("db", "verify")


def test_a_transcript_dated_in_the_future_is_no_signal(scratch):
    transcript = scratch / "a.jsonl"
    start("a", env=at(0), transcript_path=str(transcript))
    write_at(transcript, 10**6, "one\n")
    assert state_at(61) == "orphaned"
