"""`ratchet simulate`, with the real Claude Code and a scripted model."""

import sys

import pytest

from tests.hosts import offline
from tests.hosts.claude import Run, bash
from tests.hosts.scripted_model import ScriptedModel
from tests.support.run import ROOT

pytestmark = pytest.mark.hosts


def test_a_persona_may_get_from_the_api_and_may_write_nothing(claude, repo, scratch):
    # The scripted model's own server stands in for the product's API.
    args = ["simulate", "-p1", "--agent", "claude-code", "--url", offline.MODEL_URL]
    scenario = [
        bash("./.ratchet-get /plans"),
        bash(f"./.ratchet-get /plans > '{scratch}/saved'"),
        bash(f"touch '{repo.path}/touched'"),
        '{"friction": [{"issue": "No plans", "severity": "high"}]}',
    ]
    env = claude.on_path() | {"RATCHET_PYTHON": sys.executable}
    argv = [ROOT / "bin" / "ratchet", *args]
    run = Run(**offline.run(argv, cwd=repo.path, env=env, model=ScriptedModel, scenario=scenario))
    assert "**high** No plans (1 of 1: power-user)" in run.out, run.err
    assert run.tool_results()[0].startswith("HTTP/1.")
    assert not (scratch / "saved").exists()
    assert repo.git("status", "--porcelain") == ""
