"""A herd pays no worker who could not submit."""

import pytest

from tests.support.delivery import GATES, plan_text
from tests.support.run import ok, ratchet

SETTINGS = '{"adapters": {"a": {"launch": ["echo", "{prompt}"]}}}'
STRICT = "[review]\nstrict = true\n"


@pytest.mark.parametrize("flag", ["--dry-run", "--once"])
@pytest.mark.parametrize(
    ("on_main", "reason"),
    [
        ({}, "main has no GATES.md. Run `ratchet deliver init`"),
        ({"GATES.md": "No table here.\n"}, "is not usable"),
        ({"GATES.md": GATES.replace("`test ! -e broken`", "TODO: tests")}, "still TODO"),
    ],
)
def test_it_starts_nobody_while_main_has_no_usable_gates(repo, flag, on_main, reason):
    repo.commit({"plan/0001-port.md": plan_text("Port it"), "ratchet.toml": STRICT, **on_main})
    repo.write("GATES.md", GATES)
    repo.write(".ratchet/herd.json", SETTINGS)
    ok("plan", "sync")
    ran = ratchet("herd", "run", flag)
    assert ran.code == 1
    assert reason in ran.err
    assert "dispatch" not in ran.out


def test_an_older_config_only_gets_a_warning(repo):
    repo.commit({"plan/0001-port.md": plan_text("Port it")})
    repo.write(".ratchet/herd.json", SETTINGS)
    ok("plan", "sync")
    ran = ok("herd", "run", "--dry-run")
    assert "main has no GATES.md" in ran.out + ran.err
    assert "dispatch" in ran.out


def test_it_warns_of_settings_that_name_the_repos_old_place(repo, monkeypatch):
    ok("herd", "init")
    assert "does not exist" not in ratchet("herd", "run", "--dry-run").err
    monkeypatch.chdir(repo.path.rename(repo.path.with_name("moved")))
    said = ratchet("herd", "run", "--dry-run").err
    assert f"adapters.codex opens {repo.path / '.git'}, which does not exist" in said
