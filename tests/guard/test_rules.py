"""Verdicts that depend on the state of the repo, the environment or the config."""

import pytest

from ratchet import guard
from ratchet.config.schema import BUILT_IN_RULES
from tests.support.repo import Repo


def write(path):
    return {"file_path": str(path), "content": "x"}


def test_config_knows_the_built_in_rules_in_their_order():
    assert tuple(guard.BUILT_IN) == BUILT_IN_RULES


def test_a_folder_with_uncommitted_edits_is_kept(own_world):
    assert own_world.judge("rm -rf src") == "allow"
    own_world.linked.write("src/app.py", "edited")
    assert own_world.judge("rm -rf src") == "fs-destructive"
    assert own_world.judge("find src -type f -delete") == "fs-destructive"
    assert own_world.judge("rm -rf src/__pycache__") == "allow"


def test_links_are_followed_as_the_program_follows_them(own_world):
    (own_world.home / "photos").mkdir()
    (own_world.worktree / "out").symlink_to(own_world.home / "photos")
    (own_world.worktree / "up").symlink_to(own_world.main / "src")
    (own_world.worktree / "settings").symlink_to(own_world.main / ".env")
    assert own_world.judge("rm -rf out") == "allow"
    assert own_world.judge("rm -rf out/") == "fs-destructive"
    assert own_world.judge("rm -rf out/*") == "fs-destructive"
    assert own_world.judge("echo x > up/app.py") == "main-tree"
    assert own_world.judge("echo x > up/../README.md") == "main-tree"
    assert own_world.judge("cat settings") == "env-files"


def test_a_clone_in_ignored_output_may_go(own_world):
    Repo.create(own_world.worktree / "build" / "dependency")
    assert own_world.judge("rm -rf build/dependency") == "allow"


def test_files_in_conflict_may_be_resolved_in_main(own_world):
    own_world.linked.commit({"README.md": "theirs\n"})
    own_world.repo.commit({"README.md": "ours\n"})
    own_world.repo.git("merge", "t1", check=False)
    assert own_world.judge(write("{main}/README.md"), tool="Write") == "allow"
    assert own_world.judge("git checkout --theirs README.md", cwd="main") == "allow"
    assert own_world.judge(write("{main}/src/app.py"), tool="Write") == "main-tree"


def test_a_repo_with_no_commit_is_open(own_world):
    own_world.repo.git("update-ref", "-d", "refs/heads/main")
    assert own_world.judge("echo x > new.py", cwd="main") == "allow"


def test_packed_refs_are_commits(own_world):
    own_world.repo.git("pack-refs", "--all")
    assert own_world.judge("echo x > new.py", cwd="main") == "main-tree"


@pytest.mark.parametrize(
    ("path", "verdict"),
    [
        (".ratchet/map.md", "allow"),
        ("openspec/changes/a/tasks.md", "allow"),
        ("plan/0001-a.md", "allow"),
        ("memory/MEMORY.md", "allow"),
        ("memory/USER.md", "main-tree"),
        ("ratchet/speed/RATCHET.md", "allow"),
        ("ratchet/speed/scorer.sh", "allow"),
        ("ratchet/speed/other.py", "main-tree"),
        ("GATES.md", "allow"),
        (".claude/worktrees/agent-1/a.py", "allow"),
        (".claude/commands/ship.md", "main-tree"),
        ("src/plan/a.py", "main-tree"),
    ],
)
def test_workflow_documents_are_open_in_main(world, path, verdict):
    assert world.judge(write(world.main / path), tool="Write") == verdict


def test_gates_may_be_created_but_not_changed(own_world):
    own_world.repo.commit({"GATES.md": "x"})
    assert own_world.judge(write("{main}/GATES.md"), tool="Write") == "main-tree"


