"""The context meter's module, in the real Claude Code."""

import re

import pytest

from tests.hosts.claude import bash
from tests.support.repo import Repo
from tests.support.run import ok

pytestmark = pytest.mark.hosts


def test_the_modules_own_tests_pass(claude, source):
    run = claude("plugin", "test", source.path)
    files = (source.path / "hooks" / "meter").glob("*.test.ts")
    written = sum(len(re.findall(r"^test\(", path.read_text(), re.M)) for path in files)
    assert written
    assert re.search(rf"\b{written} pass\b", run.out + run.err), run.out + run.err


@pytest.mark.parametrize("ways", [["plugin"], ["package"], ["plugin", "package"]], ids="+".join)
def test_the_meter_runs_once_beside_the_command_hooks(claude, install_plugin, repo, scratch, ways):
    if "package" in ways:
        ok("install", "claude", env={"CLAUDE_CONFIG_DIR": str(claude.config)})
    if "plugin" in ways:
        install_plugin()
    log = scratch / "debug.log"
    args = ["-p", "Go on.", "--allowedTools", "Bash", "--debug-file", log]
    assert "[ratchet guardrail:" in claude(*args, scenario=[bash("touch .env")]).tool_results()[0]
    assert len(re.findall(r"hooks module ratchet@\S+ loaded", log.read_text())) == 1


def test_ctx_is_a_command_only_in_a_repo_that_opted_in(claude, install_plugin, repo, scratch):
    def is_command(folder):
        """The host sends a command that it does not know to the model."""
        return not claude("-p", "/ctx", cwd=folder).lane()

    install_plugin()
    other = Repo.create(scratch / "home" / "other", {"README.md": ""})
    assert not is_command(other.path)
    assert is_command(repo.path)
    assert is_command(repo.worktree("linked").path)
