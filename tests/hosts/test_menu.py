"""The menu of slash commands in the real, interactive Claude Code."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.hosts import offline
from tests.hosts.scripted_model import ScriptedModel
from tests.hosts.test_inbox import skip_first_run_questions

pytestmark = pytest.mark.hosts


def test_typing_daily_lists_the_four_daily_commands(claude, install_plugin, repo):
    """The menu has a few rows and puts short names first, but it searches descriptions too."""
    if not shutil.which("tmux"):
        pytest.skip("the interactive client is driven through tmux")
    install_plugin()
    skip_first_run_questions(claude, repo)

    argv = [sys.executable, Path(__file__).with_name("at_the_menu.py"), claude.executable, "/daily"]
    ran = offline.run(argv, cwd=repo.path, env=claude.env, model=ScriptedModel, scenario=[])

    assert ran["code"] == 0, ran["err"]
    offered = re.findall(r"/ratchet:(\S+)", ran["out"])
    assert set(offered[:4]) == {"init", "inbox", "review", "undo"}, ran["out"]