def test_settings(own_world):
    own_world.repo.write(
        "ratchet.toml",
        '[repo]\ndefault_branch = "t1"\n'
        '[guardrails]\nmain_tree_allow = "*.md"\nbig_read_lines = 39\noff = ["python-venv"]\n',
    )
    assert own_world.judge("echo x >> README.md", cwd="main") == "allow"
    assert own_world.judge("cat src/small.py", cwd="main") == "big-read"
    assert own_world.judge("head -39 src/small.py", cwd="main") == "allow"
    assert own_world.judge("pytest") == "allow"
    assert own_world.judge("git push --force-with-lease") == "git-destructive"


def test_an_active_venv_is_not_global(world, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(world.main / ".venv"))
    assert world.judge("pytest") == "allow"
    assert world.judge("deactivate; pytest") == "python-venv"


def test_python_is_free_without_a_venv(own_world):
    (own_world.main / ".venv").rename(own_world.main / "build" / "old")
    assert own_world.judge("pytest") == "allow"


def test_the_venv_message_depends_on_the_checkout(world):
    def message(cwd):
        return guard.judge(world.call("Bash", {"command": "pytest"}, cwd)).message

    assert "`uv run pytest`" in message("worktree")
    assert ".venv/bin/pytest" not in message("worktree")
    assert ".venv/bin/pytest" in message("main")


def test_a_worktree_can_get_a_venv_of_its_own(own_world):
    assert own_world.judge("python3 -m venv .venv && .venv/bin/pip install -e .") == "allow"
    assert own_world.judge("python3 -m venv .venv", cwd="main") == "python-venv"
    (own_world.worktree / ".venv").mkdir()
    call = own_world.call("Bash", {"command": "pytest"}, "worktree")
    assert "`.venv/bin/pytest`" in guard.judge(call).message


def test_the_reader_and_images_may_be_read_whole(own_world):
    own_world.repo.write("shot.PNG", "\n" * 1000)
    assert own_world.judge({"file_path": "{main}/shot.PNG"}, tool="Read") == "allow"
    big = {"file_path": "{main}/src/big.py"}
    assert own_world.judge(big, tool="Read", agent="ratchet:reader") == "allow"
    assert own_world.judge(big, tool="Read", agent="Explore") == "big-read"


def test_git_aliases_are_followed(own_world):
    own_world.repo.git("config", "alias.undo", "reset --hard")
    own_world.repo.git("config", "alias.tidy", "!git clean -fd && ls")
    own_world.repo.git("config", "alias.st", "status")
    own_world.repo.git("config", "alias.loop", "loop")
    assert own_world.judge("git undo HEAD~1") == own_world.judge("git tidy") == "git-destructive"
    assert own_world.judge("git st") == own_world.judge("git loop") == "allow"


def test_resetting_a_branch_is_blocked_only_if_it_drops_commits(own_world):
    own_world.linked.commit({"new": "x"})
    assert own_world.judge("git checkout -B t1 main") == "git-destructive"
    assert own_world.judge("git branch -f t1 main") == "git-destructive"
    assert own_world.judge("git checkout -B fresh main") == "allow"
    assert own_world.judge("git branch -f main t1") == "allow"


def test_rule_files_belong_to_the_owner(own_world):
    own_world.repo.commit({"ratchet.toml": '[guardrails]\nextra = "ops/r.toml"', "ops/r.toml": ""})
    own_world.linked.git("merge", "main")
    for command in ("echo >> {main}/ops/r.toml", "rm ops/r.toml", "rm -r ops", "mv ops old"):
        assert own_world.judge(command) == "owner-only", command
    assert own_world.judge("cat ops/r.toml; touch ops/other.toml") == "allow"


def test_a_fault_in_one_rule_does_not_silence_the_others(world, monkeypatch):
    monkeypatch.setattr("ratchet.guard.rules.git_destructive.objections", lambda call: 1 / 0)
    assert world.judge("git commit; cat {main}/.env") == "env-files"
    with pytest.raises(ZeroDivisionError):
        world.judge("git commit")


def test_an_uncommitted_config_cannot_be_stashed_away(own_world):
    own_world.repo.git("rm", "--cached", "ratchet.toml")
    assert own_world.judge("git stash push -u -m wip", cwd="main") == "owner-only"
    assert own_world.judge("git stash", cwd="main") == own_world.judge("git stash -u") == "allow"
