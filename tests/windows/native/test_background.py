"""The work that a hook leaves running, where it cannot fork."""

import time

from ratchet.usage import rates
from ratchet.usage.spend import Spend
from tests.support import transcript
from tests.support.board import at, claimed, sql
from tests.windows.native.test_core import hook

MODEL = "claude-opus-5-5"


def wait_for_event(kind):
    deadline = time.monotonic() + 90
    while not sql("SELECT 1 FROM events WHERE kind LIKE ?", kind):
        assert time.monotonic() < deadline, f"no {kind} event came"
        time.sleep(0.2)


def test_a_turn_is_rolled_up_and_counted_against_its_budget(repo):
    # Wine 8 cannot load the library of list prices, so nothing here may need it.
    prices = "weights.claude = { input = 1, cache_write = 1, cache_read = 1, output = 1 }"
    repo.commit({"ratchet.toml": f"[usage]\n{prices}\n"})
    rates.remember({MODEL}, lambda model, used: Spend(used.total))
    claimed("a", "--budget", "0.01", env=at(0))
    response = transcript.response("one", 1, transcript.usage(output=100_000), model=MODEL)
    path = transcript.write("a", response, cwd=repo.path)

    hook("Stop", session_id="a", transcript_path=str(path))

    wait_for_event("usage.%")
    wait_for_event("budget.spent")
