from concurrent.futures import ThreadPoolExecutor

import pytest

from ratchet.delivery.model import PLANNING_BRANCH, ItemText
from ratchet.delivery.plans.sync import sync as run_sync
from ratchet.errors import RatchetError
from tests.support.delivery import plan_text
from tests.support.plans import edit, items, move, states, sync, write
from tests.support.run import ok, ratchet, ratchet_process


def three_plans(desk):
    write(desk, "1-a", blocked_by=["2-b"], stub="true", repaid_by="3-c", risk="high", labels=["db"])
    write(desk, "2-b", priority="high")
    write(desk, "3-c", criteria=())


def make_branch(desk, name):
    desk.repo.git("branch", name)
    if desk.name != "local":
        desk.repo.git("push", "-q", "origin", name)


class Watched:
    """A backend that calls `before` ahead of each write."""

    def __init__(self, backend, before):
        self._backend, self._before = backend, before

    def __getattr__(self, name):
        if name in ("create", "rewrite", "set_state"):
            self._before()
        return getattr(self._backend, name)


def test_plans_become_items_and_a_repeat_writes_nothing(desk):
    three_plans(desk)
    for name in ("README.md", "examples/4-d.md", "done/5-e.md", "._1-a.md", "notes.txt"):
        desk.repo.write(f"plan/{name}", "not a plan")
    assert sync(desk) == dict.fromkeys(["1-a", "2-b", "3-c"], "created")
    a, b, c = items(desk).values()
    assert [item.state for item in (a, b, c)] == ["blocked", "ready", "draft"]
    assert (a.blocked_by, a.labels, b.priority) == ((b.number,), ("db", "risk:high"), "high")
    assert a.body.endswith(
        f"it works\n\nBlocked by #{b.number}\nRepaid by #{c.number}\n\n<!-- plan-id: 1-a -->"
    )
    repeat = run_sync(Watched(desk.backend, lambda: pytest.fail("It wrote.")))
    assert {outcome.action for outcome in repeat.outcomes} == {"unchanged"}


def test_on_the_board_criteria_are_the_checklist(local):
    write(local, "1-a", criteria=["one", "two"], priority="low")
    assert ok("plan", "sync").out == "created  T-0001  ready  1-a\n1 plan · 1 created\n"
    task = ok("task", "show", 1, "--json").json
    assert ([line["text"] for line in task["checklist"]], task["priority"]) == (["one", "two"], 3)


def test_a_dry_run_foretells_the_sync(desk):
    write(desk, "1-a", blocked_by=["2-b"])
    assert "1-a.md:4: There is no plan 2-b" in ok("plan", "sync").err
    write(desk, "2-b")
    foretold = ok("plan", "sync", "--dry-run", "--json").json["plans"]
    assert states(desk) == {"1-a": "ready"}
    first, second = ok("plan", "sync", "--json").json["plans"]
    assert foretold == [first, second | {"issue": None, "ref": None}]
    assert (first["action"], first["state"]) == ("updated", "blocked")


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"2-b.md": plan_text("B", priority="soon")}, "plan/2-b.md:3: priority"),
        ({"2_B.md": plan_text("B")}, "plan/2_B.md:1: A slug"),
        ({"2-b.md": plan_text("B", stub="true", repaid_by="9-z")}, "plan/2-b.md:7: There is no"),
        ({"done/1-a.md": ""}, "plan/1-a.md:1: plan/done/ has this slug"),
        (
            {"b.md": plan_text("B", blocked_by=["c"]), "c.md": plan_text("C", blocked_by=["b"])},
            "plan/b.md:4: A cycle: b → c → b.",
        ),
    ],
    ids=["value", "name", "repayer", "reused", "cycle"],
)
def test_one_bad_plan_writes_nothing(local, files, says):
    write(local, "1-a")
    for name, text in files.items():
        local.repo.write(f"plan/{name}", text)
    ran = ratchet("plan", "sync")
    assert (ran.code, ran.err.count("\n"), items(local)) == (1, 1, {})
    assert ran.err.startswith(f"ratchet: {says}")


