import codecs
import os
import re
import subprocess
import tomllib

import pytest

from ratchet import config
from tests.support.plugin import files_under
from tests.support.repo import Repo
from tests.support.run import ROOT, ok, ratchet

MARK = "<!-- ratchet agents: begin -->"


@pytest.fixture
def fresh(scratch, monkeypatch):
    made = Repo.create(scratch / "a project", {"src/app.py": ""})
    monkeypatch.chdir(made.path)
    return made


def settings(repo):
    return tomllib.loads((repo.path / "ratchet.toml").read_text())


@pytest.mark.parametrize("command", [["init"], ["config", "init"]])
def test_it_writes_the_config_and_the_note_and_nothing_else(fresh, state, command):
    assert ok(*command).out == f"wrote {fresh.path}/ratchet.toml\n"
    assert settings(fresh) == {
        "loop": {},
        "repo": {"default_branch": "main", "worktrees_dir": ".worktrees"},
        "guardrails": {"off": []},
    }
    assert not state.exists()
    fresh.worktree("t1")
    fresh.write(".ratchet/generated", "")
    assert fresh.git("status", "--porcelain").splitlines() == ["?? CLAUDE.md", "?? ratchet.toml"]
    assert config.load(str(fresh.path)).problems == []


@pytest.mark.parametrize("command", [["init"], ["config", "init"]])
@pytest.mark.parametrize("profile", ["standard", "strict"])
def test_a_profile_adds_its_keys_each_with_a_comment(fresh, command, profile):
    _, *enforced = ok(*command, "--profile", profile).out.splitlines()
    assert len(enforced) == 3
    assert profile in enforced[0]
    written = settings(fresh)
    assert written["guardrails"] == {"profile": profile, "off": []}
    assert (written["review"], written["undo"]) == ({"strict": True}, {"enabled": True})
    source = (fresh.path / "ratchet.toml").read_text()
    assert len(re.findall(r"(?m)^#.*\n(profile|strict|enabled) = ", source)) == 3
    assert config.load(str(fresh.path)).problems == []


@pytest.mark.parametrize(("typed", "profile"), [(b"\n", "standard"), (b"lax\nstrict\n", "strict")])
def test_a_terminal_is_asked_and_offered_standard(fresh, typed, profile):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    argv = [ROOT / "bin" / "ratchet", "init"]
    subprocess.run(argv, stdin=terminal, stdout=terminal, check=True, timeout=60)
    os.close(terminal)
    os.close(keyboard)
    assert settings(fresh)["guardrails"]["profile"] == profile


def test_only_an_untouched_standard_config_is_tightened(fresh):
    ok("init", "--profile", "standard")
    assert "Profile strict" in ok("init", "--tighten").out
    assert settings(fresh)["guardrails"]["profile"] == "strict"
    fresh.write("ratchet.toml", '[guardrails]\nprofile = "standard"\n')
    assert "guardrails profile strict" in ratchet("init", "--tighten").err
    assert settings(fresh) == {"guardrails": {"profile": "standard"}}


def test_a_switch_must_be_a_boolean(fresh):
    fresh.write("ratchet.toml", '[undo]\nenabled = "yes"\n')
    (error,) = config.load(str(fresh.path)).errors
    assert "true or false" in error


def test_the_commented_rule_is_valid(fresh):
    ok("init")
    head, title, rule = (fresh.path / "ratchet.toml").read_text().partition("of your own:\n")
    fresh.write("ratchet.toml", head + title + re.sub(r"(?m)^# ", "", rule))
    loaded = config.load(str(fresh.path))
    assert (loaded.problems, len(loaded.rules)) == ([], 1)


def test_a_subfolder_a_worktree_and_an_argument_all_mean_the_main_checkout(fresh, scratch):
    worktree = fresh.worktree("t1").path
    for cwd, args in [("src", []), (worktree / "src", []), (scratch, [fresh.path / "src"])]:
        assert ok("init", "--force", *args, cwd=cwd).out == f"wrote {fresh.path}/ratchet.toml\n"
    assert not (worktree / "ratchet.toml").exists()


