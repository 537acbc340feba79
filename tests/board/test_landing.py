"""`task land`: main moves only to a tree that is green, and nobody's files are lost."""

import os
import shutil
import subprocess
import venv
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.board import fire, held, new, start, task
from tests.support.landing import (
    NEW_CALLER,
    RENAME,
    approve,
    approved,
    gates,
    is_green,
    project,
    worktree_count,
)
from tests.support.repo import Repo
from tests.support.run import hook, ok, ratchet, ratchet_process


@pytest.fixture(autouse=True)
def _project(repo):
    project(repo)


def land(*args, **options):
    return ratchet("task", "land", *args, **options)


def test_it_merges_closes_tidies_and_names_what_is_unblocked(repo):
    work = approved({"a.txt": "a"})
    new("Next", "--after", 1, "--ready")
    out = ok("task", "land", 1).out
    assert (repo.path / "a.txt").read_text() == "a"
    assert repo.git("log", "-1", "--format=%s") == "Merge T-0001: Work"
    assert held()[0] == "done"
    assert "unblocked T-0002" in out
    assert not work.path.exists()
    assert repo.git("branch", "--format=%(refname:short)") == "main"
    assert (worktree_count(repo), repo.git("status", "--porcelain")) == (1, "")
    assert task()["proofs"] == [{"n": 1, "state": "passed"}]


def test_squash_makes_one_commit_and_keep_keeps(repo):
    before = repo.git("rev-parse", "main")
    work = approved({"a.txt": "a"})
    [landed] = ok("task", "land", 1, "--squash", "--keep", "--json").json
    assert repo.git("log", "-1", "--format=%P") == before
    assert landed["landing"]["commit"] == repo.git("rev-parse", "main")
    assert work.path.exists()
    assert "already on main" in ok("task", "land", 1).out
    assert not work.path.exists()


@pytest.mark.parametrize("order", [(RENAME, NEW_CALLER), (NEW_CALLER, RENAME)])
@pytest.mark.slow
def test_a_rename_and_a_new_caller_cannot_both_land(repo, order):
    for files in order:
        approved(files)
    ok("task", "land", 1)
    tip = repo.git("rev-parse", "main")
    ran = land(2)
    assert (ran.code, repo.git("rev-parse", "main")) == (1, tip)
    assert is_green(repo)
    assert held(2) == ("in_progress", "worker")
    [feedback] = task(2)["feedback"]
    assert "greet" in feedback["output"]
    assert "greet" in ran.err


def test_feedback_is_shown_until_the_task_is_handed_in_again(repo):
    work = approved({"README.md": "mine\n"})
    repo.commit({"README.md": "theirs\n"})
    assert land(1).code == 1
    said = "landing failed"
    assert said in ok("task", "show", 1).out
    assert "conflicts with main in README.md" in start("worker").context
    assert said in ok("task", "claim", 1, "--session", "worker").out
    work.git("merge", "-X", "ours", "main")
    ok("task", "status", 1, "review")
    assert task()["feedback"] == []
    ok("task", "review", 1, "changes", "Say why", "--as-owner")
    assert [each["text"] for each in task()["feedback"]] == ["Say why"]
    approve(1)
    assert task()["feedback"] == []
    ok("task", "land", 1)


@pytest.mark.parametrize("how", [(), ("--squash",), "by hand"])
@pytest.mark.slow
def test_the_proofs_of_tasks_that_landed_meanwhile_are_run(repo, how):
    approved({"a.txt": "a"}, proof="test ! -f b.txt")
    approved({"b.txt": "b"})
    if how == "by hand":
        ok("task", "status", 1, "done")
        repo.git("merge", "task/T-0001")
    else:
        ok("task", "land", 1, *how)
    assert "the proof of T-0001 item 1 fails" in land(2).err
    assert not (repo.path / "b.txt").exists()


def test_a_change_cannot_drop_a_gate_and_one_that_it_adds_is_run(repo):
    approved({"GATES.md": gates("true"), "lib.sh": ""})
    approved({"GATES.md": gates("sh run.sh", "test -f missing")})
    assert "`sh run.sh` exited" in land(1).err
    assert "`test -f missing` exited" in land(2).err


def test_a_red_base_is_not_blamed_on_the_task_and_a_repair_lands(repo):
    approved({"a.txt": "a"})
    repo.commit({"use_broken.sh": "false\n"})
    ran = land(1, "--json")
    assert (ran.code, ran.json[0]["landing"]["result"]) == (1, "red-on-base")
    assert (held()[0], task()["feedback"]) == ("review", [])
    approved({"use_broken.sh": "true\n"})
    ok("task", "land", 2, 1)
    assert is_green(repo)


