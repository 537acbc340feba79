from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.board import at, claimed, fire, held, new, refused, start, task
from tests.support.run import ok, ratchet, ratchet_process

pytestmark = pytest.mark.usefixtures("repo")

ALLOWED = {
    "backlog": {"ready"},
    "ready": {"in_progress"},
    "in_progress": {"blocked", "review", "done", "ready"},
    "blocked": {"in_progress", "ready"},
    "review": {"in_progress", "done", "ready"},
    "done": set(),
}


def approved(task_id):
    ok("task", "review", task_id, "approve", "Fine", "--as-owner")
    return task_id


def task_in(status):
    task_id = approved(new())
    if status != "backlog":
        ok("task", "claim", task_id)
    if status not in ("backlog", "in_progress"):
        ok("task", "status", task_id, status, "--why", "so")
    return task_id


@pytest.mark.parametrize("origin", ALLOWED)
@pytest.mark.slow
def test_the_transition_table(origin):
    for target in ALLOWED:
        task_id = task_in(origin)
        ran = ratchet("task", "status", task_id, target, "--why", "so")
        if target in ALLOWED[origin] | {"backlog"}:
            holder = None if target in ("ready", "backlog") else "terminal"
            assert (ran.code, held(task_id)) == (0, (target, holder))
        else:
            assert (ran.code, held(task_id)[0]) == (1, origin)
            assert all(name in ran.err.partition("only to:")[2] for name in ALLOWED[origin])


@pytest.mark.parametrize("origin", [name for name in ALLOWED if name != "done"])
def test_a_claim_leaves_a_task_in_progress_by_allowed_moves(origin):
    ok("task", "claim", task_in(origin))
    assert held() == ("in_progress", "terminal")
    moves = [event["data"] for event in task()["events"] if event["kind"] == "task.status"]
    assert all(move["to"] in ALLOWED[move["from"]] for move in moves)


def test_done_needs_a_complete_checklist_and_then_stays_complete():
    claimed("a", "-c", "one", "-c", "two")
    ok("task", "check", 1, 1)
    assert "`ratchet task check T-0001 2`" in refused("task", "status", 1, "done", "--why", "so")
    ok("task", "check", 1, 2)
    ok("task", "status", approved(1), "done")
    assert "is done" in refused("task", "uncheck", 1, 1)
    assert "is done" in refused("task", "claim", 1)


def test_with_no_checklist_done_needs_a_reason():
    claimed("a")
    assert "--why" in refused("task", "status", 1, "done")
    assert "blank" in refused("task", "status", 1, "done", "--why", " ")
    ok("task", "handoff", approved(1), "Finished", "--status", "done", "--why", "-", stdin="merged")
    closing = {"from": "in_progress", "to": "done", "why": "merged"}
    assert task()["events"][-1]["data"].items() >= closing.items()


def test_a_refused_move_leaves_the_handoff():
    claimed("a", "-c", "one")
    ran = ratchet("task", "handoff", 1, "Nearly", "--status", "done")
    assert (ran.code, ran.out) == (1, "T-0001 handoff recorded\n")
    assert (task()["status"], task()["handoff"]["text"]) == ("in_progress", "Nearly")


def test_a_task_waits_for_those_before_it():
    claimed("a")
    claimed("a")
    new("Last", "--after", 1, "--after", 2, "--ready")
    assert "T-0001, T-0002" in refused("task", "claim", 3)
    assert "T-0001, T-0002" in refused("task", "status", 3, "in_progress")
    assert "No task is ready" in refused("task", "claim", "--next")
    assert "unblocked" not in ok("task", "status", approved(1), "done", "--why", "so").out
    assert "unblocked T-0003  Last" in ok("task", "status", approved(2), "done", "--why", "so").out
    assert ok("task", "claim", "--next", "--json").json["id"] == "T-0003"


@pytest.mark.parametrize("registered", [True, False])
def test_a_holder_keeps_its_task_until_it_is_orphaned(registered):
    if registered:
        start("a", env=at(0))
    claimed("a", env=at(0))
    ok("task", "note", 1, "still here", "--session", "a", env=at(30))
    rival = ["task", "claim", 1, "--session", "b"]
    assert "session a, which is live" in refused(*rival, env=at(39))
    assert "session a, which is idle" in refused(*rival, env=at(89))
    ok(*rival, env=at(90))
    assert held() == ("in_progress", "b")
    assert task()["events"][-1]["data"]["text"] == "Transferred from orphaned session a."


def test_a_terminals_claim_never_expires():
    claimed("terminal", env=at(0))
    start("b", env=at(10**6))
    assert "held by terminal" in refused("task", "claim", 1, "--session", "b", env=at(10**6))


def test_work_sent_back_stays_with_its_holder_unless_that_one_is_dead():
    start("a")
    claimed("a")
    ok("task", "status", 1, "review", "--session", "a")
    ok("task", "status", 1, "in_progress", "--session", "b")
    assert held() == ("in_progress", "a")
    ok("task", "status", 1, "blocked", "--session", "a")
    fire("SessionEnd.other", "a")
    assert held() == ("blocked", "a")
    ok("task", "status", 1, "in_progress", "--session", "b")
    assert held() == ("in_progress", "b")


def test_of_sixteen_claimers_exactly_one_wins():
    new("x", "--ready")
    with ThreadPoolExecutor(16) as pool:
        runs = list(
            pool.map(lambda n: ratchet_process("task", "claim", 1, "--session", n), range(16))
        )
    [winner] = [n for n, ran in enumerate(runs) if ran.code == 0]
    assert held() == ("in_progress", str(winner))
    assert sum(f"held by session {winner}," in ran.err for ran in runs) == 15


def test_claiming_a_held_task_again_turns_the_session_back_to_it():
    claimed("a")
    claimed("a")
    for _ in range(2):
        ok("task", "claim", 1, "--session", "a")
    assert [event["kind"] for event in task()["events"]].count("task.claimed") == 2
    assert fire("UserPromptSubmit", "a").context.startswith("[ratchet] T-0001")


def test_a_new_worktree_does_not_lack_the_config_that_governs_it(repo):
    repo.write("ratchet.toml", "# Not committed yet.\n")
    assert "lacks" not in ok("task", "new", "One", "--worktree").err
    repo.write("notes.txt", "")
    assert "lacks: notes.txt." in ok("task", "new", "Two", "--worktree").err


def test_with_nothing_ready_a_claim_says_how_to_take_from_the_backlog():
    assert "backlog" not in refused("task", "claim", "--next")
    new()
    assert "`ratchet task claim T-0001`" in refused("task", "claim", "--next")
    ok("task", "claim", "T-0001")