@pytest.mark.parametrize("branch", ["master", "develop", 'say-"hi"', "größe/{x}"])
def test_the_default_branch_is_detected_and_quoted(fresh, branch):
    fresh.git("branch", "-m", branch)
    ok("init")
    assert settings(fresh)["repo"]["default_branch"] == branch


def test_origin_names_the_default_branch(fresh, scratch):
    fresh.git("branch", "-m", "stable")
    fresh.git("clone", "-q", ".", str(scratch / "clone"))
    clone = Repo(scratch / "clone")
    clone.git("switch", "-q", "-c", "main")
    ok("init", clone.path)
    assert settings(clone)["repo"]["default_branch"] == "stable"


def test_a_repo_with_no_commit(scratch):
    empty = Repo.create(scratch / "empty", files={})
    ok("init", empty.path)
    assert settings(empty)["repo"]["default_branch"] == "main"


def test_only_force_overwrites(fresh):
    fresh.write("ratchet.toml", "# mine\n")
    before = files_under(fresh.path)
    ran = ratchet("init")
    assert (ran.code, ran.err.count("\n"), files_under(fresh.path)) == (1, 1, before)
    assert "--force" in ran.err
    ok("config", "init", "--force")
    assert "repo" in settings(fresh)


def test_repeating_it_adds_nothing(fresh):
    fresh.write(".git/info/exclude", "mine")
    ok("init")
    once = files_under(fresh.path)
    ok("init", "--force")
    assert files_under(fresh.path) == once
    assert (fresh.path / ".git/info/exclude").read_text() == "mine\n/.worktrees/\n/.ratchet/\n"


def test_force_does_not_write_through_a_link(fresh, scratch):
    (scratch / "other").write_text("keep")
    (fresh.path / "ratchet.toml").symlink_to(scratch / "other")
    ok("init", "--force")
    assert (scratch / "other").read_text() == "keep"
    assert "repo" in settings(fresh)


@pytest.mark.parametrize(
    ("args", "code", "advice"), [([], 1, "git init"), (["missing"], 2, "does not exist")]
)
def test_it_needs_a_repo(scratch, args, code, advice):
    before = files_under(scratch)
    ran = ratchet("init", *args)
    assert (ran.code, ran.err.count("\n"), files_under(scratch)) == (code, 1, before)
    assert advice in ran.err


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_the_note_follows_the_style_of_claude_md(fresh, mark, encoding, newline):
    own = mark + f"# Café{newline}No newline at the end".encode(encoding)
    path = fresh.write("CLAUDE.md", own)
    ok("init")
    ok("init", "--force")
    assert path.read_bytes().startswith(own)
    added = path.read_bytes().removeprefix(own).decode(encoding)
    assert added.startswith(newline * 2 + MARK)
    assert added.count(MARK) == 1
    assert added.count("\n") == added.count(newline)


def test_a_claude_md_that_is_a_link_or_a_folder_is_left_alone(fresh):
    agents = fresh.write("AGENTS.md", "rules\n")
    path = fresh.path / "CLAUDE.md"
    path.symlink_to("AGENTS.md")
    ok("init")
    assert (path.is_symlink(), agents.read_text()) == (True, "rules\n")
    path.unlink()
    path.mkdir()
    ok("init", "--force")
    assert list(path.iterdir()) == []


def test_a_new_claude_md_does_not_hide_agents_md(fresh):
    fresh.write("AGENTS.md", "rules\n")
    ok("init")
    assert (fresh.path / "CLAUDE.md").read_text().startswith(f"@AGENTS.md\n\n{MARK}")


def test_init_says_to_commit_and_promises_nothing_that_standard_does_not_enforce(fresh):
    assert "Commit the new files" in ok("init", "--profile", "standard").err
    assert "not in the main checkout" not in (fresh.path / "ratchet.toml").read_text()
