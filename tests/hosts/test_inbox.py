"""A permission prompt of the real, interactive Claude Code reaches the inbox."""

import json
import shutil
import sys

import pytest

from tests.hosts import at_a_prompt, offline
from tests.hosts.claude import bash
from tests.hosts.scripted_model import ScriptedModel
from tests.support.board import new

pytestmark = pytest.mark.hosts


def skip_first_run_questions(claude, repo):
    path = claude.config / ".claude.json"
    answers = {
        "hasCompletedOnboarding": True,
        "theme": "dark",
        "customApiKeyResponses": {"approved": [claude.env["ANTHROPIC_API_KEY"][-20:]]},
        "projects": {str(repo.path): {"hasTrustDialogAccepted": True}},
    }
    path.write_text(json.dumps(json.loads(path.read_text()) | answers))


def test_a_permission_prompt_is_a_question_and_notifies_once(
    claude, install_plugin, repo, scratch, state
):
    if not shutil.which("tmux"):
        pytest.skip("the interactive client is driven through tmux")
    install_plugin()
    skip_first_run_questions(claude, repo)
    new("Port the parser", "--ready")
    told = scratch / "told"
    told.touch()
    (state / "config.toml").write_text(f"[notify]\ncommand = 'cat >> \"{told}\"'\n")

    ran = offline.run(
        [sys.executable, at_a_prompt.__file__, claude.executable, told],
        cwd=repo.path,
        env=claude.env,
        model=ScriptedModel,
        scenario=[bash("ratchet task claim T-0001"), "All finished."],
    )

    assert ran["code"] == 0, ran["err"]
    seen = json.loads(ran["out"])
    [item] = seen["waiting"]
    assert (item["kind"], item["at_prompt"]) == ("question", True)
    assert [json.loads(line) for line in told.read_text().splitlines()] == [item]
    assert "T-0001 Port the parser" in seen["screen"].partition("ratchet: ctx")[2]
    assert not (state / "logs" / "errors.log").exists()
