import pytest

from ratchet.delivery import claims
from tests.support.run import ok, ratchet


def measured(desk, *args):
    return ok("deliver", "metrics", *args, cwd=desk.repo.path)


def move(desk, number, *states):
    for state in states:
        assert desk.backend.set_state(desk.backend.item(number), state)


def test_no_data_is_not_zero(desk):
    assert measured(desk).out.startswith("No data")
    desk.add()
    assert measured(desk).out.count("no data") == 3
    found = measured(desk, "--json").json
    assert [found[key] for key in ("medianSeconds", "reworkShare", "sweeps")] == [None] * 3


@pytest.mark.slow
def test_states_rework_and_sweeps_are_counted(desk):
    smooth, rough, stale = desk.add(), desk.add(), desk.add()
    desk.add(after=[stale])
    desk.finish(smooth)
    worktree = desk.submitted(rough)
    desk.reject(rough)
    ok("deliver", "verdict", cwd=desk.repo.path)
    worktree.commit({"fix.txt": "fixed\n"})
    desk.submit(rough)
    desk.approve(rough)
    desk.pass_checks(rough)
    ok("deliver", "merge", cwd=desk.repo.path)
    desk.start(stale)
    claims.requeue(desk.backend, stale, reason="too large", gate=None, owner="ann")
    desk.start(stale)
    ok("deliver", "sweep", cwd=desk.repo.path, env={"RATCHET_NOW": "2099-01-01T00:00:00Z"})

    found = measured(desk, "--json").json
    assert {state: n for state, n in found["open"].items() if n} == {"ready": 1, "blocked": 1}
    assert (found["completed"], found["reworkShare"], found["sweeps"]) == (2, 0.5, 1)
    assert found["medianSeconds"] >= 0
    newest = measured(desk, "--json", "--limit", 1).json
    assert (newest["sampled"], newest["completed"], newest["open"]) == (1, 0, found["open"])


@pytest.mark.slow
def test_the_median_runs_from_first_ready_to_done(local, monkeypatch):
    monkeypatch.setenv("RATCHET_NOW", "2030-01-01T00:00:00Z")
    numbers = [local.add(state="draft") for _ in range(3)]
    monkeypatch.setenv("RATCHET_NOW", "2030-01-02T00:00:00Z")
    for number in numbers:
        move(local, number, "ready", "draft")
    for number, hour in zip(numbers, (1, 3, 20), strict=True):
        monkeypatch.setenv("RATCHET_NOW", f"2030-01-02T{hour:02}:00:00Z")
        move(local, number, "ready")
        local.finish(number)
    assert "3.0 hours, median of 3" in measured(local).out


def test_a_limit_is_at_least_one(repo):
    assert ratchet("deliver", "metrics", "--limit", 0).code == 2
