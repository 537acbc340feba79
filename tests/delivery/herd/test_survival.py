"""A herd that is stopped or killed."""

import os
import signal
import subprocess

import pytest

from ratchet.board import host_process
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.worker import leftovers
from tests.support.herd import Herd, is_running, until

needs_proc = pytest.mark.skipif(not leftovers.boot_id(), reason="needs /proc")


@pytest.mark.slow
def test_a_killed_herd_takes_its_workers_along_and_the_next_carries_on(desk):
    herd = Herd(desk)
    herd.configure(reworkCap=0)
    herd.plan("a", "b")
    herd.script("1.1", "claim; build; hang")
    herd.script("2.1", "trap '' TERM; hang")
    with herd.running() as process:
        pids = herd.hanging(1) + herd.hanging(2)
        assert "Another ratchet is still running a herd" in herd.run(code=1).err
        assert herd.status()["running"]
        assert [row["worker"] for row in herd.status()["items"]] == ["running"] * 2
        process.kill()
    until(lambda: not any(map(is_running, pids)))
    assert not herd.status()["running"]
    assert [row["worker"] for row in herd.status()["items"]] == ["interrupted"] * 2
    assert "would resume" in herd.run("--dry-run").out

    herd.run("--once")
    assert [desk.state(1), desk.state(2)] == ["in-review"] * 2
    assert (herd.launches(1), herd.launches(2)) == (["dispatch", "resume"], ["dispatch"] * 2)
    assert herd.started(1, 2)["result"] == "resumed"
    assert (desk.repo.path / ".worktrees/issue-1/item-1.txt").read_text() == "turn 1\nturn 2\n"
    assert herd.escalations() == []


def test_a_stopped_herd_lets_its_workers_clear_up(herd):
    herd.plan("a")
    herd.script(1, "claim; trap 'echo cleared up; exit 3' TERM; hang")
    with herd.running() as process:
        pids = herd.hanging(1)
    assert process.returncode == 130
    assert not any(map(is_running, pids))
    assert [event["reason"] for event in herd.events("worker-kill")] == ["interrupted"]
    assert "cleared up" in next(herd.repo.path.glob(".ratchet/logs/*")).read_text()
    assert herd.desk.state(1) == "in-progress"


@needs_proc
@pytest.mark.parametrize("found", ["the worker", "a later process", "after a reboot"])
def test_a_restart_ends_a_worker_that_lost_its_watcher_and_nothing_else(herd, found):
    herd.plan("a")
    herd.script("any", "exit 1")
    sleeper = subprocess.Popen(["sleep", "600"], start_new_session=True)
    try:
        pid, started, place = host_process.identify(sleeper.pid).split(" ", 2)
        HerdJournal(herd.desk.backend.caller).add(
            "dispatch",
            1,
            ref="T-0001",
            owner="herd-0-1",
            adapter="script",
            process=f"{pid} {int(started) - (found == 'a later process')} {place}",
            boot="another" if found == "after a reboot" else leftovers.boot_id(),
            log="gone.log",
            claims=0,
            retries=0,
            answers=[],
        )
        herd.run("--once", code=1)
        assert sleeper.poll() == (-signal.SIGTERM if found == "the worker" else None)
        assert herd.launches(key="owner") == ["herd-0-1"] * 2
    finally:
        sleeper.kill()
        sleeper.wait()


@pytest.mark.slow
def test_a_failing_backend_ends_no_worker(github):
    herd = Herd(github)
    herd.plan("a")
    herd.script(1, "claim; hang")
    with herd.running() as process:
        worker, _ = herd.hanging(1)
        with github.hub.lock:
            tokens = dict(github.hub.tokens)
            github.hub.tokens.clear()
        until(lambda: "A poll failed" in herd.output)
        assert is_running(worker)
        github.hub.tokens.update(tokens)
        herd.script(1, "claim; build; submit")
        os.kill(worker, signal.SIGKILL)
        until(lambda: herd.events("pr-detected") or process.poll())
    assert herd.launches() == ["dispatch", "resume"]
