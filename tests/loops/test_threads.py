import signal
import threading
import time

import pytest

from ratchet import process
from ratchet.loops import threads


def test_a_signal_that_another_thread_receives_ends_the_program_that_it_then_starts():
    endings = []

    def job():
        signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
        endings.append(process.run(["sleep", "60"], timeout=20))

    with process.terminable(), pytest.raises(KeyboardInterrupt):
        threads.run_all([lambda: time.sleep(0.1), job, job], 1)
    assert [(each.timed_out, each.ok) for each in endings] == [(False, False)]
