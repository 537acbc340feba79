import os
import select
import subprocess
import sys

import pytest

from ratchet import process
from ratchet.errors import RatchetError
from ratchet.files import lock
from tests.support.run import ROOT

# The grandchild holds a lock, which is free again only once it is dead.
STUBBORN_FAMILY = """
import fcntl, os, signal, time
if os.fork() == 0:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    held = open("lock", "w")
    fcntl.flock(held, fcntl.LOCK_EX)
    print("holding", flush=True)
time.sleep(600)
"""


def test_input_output_and_exit_code():
    result = process.run(["sh", "-c", "cat; echo no >&2; exit 3"], stdin=b"yes\n", timeout=60)
    assert (result.text, result.stderr, result.exit_code, result.ok) == ("yes", b"no\n", 3, False)
    with pytest.raises(RatchetError, match=r"`sh -c .*` exited 3: yes +no"):
        result.checked()


def test_a_question_gives_both_streams_and_a_timeout_ends_its_group():
    where = {"cwd": ".", "env": os.environ}
    result = process.ask(["sh", "-c", "cat; echo yes; echo no >&2; exit 3"], timeout=60, **where)
    assert (result.text, result.stderr, result.exit_code) == ("yes", b"no\n", 3)
    result = process.ask([sys.executable, "-IS", "-c", STUBBORN_FAMILY], timeout=1, **where)
    with lock.held("lock", wait=60, doing="living"):
        assert (result.timed_out, result.ok) == (True, False)


def test_only_the_tail_is_kept():
    script = "echo first; echo last >&2"
    result = process.run(["sh", "-c", script], timeout=60, merge_stderr=True, keep_bytes=7)
    assert result.stdout == b"t\nlast\n"


@pytest.mark.slow
def test_a_timeout_ends_the_whole_group():
    result = process.run([sys.executable, "-IS", "-c", STUBBORN_FAMILY], timeout=2)
    with lock.held("lock", wait=60, doing="living"):
        assert (result.timed_out, result.ok, result.text) == (True, False, "holding")


def test_a_missing_program_or_folder_is_named():
    with pytest.raises(RatchetError, match="Cannot start no-such-program"):
        process.run(["no-such-program"], timeout=60)
    with pytest.raises(RatchetError, match="The folder gone is gone"):
        process.run(["true"], cwd="gone", timeout=60)


def test_a_program_goes_with_a_caller_that_is_killed(scratch):
    os.mkfifo(scratch / "alive")
    program = (
        "from ratchet import process\n"
        "script = 'exec 3>alive; sleep 0.5; echo started >&3; sleep 600'\n"
        "process.run(['sh', '-c', script], timeout=600, end_children=True)"
    )
    caller = subprocess.Popen(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": ROOT}
    )
    with open(scratch / "alive") as alive:
        assert alive.readline() == "started\n"
        caller.kill()
        caller.wait()
        assert select.select([alive], [], [], 60)[0]
        assert alive.read() == ""
