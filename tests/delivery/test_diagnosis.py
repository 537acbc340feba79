import sys

from ratchet.delivery.model import PLANNING_BRANCH, ItemText
from tests.support.delivery import plan_text
from tests.support.github import FakeGitHub
from tests.support.plans import edit, items, move, sync, write
from tests.support.run import ROOT, ok, spawn


def queue():
    return ok("status", "--json").json["queue"]


def test_a_repo_without_delivery_loads_none_of_it(repo):
    repo.write("plan/roadmap.md", "Some day.\n")
    code = "import sys; from ratchet import cli; cli.run(['status']); print(*sys.modules)"
    ran = spawn([sys.executable, "-c", code], env={"PYTHONPATH": ROOT})
    assert ("ratchet.cli.board.status" in ran.out, "ratchet.delivery" in ran.out) == (True, False)
    assert queue() is None


def test_the_advice_follows_a_plan_from_idea_to_archive(desk):
    assert "queue: empty\n  next: Write a plan" in ok("status").out
    write(desk, "1-a")
    assert "uncommitted plans: plan/1-a.md\n  next: Commit" in ok("status").out
    desk.repo.commit()
    assert queue()["action"].startswith("Run `ratchet plan sync`")
    sync(desk)
    ref = items(desk)["1-a"].ref
    for state, advice in [
        ("in-progress", f"{ref} is ready"),
        ("in-review", f"Wait for {ref}"),
        ("changes-requested", f"Review {ref}"),
        ("closed", f"Rework {ref}"),
    ]:
        seen = queue()
        assert seen["action"].startswith(advice)
        assert len(seen["inFlight"]) == 1 - seen["counts"]["ready"]
        move(desk, "1-a", state)
    assert "`ratchet plan archive`" in queue()["action"]


def test_the_draft_that_holds_up_the_most_comes_first(desk):
    for slug in ("1-a", "2-b", "3-idle"):
        write(desk, slug, criteria=())
    write(desk, "4-d", blocked_by=["2-b"])
    write(desk, "5-e", blocked_by=["4-d", "1-a"])
    sync(desk)
    seen = queue()
    assert [(draft["title"], draft["blocks"]) for draft in seen["drafts"]] == [
        ("Do 2-b", 2),
        ("Do 1-a", 1),
    ]
    assert seen["action"].startswith("Add acceptance criteria to plan/2-b.md")
    assert "Do 2-b · holds up 2 items" in ok("status").out


def test_a_held_draft_asks_for_its_note(local):
    local.repo.git("branch", "add-login")
    write(local, "1-add-login")
    local.repo.commit()
    sync(local)
    assert queue()["action"].startswith("Add retroactive_ok to plan/1-add-login.md")


def test_cycles_are_found_in_the_plans_and_in_the_queue(desk):
    write(desk, "1-a")
    write(desk, "2-b", blocked_by=["1-a"])
    sync(desk)
    edit(desk, "1-a", body=items(desk)["1-a"].body + "\nBlocked by #2")
    move(desk, "1-a", "blocked")
    write(desk, "3-c", blocked_by=["3-c"])
    write(desk, "4-d", priority="soon")
    seen = queue()
    assert seen["cycles"] == [["3-c"], [item.ref for item in items(desk).values()]]
    assert seen["action"].startswith("Break the cycle at 3-c")
    assert "  bad plan: plan/4-d.md:3: " in ok("status").out


def test_high_risk_work_waits_until_a_person_approves(desk):
    number = desk.add(labels=["risk:high"])
    desk.submitted(number)
    desk.approve(number, by="bot")
    seen = queue()
    assert [item["issue"] for item in seen["highRisk"]] == [number]
    assert seen["action"].startswith("Have a person review")
    desk.approve(number)
    assert queue()["highRisk"] == []


def test_the_planning_branch_counts_until_main_has_its_plans(local):
    local.repo.git("switch", "-qc", PLANNING_BRANCH)
    local.repo.commit({"plan/1-a.md": plan_text("A")})
    local.repo.git("switch", "-q", "main")
    assert queue()["action"] == f"Review and merge {PLANNING_BRANCH}."
    local.repo.git("merge", "--squash", PLANNING_BRANCH)
    local.repo.commit(message="squashed")
    assert queue()["planning"] is None


def test_a_crowded_board_is_explained_only_on_request(local, monkeypatch):
    monkeypatch.setattr("ratchet.views.status.MAX_EXPLAINED_TASKS", 1)
    for title in ("A", "B"):
        local.backend.create(ItemText(title, "", "low"))
    assert queue() is None
    assert ok("status", "--json", "--full").json["queue"]["counts"]["draft"] == 2


def test_a_backend_that_cannot_be_read_leaves_the_rest_of_status(repo):
    repo.write("ratchet.toml", '[delivery]\nbackend = "jira"\n')
    assert "board: no tasks" in ok("status").out
    assert "no backend 'jira'" in queue()["error"]


def test_the_planning_pull_request_counts_and_holds_no_plan(github):
    github.repo.git("switch", "-qc", PLANNING_BRANCH)
    github.repo.commit({"plan/1-a.md": plan_text("Add login")})
    github.repo.git("push", "-q", "origin", PLANNING_BRANCH)
    github.hub.open_pull(PLANNING_BRANCH, "Plan: add login")
    assert queue()["action"] == "Review and merge #1."
    sync(github)
    assert queue()["counts"]["ready"] == 1


def test_status_outlives_a_github_that_is_gone(github, scratch):
    ok("task", "new", "A chore")
    with FakeGitHub(scratch / "gone.git") as gone:
        env = gone.env
    out = ok("status", env=env).out
    assert "\nboard: " in out
    assert "\nqueue: not read. Cannot reach" in out


def test_status_does_not_wait_out_a_rate_limit(github):
    github.hub.fail("GET .*/issues", 429, headers={"Retry-After": "100"})
    code = (
        "from ratchet import cli; from ratchet.delivery import diagnosis; "
        "diagnosis.PATIENCE_SECONDS = 0.2; cli.main()"
    )
    ran = spawn([sys.executable, "-c", code, "status"], env={"PYTHONPATH": ROOT})
    assert (ran.code, ran.err) == (0, "")
    assert "queue: not read. GitHub gave no answer" in ran.out


def test_an_empty_board_is_not_offered_beside_githubs_queue(github):
    github.add()
    assert "board:" not in ok("status").out
    ok("task", "new", "A chore")
    assert "board: 1 backlog" in ok("status").out