def test_every_bad_file_is_named_and_a_link_is_not_followed(local):
    write(local, "1-a", estimated_lines=900)
    (local.repo.path / "plan/2-b.md").symlink_to(local.repo.write("other.md", plan_text("B")))
    err = ratchet("plan", "sync").err
    assert "1-a.md:5: 900 lines" in err
    assert "2-b.md:1: This is a link" in err


@pytest.mark.parametrize("writes", range(1, 6))
def test_a_sync_that_is_cut_off_is_finished_by_the_next(desk, writes):
    three_plans(desk)
    allowed = iter(range(writes))

    def cut_off():
        if next(allowed, None) is None:
            raise RatchetError("Cut off.")

    with pytest.raises(RatchetError, match="Cut off"):
        run_sync(Watched(desk.backend, cut_off))
    assert states(desk)["1-a"] == "draft"
    sync(desk)
    assert [item.state for item in desk.backend.items()] == ["blocked", "ready", "draft"]


def test_only_unstarted_items_follow_their_plans(desk):
    slugs = ["1-a", "2-b", "3-c", "4-d"]
    for slug in slugs:
        write(desk, slug, labels=["old"])
    sync(desk)
    move(desk, "1-a", "in-progress")
    move(desk, "2-b", "closed")
    for slug in slugs:
        write(desk, slug, "New", priority="low", criteria=["more"] * (slug != "4-d"))
    assert list(sync(desk).values()) == ["skipped", "unchanged", "updated", "updated"]
    assert [(one.title, one.priority, one.labels, one.state) for one in items(desk).values()] == [
        ("Do 1-a", "medium", ("old",), "in-progress"),
        ("Do 2-b", "medium", ("old",), "closed"),
        ("New", "low", (), "ready"),
        ("New", "low", (), "draft"),
    ]


def test_an_item_claimed_during_a_sync_is_left_alone(desk):
    write(desk, "1-a")
    sync(desk)
    write(desk, "1-a", "New")
    report = run_sync(Watched(desk.backend, lambda: move(desk, "1-a", "in-progress")))
    [outcome] = report.outcomes
    assert (outcome.action, states(desk)) == ("skipped", {"1-a": "in-progress"})


def test_two_syncs_at_once_make_each_item_once(local):
    for number in range(10):
        write(local, f"{number}-step")
    with ThreadPoolExecutor() as pool:
        ran = list(pool.map(lambda _: ratchet_process("plan", "sync"), range(2)))
    assert ([one.code for one in ran], len(local.backend.items())) == ([0, 0], 10)


def test_on_github_a_label_may_be_spelt_otherwise_and_an_unlabelled_copy_is_not_adopted(github):
    github.hub.open_issue("Copy", "<!-- plan-id: 1-a -->", by="outsider")
    github.hub.open_issue("Ours", "<!-- plan-id: 1-a -->", labels=["state:draft", "Bug"])
    write(github, "1-a", labels=["bug"])
    assert sync(github) == {"1-a": "updated"}
    assert [item.state for item in github.backend.items()] == [None, "ready"]
    assert sync(github) == {"1-a": "unchanged"}


def test_a_dependency_can_be_turned_round(desk):
    write(desk, "1-a")
    write(desk, "2-b", blocked_by=["1-a"])
    sync(desk)
    write(desk, "1-a", blocked_by=["2-b"])
    write(desk, "2-b")
    sync(desk)
    assert states(desk) == {"1-a": "blocked", "2-b": "ready"}


