"""The real clients' own transcripts show whether a turn only read."""

import sys

import pytest

from tests.hosts.claude import bash, tool
from tests.hosts.codex import shell
from tests.support import board
from tests.support.run import ok

pytestmark = pytest.mark.hosts

ATTENDED = {"RATCHET_SESSION_MODE": "interactive", "RATCHET_SESSION_ID": "a"}
last_commands = pytest.mark.parametrize(
    ("command", "refusals"), [("git log --oneline | head -3", 0), ("mkdir build", 1)]
)


def refused_stops():
    return len(board.sql("SELECT 1 FROM events WHERE kind = 'session.stop_refused'"))


@last_commands
def test_claude(claude, install_plugin, repo, command, refusals):
    install_plugin()
    board.claimed("a")
    claude.env |= ATTENDED
    claude.session([tool("Read", file_path=str(repo.path / "README.md")), bash(command), "So."])
    assert refused_stops() == refusals


@last_commands
def test_codex(codex, repo, command, refusals):
    ok("install", "codex", env={"CODEX_HOME": str(codex.config)})
    board.claimed("a")
    codex.env |= ATTENDED | {"RATCHET_PYTHON": sys.executable}
    scenario = [shell("cat README.md"), shell(command), "So."]
    codex.session(scenario, "--dangerously-bypass-hook-trust")
    assert refused_stops() == refusals
