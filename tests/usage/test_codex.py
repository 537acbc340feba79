import pytest

from tests.support.board import at, claimed
from tests.support.rollout import count, head, response, turn, write
from tests.support.run import ok
from tests.usage.reading import report, spent

# These start with the times at which they were made.
EARLIER_TURN, FORK, LATER_TURN = (f"01a2b1c2-000{n}-7000-8000-000000000000" for n in (1, 2, 3))


def test_a_session_and_its_subagent_are_booked_to_its_task(scratch):
    task = claimed("s", env=at(2))
    cached = {"usage": {"input_tokens": 30, "cached_input_tokens": 20, "output_tokens": 5}}
    write("s", head("s"), turn(0), response("a", 1, 1), count(1, 1, 1))
    write("s", response("b", 3, 0, **cached), count(3, 6, 5))
    write("kid", head("kid", 4, session_id="s", agent_role="explorer"), turn(4, "gpt-5-mini"))
    write("kid", response("b", 4, 0, thread_id="s", **cached), response("c", 5, 100))
    write("far", head("far", cwd=scratch / "elsewhere"), turn(0), response("d", 1, 1000))
    assert spent("task") == {task: 135, "unassigned": 1}
    assert report(task)["totals"] == {
        "input": 10,
        "cache_write": 0,
        "cache_read": 20,
        "output": 105,
    }
    rows = {(row["role"], row["model"]): row["tokens"] for row in report(task)["rows"]}
    assert rows == {("orchestrator", "gpt-5"): 35, ("explorer", "gpt-5-mini"): 100}
    assert report("--all-repos")["tokens"] == 1136


def test_rises_in_the_running_total_count_and_repeats_do_not():
    totals = [(10, 10), (10, 10), (20, 10), (20, 10), (50, 7), (4, 4), (5, 1)]
    write("s", head("s"), turn(0), *(count(n, *pair) for n, pair in enumerate(totals, 1)))
    assert report()["tokens"] == 55


@pytest.mark.parametrize(
    "inherited",
    [
        [],
        [turn(0), count(1, 10, 10), count(2, 30, 20)],
        [turn(5), count(5, 10, 10), count(5, 30, 20), count(5.5, 30, 20)],
        [turn(5.2, turn_id=EARLIER_TURN), count(5.2, 10, 10), count(5.3, 30, 20)],
    ],
    ids=["not copied", "copied", "stamped anew and repeated", "copied slowly"],
)
def test_a_fork_counts_only_what_it_adds_to_its_parents_total(inherited):
    write("p", head("p"), turn(0), count(1, 10, 10), count(2, 30, 20), count(9, 130, 100))
    own = [turn(6, turn_id=LATER_TURN), count(6, 130, 100)]
    write(FORK, head(FORK, 5, forked_from_id="p"), *inherited, *own)
    assert spent("session") == {"p": 130, FORK: 100}


def test_an_older_subagent_names_its_parent_in_its_source():
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "p"}}}
    write("p", head("p"), turn(0), count(1, 10, 10))
    write("kid", head("kid", 2, source=source), turn(2), count(2, 10, 10), count(3, 11, 1))
    assert spent("role") == {"orchestrator": 10, "subagent": 1}
    assert spent("session") == {"p": 11}


def test_damage_names_codex():
    write("s", head("s"), turn(0), b"{torn\n", response("a", 1, 1), count(2, "many", 1))
    assert ok("usage").out.splitlines()[-1] == "skipped 2 · partial 0 · Codex 0.169.0"
    assert report()["tokens"] == 1
