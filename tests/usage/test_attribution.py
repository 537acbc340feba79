import pytest

from tests.support.board import at, fire, new, start
from tests.support.repo import Repo
from tests.support.run import ok
from tests.support.transcript import prompt, response, write
from tests.usage.reading import report, spent

ONE, TWO = "T-0001", "T-0002"


@pytest.fixture(autouse=True)
def _two_tasks(_a_day_later):
    new("First", "--ready", env=at(0))
    new("Second", "--ready", env=at(0))


def claim(task, minutes, session="s", **options):
    ok("task", "claim", task, "--session", session, env=at(minutes), **options)


def move(task, status, minutes, session="s"):
    flags = ["--unreviewed"] if status == "done" else []
    why = ["--why", "a reason", "--session", session]
    ok("task", "status", task, status, *flags, *why, env=at(minutes))


def responses(*minutes, session="s", **options):
    """They cost 1, 10, 100 and so on, so that a sum shows which are in it."""
    made = (response(f"{session}{when}", when, 10**n) for n, when in enumerate(minutes))
    write(session, *made, **options)


@pytest.mark.parametrize("status", ["done", "blocked", "ready", "backlog"])
def test_a_hold_runs_from_the_claim_to_a_move_that_lets_go(status):
    claim(ONE, 2)
    move(ONE, status, 4)
    responses(1, 3, 5)
    assert spent("task") == {ONE: 10, "unassigned": 101}


def test_a_hold_ends_with_the_session_and_returns_when_it_resumes():
    start("s", env=at(0))
    claim(ONE, 1)
    fire("SessionEnd.other", "s", env=at(3))
    fire("SessionStart.resume", "s", env=at(5))
    responses(2, 4, 6)
    assert spent("task") == {ONE: 101, "unassigned": 10}


def test_review_keeps_the_hold_until_the_session_ends():
    claim(ONE, 1)
    move(ONE, "review", 2)
    fire("SessionEnd.other", "s", env=at(4))
    responses(3, 5)
    assert spent("task") == {ONE: 1, "unassigned": 10}


def test_the_latest_claim_wins_and_the_earlier_one_then_resumes():
    claim(ONE, 1)
    claim(TWO, 3)
    move(TWO, "done", 5)
    responses(2, 4, 6)
    assert spent("task") == {ONE: 101, TWO: 10}


def test_claiming_a_blocked_task_again_takes_it_up():
    claim(ONE, 1)
    move(ONE, "blocked", 2)
    claim(TWO, 3)
    claim(ONE, 5)
    responses(4, 6)
    assert spent("task") == {TWO: 1, ONE: 10}


def test_a_blocked_task_carried_over_a_clear_is_not_held():
    host = {"CLAUDE_PID": "1"}
    start("old", env=at(0) | host)
    claim(ONE, 1, "old")
    move(ONE, "blocked", 2, "old")
    fire("SessionEnd.clear", "old", env=at(3) | host)
    fire("SessionStart.clear", "s", env=at(3) | host)
    move(ONE, "in_progress", 5)
    responses(4, 6)
    assert spent("task") == {"unassigned": 1, ONE: 10}


def test_a_task_taken_from_a_silent_session_leaves_it():
    claim(ONE, 1)
    claim(ONE, 200, "heir")
    responses(2, 201)
    write("heir", response("h", 202, 100))
    assert spent("task") == {ONE: 101, "unassigned": 10}
    assert report(ONE)["tokens"] == 101


@pytest.mark.parametrize("has_event", [True, False])
def test_a_subagent_stays_with_the_task_held_at_its_start(has_event):
    claim(ONE, 1)
    if has_event:
        fire("SubagentStart", "s", agent_id="x", agent_type="from-event", env=at(2))
    claim(TWO, 3)
    write("s", prompt(2), response("a", 4, 10), agent="x", role="from-meta")
    responses(4)
    assert spent("task") == {ONE: 10, TWO: 1}
    role = "from-event" if has_event else "from-meta"
    kinds = {"input": 0, "cache_write": 0, "cache_read": 0, "output": 10}
    assert report(ONE)["roles"] == [{"role": role, "model": "claude-opus", **kinds}]


