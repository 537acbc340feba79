"""What a hung agent, Ctrl-C and `kill -9` leave behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from ratchet.board import host_process
from tests.support.run import ROOT, ok
from tests.support.torque import HARMLESS, files_of, furnish, in_turn, run_branch, torque

# The child's pid appears in one step, and only once the child is there.
HANG = 'sleep 60 & echo $! > "$TMPDIR/new"; mv "$TMPDIR/new" "$TMPDIR/child"; wait'


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_ends(pid):
    eventually(lambda: host_process.is_gone(host_process.identify(pid)))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_an_ended_run_loses_nothing_and_the_next_one_clears_up(repo, scratch, ending):
    furnish(repo)
    repo.write("src/app.py", "staged")
    repo.git("add", "src/app.py")
    repo.write("src/app.py", b"mine\r\n\xff")
    repo.write("notes.txt", "untracked")
    before, child_file = files_of(repo), scratch / "tmp" / "child"
    agent = in_turn(HARMLESS, f"{HARMLESS}; {HANG}")
    with subprocess.Popen(
        [sys.executable, "-m", "ratchet", "torque", "--agent-command", agent],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        text=True,
    ) as run:
        try:
            eventually(child_file.exists)
            second = torque(HARMLESS)
            assert (second.code, "Another ratchet" in second.err) == (3, True)
            assert "run: src · running" in ok("status").out
        finally:
            run.send_signal(ending)
            said = run.communicate()[0]
    child = int(child_file.read_text())
    if ending == signal.SIGKILL:
        assert len(repo.git("worktree", "list").splitlines()) == 2
    else:
        assert (run.returncode, "stopped: interrupted" in said) == (130, True)
        assert len(repo.git("worktree", "list").splitlines()) == 1
    assert_ends(child)
    assert files_of(repo) == before
    assert (
        f"run: src · {'crashed' if ending == signal.SIGKILL else 'interrupted'}" in ok("status").out
    )
    assert repo.git("show", f"{run_branch(repo)}:src/app.py").endswith("* 2\nLIMIT = 1")
    assert torque(HARMLESS).code == 0
    assert len(repo.git("worktree", "list").splitlines()) == 1
    assert not list(scratch.glob("home/**/scratch/*/*"))
    assert files_of(repo) == before


def test_a_hung_agent_is_ended_with_its_children(repo, scratch):
    furnish(repo)
    ran = torque(HANG, "--agent-timeout", 0.5)
    assert (ran.code, "rolled back (agent)" in ran.out) == (2, True)
    assert_ends(int((scratch / "tmp" / "child").read_text()))


def test_hung_tests_are_ended_with_their_children(repo, scratch):
    config = f"[loop]\ndefaults.test_command = 'if ls src | grep -q hang; then {HANG}; fi'"
    furnish(repo, **{"ratchet.toml": config})
    ran = torque("touch src/hang", "--judge-timeout", 1)
    assert (ran.code, "timed out" in ran.out) == (2, True)
    assert_ends(int((scratch / "tmp" / "child").read_text()))
