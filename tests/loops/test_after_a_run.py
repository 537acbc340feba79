"""Choosing a run by its id, and landing one as a task."""

from tests.support.board import refused
from tests.support.run import ok
from tests.support.torque import APP, BREAKING, HARMLESS, TEST_COMMAND, furnish, run_branch, torque

GATES = f"""\
| Order | Gate | Command | Pass condition |
|---|---|---|---|
| 1 | test | `{TEST_COMMAND}` | exit 0 |
"""


def test_a_failed_run_hides_no_good_one_which_lands_as_a_task(repo):
    furnish(repo, **{".gitignore": "__pycache__/\n", "GATES.md": GATES})
    ran = torque(f"grep -q 'Name the limit' && {{ {HARMLESS}; }}", "--goal", "Name the limit")
    assert (ran.code, "1 click passed the tests but showed no gain" in ran.out) == (0, True)
    branch = run_branch(repo)
    assert torque(BREAKING).code == 2
    assert run_branch(repo) == branch
    assert "ratchet log R-0001" in ok("log").err
    assert "goal: Name the limit" in ok("log", "r-1").out
    assert "The latest are R-0001" in refused("log", "R-0009")
    assert "No click landed" in refused("tighten", "R-0002", "--task")

    assert "task: T-0001 (review)" in ok("tighten", "--task").out
    assert ok("tighten", "R-0001", "--task", "--json").json["task"] == "T-0001"
    assert "not been approved" in refused("task", "land", "T-0001")
    ok("task", "review", "T-0001", "approve", "--as-owner")
    ok("task", "land", "T-0001")
    assert (repo.path / "src/app.py").read_text() == APP + "LIMIT = 1\n"
    assert run_branch(repo) == ""
    assert "task: T-0001 (done)" in ok("tighten", "--task").out

    assert torque("echo 'MORE = 2' >> src/app.py", "--dry-run").code == 0
    assert "so far: 1 task landed, 1 change kept by loops" in ok("receipt").out

    ok("report", "R-0001")
    page = (repo.path / "docs/src-ratchet-report.md").read_text()
    assert "Lines changed: 1 added, 0 removed" in page