def test_a_lock_is_handed_on_one_at_a_time(desk):
    for slug, priority in [("1-a", "low"), ("2-b", "medium"), ("3-c", "medium")]:
        write(desk, slug, priority=priority, locks=["migration"])
    sync(desk)
    assert list(states(desk).values()) == ["blocked", "ready", "blocked"]
    move(desk, "2-b", "closed")
    ok("deliver", "unblock")
    assert list(states(desk).values()) == ["blocked", "closed", "ready"]
    move(desk, "3-c", "in-progress")
    assert set(sync(desk).values()) == {"unchanged"}
    write(desk, "4-d", priority="high", locks=["migration"])
    sync(desk)
    assert items(desk)["4-d"].blocked_by == (items(desk)["3-c"].number,)


def test_a_plan_that_matches_a_branch_is_held_until_released(desk):
    for name in ("feature/add-login", "dark_mode-v2", "fix-api-timeout", PLANNING_BRANCH):
        make_branch(desk, name)
    write(desk, "1-add-login")
    write(desk, "2-theme", "Dark mode")
    write(desk, "3-api")
    write(desk, "4-planning")
    assert "matches the branch feature/add-login" in ok("plan", "sync").err
    assert list(states(desk).values()) == ["draft", "draft", "ready", "ready"]
    desk.repo.git("branch", "-D", "feature/add-login")
    make_branch(desk, "3-api")
    assert set(sync(desk).values()) == {"unchanged"}
    write(desk, "1-add-login", retroactive_ok="that was a spike")
    sync(desk)
    assert list(states(desk).values()) == ["ready", "draft", "ready", "ready"]
    assert "Held" not in items(desk)["1-add-login"].body


def test_a_plan_that_matches_an_open_change_is_held(desk):
    desk.submitted(desk.add("Port the parser"))
    write(desk, "1-again", "Port the parser")
    assert "matches the open change" in ok("plan", "sync").err
    assert states(desk)["1-again"] == "draft"


def test_a_parked_task_stays_parked(local):
    write(local, "1-a")
    sync(local)
    ok("task", "claim", 1)
    ok("task", "status", 1, "blocked", "--why", "waiting for a key")
    assert (sync(local), states(local)) == ({"1-a": "unchanged"}, {"1-a": "blocked"})


def test_a_ticked_box_is_no_reason_to_rewrite(desk):
    write(desk, "1-a")
    sync(desk)
    edit(desk, "1-a", body=items(desk)["1-a"].body.replace("[ ]", "[x]").replace("\n", "\r\n"))
    assert sync(desk) == {"1-a": "unchanged"}


def test_copies_lost_plans_and_misnamed_files_are_pointed_out(local):
    write(local, "1-a")
    lost = write(local, "2-b")
    sync(local)
    lost.rename(f"{lost}.txt")
    local.backend.create(ItemText("Copy", items(local)["1-a"].body, "low"))
    err = ok("plan", "sync").err
    assert "plan/2-b.md.txt: This is not read" in err
    assert "T-0002 has lost plan/2-b.md" in err
    assert "T-0003 has the slug of T-0001" in err


def test_archived_plans_still_resolve(desk):
    desk.push({f"plan/{slug}.md": plan_text(slug) for slug in ("1-a", "2-b")})
    write(desk, "3-c")
    sync(desk)
    move(desk, "1-a", "closed")
    move(desk, "3-c", "closed")
    assert ok("plan", "archive", "--json").json == {"archived": ["1-a", "3-c"]}
    assert "R  plan/1-a.md -> plan/done/1-a.md" in desk.repo.git("status", "--short")
    assert ok("plan", "archive", "--json").json == {"archived": []}
    desk.repo.write("plan/done/0-before-this-board.md", "")
    write(desk, "4-d", blocked_by=["1-a", "0-before-this-board"], stub="true", repaid_by="3-c")
    assert ok("plan", "sync").err == ""
    assert (states(desk)["4-d"], items(desk)["4-d"].blocked_by) == ("ready", (1,))


def test_archive_overwrites_nothing(local):
    plan = write(local, "1-a")
    sync(local)
    move(local, "1-a", "closed")
    older = local.repo.write("plan/done/1-a.md", "older")
    assert ratchet("plan", "archive").code == 1
    assert (plan.exists(), older.read_text()) == (True, "older")