def test_a_subagent_started_before_any_claim_is_unassigned_until_it_is_resumed():
    fire("SubagentStart", "s", agent_id="x", env=at(1))
    claim(ONE, 2)
    fire("SubagentStart", "s", agent_id="x", env=at(4))
    responses(3, 5, agent="x")
    assert spent("task") == {"unassigned": 1, ONE: 10}


def test_a_session_named_by_its_launcher_is_joined_with_its_transcript():
    start("host-id", env=at(0) | {"RATCHET_SESSION_ID": "worker"})
    claim(ONE, 1, "worker")
    responses(2, session="host-id")
    assert spent("session") == {"worker": 1}
    assert report(ONE)["tokens"] == 1


@pytest.mark.parametrize("first_work", ["claim", "Agent", "Edit", "Write", "SubagentStart"])
def test_orientation_ends_at_the_first_claim_dispatch_or_edit(first_work):
    if first_work == "SubagentStart":
        fire("SubagentStart", "s", env=at(2))
    claim(ONE, 2 if first_work == "claim" else 5)
    claim(TWO, 7)
    tool = first_work if first_work in ("Agent", "Edit", "Write") else "Bash"
    write("s", response("a", 1, 1, tool="Read"), response("b", 3, 10))
    write("s", response("b", 3.1, 10, tool=tool), response("c", 4, 100), response("d", 6, 1000))
    assert (report(ONE)["orientation"], report(TWO)["orientation"]) == (1, 0)
    assert report("--by", "role")["orientation_per_session"] == 1


def test_a_forks_orientation_leaves_out_what_it_inherited():
    fire("SessionStart.fork", "s", env=at(2))
    claim(ONE, 4)
    responses(1, 3)
    assert report(ONE)["orientation"] == 10


def test_a_forks_orientation_ends_at_its_own_edit():
    write("parent", response("old", 1, 1000, tool="Edit"))
    copy = response("old", 1, 1000, tool="Edit", requestSessionId="parent")
    write("s", copy, response("a", 2, 1), response("b", 3, 10, tool="Edit"))
    claim(ONE, 4)
    assert report(ONE)["orientation"] == 1


def test_a_round_ends_at_each_move_to_review():
    claim(ONE, 1)
    move(ONE, "review", 3)
    move(ONE, "in_progress", 5)
    move(ONE, "review", 7)
    responses(2, 4, 6, 8)
    found = report(ONE)
    assert found["review_rounds"] == 2
    assert [row["tokens"] for row in found["rounds"]] == [1, 110, 1000]
    assert "review rounds: 2 · round 1 1 · round 2 110 · since then 1.0k" in ok("usage", ONE).out
    assert report("--by", "role")["rounds_per_task"] == 2


def test_a_repo_counts_its_own_folders_and_not_a_neighbours(repo):
    neighbour = Repo.create(f"{repo.path}-2")
    for n, cwd in enumerate([repo.path, repo.path / ".worktrees" / "gone", neighbour.path]):
        write(f"s{n}", response(n, 1, 10**n), cwd=cwd)
    assert spent("task") == {"unassigned": 11}
    assert spent("task", "--all-repos", cwd=repo.path.parent) == {"unassigned": 111}


def test_a_session_that_works_in_two_repos_is_split_between_them(repo):
    other = Repo.create(repo.path.parent / "other")
    claim(ONE, 1)
    claim(new("Elsewhere", cwd=other.path), 3, cwd=other.path)
    responses(2, 4, cwd=repo.path.parent)
    assert spent("task") == {ONE: 1}
    assert spent("task", cwd=other.path) == {"T-0003": 10}
    assert report("T-0003", "--all-repos")["tokens"] == 10


def test_the_list_has_the_window_and_one_task_has_its_whole_life():
    claim(ONE, 1)
    responses(2)
    later = {"env": at(10 * 24 * 60)}
    claim(TWO, 9 * 24 * 60, "terminal")
    assert [(row["task"], row["tokens"]) for row in report(**later)["rows"]] == [(TWO, 0)]
    assert report(ONE, **later)["tokens"] == 1
    assert report(ONE, "--since", "7d", **later)["tokens"] == 0
