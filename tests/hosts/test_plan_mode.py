"""In the real, interactive Claude Code, only an approved plan ends up on the held task."""

import shutil
import sys

import pytest

from tests.hosts import at_a_plan, offline
from tests.hosts.claude import Run, strings, tool
from tests.hosts.scripted_model import ScriptedModel
from tests.hosts.test_inbox import skip_first_run_questions
from tests.support.board import new, task
from tests.support.run import ROOT

pytestmark = pytest.mark.hosts


@pytest.mark.parametrize(
    ("key", "kept"), [("Enter", at_a_plan.PLAN), ("Escape", None)], ids=["yes", "no"]
)
def test_only_an_approved_plan_is_kept(claude, install_plugin, repo, state, key, kept):
    if not shutil.which("tmux"):
        pytest.skip("the interactive client is driven through tmux")
    install_plugin()
    skip_first_run_questions(claude, repo)
    new("Port the parser", "--ready")

    ran = offline.run(
        [sys.executable, "-m", at_a_plan.__name__, claude.executable, key],
        cwd=repo.path,
        env=claude.env | {"PYTHONPATH": ROOT, "RATCHET_SESSION_ID": "planner"},
        model=ScriptedModel,
        scenario=["Thought about it.", tool("ExitPlanMode"), "All finished."],
    )

    assert ran["code"] == 0, ran["err"]
    assert task().get("plan", {}).get("text") == kept
    told = "\n".join(strings(Run(**ran).lane()[-1]["messages"]))
    assert ("The approved plan is kept on T-0001" in told) == bool(kept)
    assert not (state / "logs" / "errors.log").exists()