def test_a_command_that_passed_on_the_same_tree_is_not_run_again(repo, scratch):
    approved({"a.txt": "a"}, proof=f"echo run >> {scratch}/runs")
    runs = (scratch / "runs").read_text()
    ok("task", "land", 1)
    assert (scratch / "runs").read_text() == runs


def test_a_skipped_build_is_run_when_a_later_check_needs_it(repo, scratch):
    repo.commit({"GATES.md": gates("touch built.log", f"test -f built.log -a -f {scratch}/go")})
    approved({"a.txt": "a"})
    assert land(1).code == 1
    (scratch / "go").touch()
    ok("task", "land", 1)


def test_it_requires_what_done_requires_and_a_commit(repo):
    work = approved({"a.txt": "a"})
    work.write("late.txt", "x")
    assert "uncommitted work" in land(1).err
    work.commit()
    assert "changed after its approval" in land(1).err
    new()
    assert "cannot land from backlog" in land(2).err
    assert "no task T-0009" in land(1, 9).err
    assert held()[0] == "review"
    assert not (repo.path / "a.txt").exists()


@pytest.mark.slow
def test_eight_landings_at_once_take_turns(repo):
    for files in [RENAME, NEW_CALLER, *({f"{n}.txt": "x"} for n in range(6))]:
        approved(files)
    with ThreadPoolExecutor(8) as pool:
        codes = list(pool.map(lambda n: ratchet_process("task", "land", n).code, range(1, 9)))
    assert (sorted(codes[:2]), codes[2:]) == ([0, 1], [0] * 6)
    merges = repo.git("rev-list", "--first-parent", "--merges", "main").split()
    assert len(merges) == 7
    for commit in merges:
        repo.git("checkout", "-q", commit)
        assert is_green(repo)


@pytest.mark.parametrize(("arrives", "code"), [("other.txt", 0), ("use_new.sh", 1)])
def test_main_moving_during_the_checks_starts_them_again(repo, scratch, arrives, code):
    script = scratch / "once.sh"
    script.write_text(
        f"cd {repo.path}; test -f {arrives} && exit\n"
        f"echo greet > {arrives}; git add {arrives}; git commit -qm meanwhile\n"
    )
    repo.commit({"GATES.md": gates("sh run.sh", f"sh {script}")})
    approved(RENAME)
    ran = land(1)
    assert (ran.code, "main has moved" in ran.err) == (code, True)
    assert (repo.path / arrives).exists()
    assert is_green(repo)


def test_commits_made_during_the_checks_call_the_landing_off(repo):
    late = f"git -C {repo.path}/.worktrees/T-0001 commit -q --allow-empty -m late"
    repo.commit({"GATES.md": gates(late)})
    approved({"a.txt": "a"})
    assert "new commits while it was checked" in land(1).err
    assert not (repo.path / "a.txt").exists()


@pytest.mark.parametrize("path", ["README.md", "notes.txt", "local.log", "out.log/inner"])
@pytest.mark.slow
def test_a_file_of_the_persons_that_is_in_the_way_stops_the_landing(repo, path):
    name = path.partition("/")[0]
    approved({name: "theirs", ".gitignore": ".worktrees/\n"})
    mine = repo.write(path, "mine")
    ran = land(1)
    assert (ran.code, mine.read_text(), held()[0]) == (1, "mine", "review")
    assert name in ran.err
    mine.rename(repo.path.parent / "aside")
    repo.git("checkout", "README.md")
    ok("task", "land", 1)


@pytest.mark.parametrize("main_is", ["here", "elsewhere", "nowhere"])
@pytest.mark.slow
def test_the_persons_files_survive_wherever_main_is_checked_out(repo, scratch, main_is):
    approved({"a.txt": "a"})
    holder = repo
    if main_is != "here":
        repo.git("switch", "-c", "other")
    if main_is == "elsewhere":
        holder = Repo(scratch / "elsewhere")
        repo.git("worktree", "add", str(holder.path), "main")
    mine = [holder.write(name, "mine") for name in ("README.md", "staged", "new", "local.log")]
    holder.git("add", "staged")
    status = holder.git("status", "--porcelain")
    ok("task", "land", 1)
    assert repo.git("show", "main:a.txt") == "a"
    assert (holder.path / "a.txt").exists() == (main_is != "nowhere")
    assert [path.read_text() for path in mine] == ["mine"] * 4
    assert holder.git("status", "--porcelain") == status


