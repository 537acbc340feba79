"""What the `standard` profile makes of the board, of git and of the files themselves."""

import pytest

from tests.support.run import ROOT, hook, ok

STANDARD = '[guardrails]\nprofile = "standard"\n'


def edit_main(repo, session):
    edit = {"file_path": str(repo.path / "README.md"), "old_string": "demo", "new_string": "Demo"}
    return hook("PreToolUse.Edit", session_id=session, tool_input=edit)


@pytest.fixture
def claimed(repo):
    """The session `holder` has T-0001 in a worktree, but its folder is still the main checkout."""
    repo.write("ratchet.toml", STANDARD)
    ok("task", "new", "Port the parser", "--ready")
    hook("SessionStart.startup", session_id="holder")
    ok("task", "claim", "1", "--worktree", "--session", "holder")
    return repo


def test_only_the_holder_of_a_worktree_is_kept_out_of_the_main_checkout(claimed):
    refusal = edit_main(claimed, "holder").reason
    assert refusal.startswith("[ratchet guardrail:main-tree]")
    assert f"T-0001, whose worktree is {claimed.path}/.worktrees/T-0001" in refusal
    assert edit_main(claimed, "other").out == ""


def test_the_main_checkout_opens_again_when_the_task_is_given_back(claimed, state):
    ok("task", "status", "1", "ready", "--session", "holder")
    assert edit_main(claimed, "holder").out == ""
    assert list((state / "worktrees").iterdir()) == []


def test_the_main_checkout_opens_again_when_the_worktree_is_removed(claimed):
    claimed.git("worktree", "remove", ".worktrees/T-0001")
    assert edit_main(claimed, "holder").out == ""


def test_the_guard_follows_a_task_to_its_next_holder(claimed):
    hook("SessionEnd.other", session_id="holder")
    ok("task", "claim", "1", "--session", "next")
    assert edit_main(claimed, "holder").out == ""
    assert edit_main(claimed, "next").decision == "deny"


def test_a_prompt_tells_the_guard_of_a_claim_that_an_older_version_made(claimed, state):
    for file in (state / "worktrees").iterdir():
        file.unlink()
    hook("UserPromptSubmit", session_id="holder")
    assert edit_main(claimed, "holder").decision == "deny"


@pytest.mark.parametrize(
    ("limit", "lines", "verdict"),
    [(None, 2000, "allow"), (None, 2001, "big-read"), (350, 351, "big-read")],
)
def test_big_read_allows_2000_lines_unless_a_limit_is_set(own_world, limit, lines, verdict):
    own_world.repo.write("ratchet.toml", STANDARD + (f"big_read_lines = {limit}" if limit else ""))
    own_world.repo.write("long.txt", "line\n" * lines)
    assert own_world.judge("cat long.txt", "main") == verdict


@pytest.mark.parametrize("name", ["plans/port.md", "projects/-app/0b5e/tool-results/out.txt"])
def test_the_hosts_own_long_files_may_be_read_whole(own_world, name):
    path = own_world.home / ".claude" / name
    path.parent.mkdir(parents=True)
    path.write_text("line\n" * 3000)
    read = {"file_path": str(path)}
    assert own_world.judge(read, tool="Read", profile="standard") == "allow"
    assert own_world.judge(read, tool="Read", profile="strict") == "big-read"


def test_files_that_git_tracks_are_no_secret(own_world):
    key = "-----BEGIN PRIVATE KEY-----\n"
    own_world.repo.commit({"ratchet.toml": STANDARD, ".env.test": "A=1\n", "tests/tls.pem": key})
    own_world.repo.write("deploy.pem", key)
    own_world.repo.write("chain.pem", "-----BEGIN CERTIFICATE-----\n")
    for command in ("cat .env.test", "echo A=2 > .env.test", "cat tests/tls.pem chain.pem"):
        assert own_world.judge(command, "main") == "allow"
    assert own_world.judge("cat deploy.pem", "main") == "secrets"


def test_an_env_file_that_was_once_committed_is_not_shown_from_history(own_world):
    own_world.repo.git("add", "-f", ".env")
    own_world.repo.commit({"ratchet.toml": STANDARD})
    own_world.repo.git("rm", "--cached", ".env")
    own_world.repo.commit()
    assert own_world.judge("git show HEAD~1:.env", "main") == "env-files"


def test_a_sourced_value_may_be_used_but_not_printed(own_world):
    own_world.repo.write("ratchet.toml", STANDARD)
    own_world.repo.write(".env", "export SMTP_LOGIN=mailer\n")
    assert own_world.judge('source .env && echo "$SMTP_LOGIN"', "main") == "env-files"
    assert own_world.judge('source .env && echo "$HOME" && mail "$SMTP_LOGIN"', "main") == "allow"


def test_a_variable_is_secret_if_it_holds_a_password(world, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://app:hunter2@localhost/app")
    monkeypatch.setenv("REDIS_URL", "redis://localhost:6379")
    assert world.judge("echo $DATABASE_URL") == "secrets"
    assert world.judge("env | grep _URL") == "secrets"
    assert world.judge("echo $REDIS_URL") == "allow"


def test_settings_are_guarded_wherever_they_really_lie(own_world, monkeypatch):
    real = own_world.home / "dotfiles" / "claude-settings.json"
    real.parent.mkdir()
    real.write_text("{}")
    config = own_world.home / "elsewhere"
    config.mkdir()
    (config / "settings.json").symlink_to(real)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    assert own_world.judge(f"echo >> {real}") == "owner-only"
    own_world.linked.write(".claude/settings.json", "{}")
    own_world.linked.commit()
    assert own_world.judge("rm -rf .claude") == "owner-only"


def test_ratchets_own_files_are_the_owners(world):
    assert world.judge(f"echo exit >> '{ROOT}/hooks/launch.sh'") == "owner-only"
    assert world.judge(f"cat '{ROOT}/hooks/launch.sh'") == "allow"
