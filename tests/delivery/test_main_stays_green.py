"""Changes that are each green, and red together."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from ratchet.delivery import feedback
from ratchet.delivery.install import workflows
from tests.delivery.test_merge import merge, waits
from tests.support.delivery import GATES
from tests.support.run import ROOT, ratchet, spawn

CHECK = '. ./lib.sh\nfor caller in call-*.sh; do . "./$caller" || exit 1; done\n'
PROJECT = {
    "GATES.md": GATES.replace("test ! -e broken", "sh check.sh"),
    "check.sh": CHECK,
    "lib.sh": "greet() { :; }\n",
    "call-one.sh": "greet\n",
    ".gitignore": "local.db\n",
}
RENAME = {"lib.sh": "welcome() { :; }\n", "call-one.sh": "welcome\n"}
CALLER = {"call-two.sh": "greet\n"}


def approved(desk, *changes):
    numbers = [desk.add(f"Change {n}") for n in range(len(changes))]
    for number, files in zip(numbers, changes, strict=True):
        desk.submitted(number, files)
        desk.approve(number)
        desk.pass_checks(number)
    return numbers


def run_ci(desk):
    """Do as GitHub's runners would: really check each head that has no checks yet."""
    if desk.name != "github":
        return
    for pull in desk.hub.find_pulls("open"):
        head = pull["head"]["sha"]
        if desk.hub.checks[head]:
            continue
        folder = desk.repo.path.parent / f"ci-{head}"
        desk.hub.bare.git("clone", "-q", "-b", pull["head"]["ref"], ".", str(folder))
        ran = subprocess.run(["sh", "check.sh"], cwd=folder, capture_output=True, text=True)
        desk.hub.check_commit(head, "failure" if ran.returncode else "success", summary=ran.stderr)


def settle(desk):
    for _ in range(2):
        ratchet("deliver", "merge", cwd=desk.repo.path)
        run_ci(desk)


@pytest.mark.parametrize("changes", [(RENAME, CALLER), (CALLER, RENAME)])
@pytest.mark.slow
def test_of_a_rename_and_a_new_caller_the_second_goes_back(desk, changes):
    desk.push(PROJECT)
    first, second = approved(desk, *changes)
    mine = [desk.repo.write(name, "mine\n") for name in ("README.md", "notes.txt", "local.db")]
    settle(desk)
    assert (desk.state(first), desk.state(second)) == ("closed", "changes-requested")
    assert ("welcome" in desk.on_main("lib.sh")) != bool(desk.on_main("call-two.sh"))
    assert [file.read_text() for file in mine] == ["mine\n"] * 3
    [told] = feedback.as_json(desk.backend, second)
    assert "greet" in told["text"]
    assert "not found" in told["text"]

    worktree = desk.start(second)
    worktree.git("merge", "--no-edit", desk.backend.fetch("main"))
    worktree.commit({"call-two.sh": "welcome\n"})
    desk.submit(second)
    desk.approve(second)
    run_ci(desk)
    assert merge(desk)[0][0] == "merged"


def test_main_moving_during_the_checks_is_checked_too(local, tmp_path):
    local.push(PROJECT)
    local.repo.git("switch", "-qc", "rename")
    local.repo.commit(RENAME)
    local.repo.git("switch", "-q", "main")
    armed = tmp_path / "armed"
    move_main = f"rm {armed} && git -C {local.repo.path} merge -q --no-edit rename; greet\n"
    [number] = approved(local, {"call-two.sh": move_main})
    local.push({"other.txt": "So that the merged tree is a new one.\n"})
    armed.touch()
    assert merge(local, code=1)[0][0] == "failed"
    assert ("welcome" in local.on_main("lib.sh"), local.on_main("call-two.sh")) == (True, "")
    assert local.state(number) == "changes-requested"


def test_main_moving_during_githubs_checks_updates_the_branch_again(github):
    github.push(PROJECT)
    [number] = approved(github, CALLER)
    github.push({"other.txt": "1\n"})
    assert "would update" in merge(github, "--dry-run")[0][1]
    assert "was updated" in waits(github)
    assert "no checks" in waits(github)
    run_ci(github)
    github.push(RENAME)
    settle(github)
    assert (github.state(number), github.on_main("call-two.sh")) == ("changes-requested", "")


@pytest.mark.slow
def test_several_merges_at_once_take_turns(desk):
    desk.push(PROJECT)
    numbers = approved(desk, RENAME, CALLER)
    command = [ROOT / "bin/ratchet", "deliver", "merge"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: spawn(command, cwd=desk.repo.path), range(3)))
    assert [desk.state(number) for number in numbers].count("closed") == 1
    assert ("welcome" in desk.on_main("lib.sh")) != bool(desk.on_main("call-two.sh"))


def test_a_main_that_is_already_red_is_not_the_changes_fault(local):
    [number] = approved(local, {"new.txt": "1\n"})
    local.push({"broken": ""})
    assert "already red" in waits(local)
    assert local.state(number) == "in-review"


def test_an_approval_survives_an_update_and_the_gates_are_started(github):
    name = ".github/workflows/pr-gates.yml"
    [number] = approved(github, {"new.txt": "1\n"})
    github.push({name: workflows.wanted(["core"], "main", None)[name]})
    assert "was updated" in waits(github)
    waits(github)
    assert github.hub.dispatches == [("pr-gates.yml", f"agent/issue-{number}")]
    github.pass_checks(number)
    assert merge(github)[0][0] == "merged"


def test_the_worktree_of_an_updated_and_squashed_change_is_removed(github):
    github.hub.settings["allow_merge_commit"] = False
    [number] = approved(github, {"new.txt": "1\n"})
    github.push({"other.txt": "1\n"})
    waits(github)
    github.pass_checks(number)
    assert merge(github)[0][0] == "merged"
    assert len(github.deliver("next")["removed"]) == 1


def test_an_approval_does_not_survive_an_edit_inside_a_merge(github):
    [number] = approved(github, {"new.txt": "1\n"})
    github.push({"other.txt": "1\n"})
    worktree = github.start(number)
    worktree.git("merge", "--no-commit", "main")
    worktree.commit({"sneaked.txt": "in\n"})
    github.submit(number)
    github.pass_checks(number)
    assert "older commit" in waits(github)


def test_with_no_ci_the_merged_tree_is_checked_here(github):
    config = (github.repo.path / "ratchet.toml").read_text() + "merge_without_ci = true\n"
    github.push(PROJECT | {"ratchet.toml": config})
    approved(github, RENAME, CALLER)
    github.hub.checks.clear()
    assert [result for result, _ in merge(github)] == ["merged", "waiting"]
    assert merge(github, code=1)[0][0] == "failed"
    assert github.on_main("call-two.sh") == ""


def test_a_red_main_is_not_released(desk):
    desk.finish(desk.add())
    desk.push({"broken": ""})
    ran = ratchet("deliver", "release", cwd=desk.repo.path)
    assert (ran.code, "main is red" in ran.err, desk.backend.tags()) == (1, True, [])


def test_githubs_checks_of_main_hold_a_release_up_but_ratchets_own_jobs_do_not(github):
    github.finish(github.add())
    tip = github.hub.bare.tip("main")
    for conclusion, name, code in [("failure", "ci", 1), (None, "ci", 1), (None, "release", 0)]:
        github.hub.checks[tip].clear()
        github.hub.check_commit(tip, conclusion, name)
        assert ratchet("deliver", "release", cwd=github.repo.path).code == code
    assert github.backend.tags() == ["v0.0.1"]