def test_it_lands_from_inside_the_worktree_that_it_removes(repo):
    work = approved({"a.txt": "a"})
    approved({"b.txt": "b"})
    ran = ratchet_process("task", "land", 1, 2, cwd=work.path)
    assert (ran.code, worktree_count(repo)) == (0, 1), ran
    assert f"cd {repo.path}" in ran.err


def test_a_sessions_own_folder_is_not_removed(repo):
    work = approved({"a.txt": "a"})
    start("worker", cwd=work.path)
    out = ok("task", "land", 1, "--session", "worker", cwd=work.path).out
    assert "session worker is working in it" in out
    assert work.git("branch", "--show-current") == "task/T-0001"


def test_a_worktree_that_the_host_made_is_not_removed(repo):
    path = repo.path / ".claude" / "worktrees" / "fix"
    repo.git("worktree", "add", "-b", "worktree-fix", str(path))
    approved({"a.txt": "a"}, worktree=[path])
    ok("task", "land", 1, cwd=path)
    assert (path / "a.txt").exists()
    assert (repo.path / "a.txt").exists()


@pytest.mark.parametrize(
    ("before", "files", "status"),
    [
        ({}, {"a": ""}, "done"),
        ({}, {"lib.sh": ""}, "in_progress"),
        ({"lib.sh": ""}, {"a": ""}, "review"),
    ],
)
def test_work_in_the_main_checkout_is_checked_and_closed(repo, before, files, status):
    repo.commit(before)
    new("Work", "-c", "done")
    ok("task", "claim", 1, "--session", "worker")
    repo.commit(files)
    ok("task", "check", 1, 1, "--session", "worker")
    ok("task", "status", 1, "review")
    approve(1)
    tip = repo.git("rev-parse", "main")
    land(1)
    assert (held()[0], repo.git("rev-parse", "main")) == (status, tip)


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_done_task_that_is_unmerged_can_land(repo, is_gone):
    work = approved({"a.txt": "a"})
    ok("task", "status", 1, "done")
    if is_gone:
        shutil.rmtree(work.path)
    ok("task", "land", 1)
    assert (repo.path / "a.txt").exists()
    assert repo.git("branch", "--format=%(refname:short)") == "main"


def test_commits_added_to_a_done_task_do_not_land_unreviewed(repo):
    work = approved({"a.txt": "a"})
    ok("task", "status", 1, "done")
    work.commit({"late.txt": "x"})
    assert "not the work that was closed" in land(1).err


def test_an_open_flag_stops_it(repo):
    work = approved({"a.txt": "a"})
    work.commit({"run.sh": "true\n"})
    ok("task", "review", 1, "approve", "Did not notice", "--as-owner")
    assert "runner-changed" in land(1).err
    ok("task", "review", 1, "approve", "Meant", "--as-owner", "--accept", "runner-changed")
    ok("task", "land", 1)


def test_the_merged_tree_has_the_dependencies(repo):
    repo.commit({".gitignore": ".worktrees/\nnode_modules/\n"})
    repo.commit({"GATES.md": gates("test -f node_modules/left/index.js")})
    repo.write("node_modules/left/index.js", "")
    approved({"a.txt": "a"})
    ok("task", "land", 1)
    assert (repo.path / "node_modules/left/index.js").exists()


def test_an_editable_install_is_checked_with_the_merged_code(repo):
    repo.commit(
        {
            ".gitignore": ".worktrees/\n.venv/\n__pycache__/\n",
            "GATES.md": gates(".venv/bin/python -m app.main"),
            "src/app/lib.py": "def greet(): ...\n",
            "src/app/main.py": "",
        }
    )
    venv.create(repo.path / ".venv", symlinks=True)
    [site] = repo.path.glob(".venv/lib/*/site-packages")
    (site / "app.pth").write_text(f"{repo.path}/src\n")
    approved({"src/app/lib.py": "def hello(): ...\n"})
    approved({"src/app/main.py": "from app.lib import greet\n"})
    ran = land(1, 2, "--json")
    assert [each["landing"]["result"] for each in ran.json] == ["landed", "red-check"]
    assert "ImportError" in ran.json[1]["landing"]["output"]


def test_it_lands_on_the_base_that_the_claim_chose(repo):
    repo.git("branch", "release")
    approved({"a.txt": "a"}, worktree=["--base", "release"])
    ok("task", "land", 1)
    assert repo.git("show", "release:a.txt") == "a"
    assert not (repo.path / "a.txt").exists()


def test_a_change_that_breaks_the_setup_is_sent_back(repo):
    repo.commit({"ratchet.toml": '[worktree]\nsetup = "test ! -f bad"\n'})
    approved({"bad": ""})
    assert "[worktree] setup fails" in land(1).err
    assert held()[0] == "in_progress"


def test_several_tasks_land_in_dependency_order(repo):
    approved({"a.txt": "a"})
    ok("task", "status", 1, "done")
    approved({"b.txt": "b"}, "--after", 1)
    assert "has not landed: T-0001" in land(2).err
    ok("task", "land", 2, 1)
    subjects = repo.git("log", "--first-parent", "-2", "--format=%s").split("\n")
    assert subjects == ["Merge T-0002: Work", "Merge T-0001: Work"]


def test_a_failure_holds_up_only_the_tasks_after_it(repo):
    approved({"lib.sh": ""})
    ok("task", "status", 1, "done")
    approved({"b.txt": "b"}, "--after", 1)
    approved({"c.txt": "c"})
    ran = land(1, 2, 3, "--json")
    assert ran.code == 1
    assert [each["landing"]["result"] for each in ran.json] == ["red-check", "refused", "landed"]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_the_merge_is_signed_if_commits_are(repo, scratch):
    approved({"a.txt": "a"})
    key = scratch / "key"
    repo.git("config", "gpg.format", "ssh")
    repo.git("config", "user.signingkey", str(key))
    repo.git("config", "commit.gpgsign", "true")
    assert "could not make a signed commit" in land(1).err
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    ok("task", "land", 1)
    assert "gpgsig" in repo.git("cat-file", "commit", "main")


@pytest.mark.parametrize("profile", ["standard", "strict"])
def test_an_agent_may_land_and_is_recorded_as_the_one_who_did(repo, profile):
    repo.commit({"ratchet.toml": f'[guardrails]\nprofile = "{profile}"\n'})
    approved({"a.txt": "a"})
    call = {"tool_input": {"command": "ratchet task land T-0001"}, "session_id": "agent"}
    assert hook("PreToolUse.Bash", **call).decision == ""
    ok("task", "land", 1)
    assert task()["events"][-1]["session"] == "agent"


# Each is a git command of one step. The landing is killed once that command has run.
KILL_POINTS = [
    "commit-tree",
    "worktree add",
    "checkout --quiet",
    "a check",
    "--ff-only",
    "worktree remove*T-0001",
    "update-ref -d",
]


@pytest.mark.parametrize(
    ("point", "flags"), [*((point, ()) for point in KILL_POINTS), ("--ff-only", ("--squash",))]
)
@pytest.mark.slow
def test_after_a_kill_running_it_again_finishes_the_job(repo, scratch, point, flags):
    repo.commit({"GATES.md": gates("sh run.sh", 'test -z "$DIE" || kill -9 $PPID')})
    approved({"a.txt": "a"})
    before = repo.git("rev-parse", "main")
    mine = [repo.write(name, "mine") for name in ("README.md", "new", "local.log")]
    wrapper = Repo(scratch).write(
        "killing/git",
        f'#!/bin/sh\n{shutil.which("git")} "$@"; code=$?\n'
        'case "$*" in *$POINT*) kill -9 $PPID;; esac\nexit $code\n',
    )
    wrapper.chmod(0o755)
    env = {"PATH": f"{wrapper.parent}:{os.environ['PATH']}", "POINT": point}
    if point == "a check":
        env = {"DIE": "1"}
    assert ratchet_process("task", "land", 1, *flags, env=env).code == -9
    assert is_green(repo)
    ok("task", "land", 1, *flags)
    assert repo.git("rev-list", "--first-parent", "--count", f"{before}..main") == "1"
    assert (held()[0], worktree_count(repo)) == ("done", 1)
    assert os.listdir(repo.path / ".worktrees") == []
    assert repo.git("branch", "--format=%(refname:short)") == "main"
    assert [path.read_text() for path in mine] == ["mine"] * 3


def test_a_failed_landing_says_that_a_task_with_no_holder_is_queued_again():
    start("worker")
    approved({"use_broken.sh": "false\n"})
    fire("SessionEnd.other", "worker")
    assert "It is back in the queue." in land(1).err
    assert held()[0] == "ready"
