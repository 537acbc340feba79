"""Whole loops, through the real clients and the Messages API, with a scripted model."""

import json
import sys
from pathlib import Path

import pytest

from tests.hosts import offline
from tests.hosts.claude import bash, strings, tool
from tests.hosts.codex import ScriptedResponses, patch
from tests.hosts.scripted_model import ScriptedModel
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

APP = "def double(number):\n    return number + number\n"
TEST = (
    "import unittest\n\nfrom src.app import double\n\n\nclass Double(unittest.TestCase):\n"
    "    def test_three(self):\n        self.assertEqual(double(3), 6)\n"
)
TEST_COMMAND = "python3 -m unittest tests.test_app"


def claude_edit(old, new):
    edit = tool("Edit", file_path="src/app.py", old_string=old, new_string=new)
    return [tool("Read", file_path="src/app.py"), edit, bash(TEST_COMMAND)]


def codex_edit(old, new):
    return [patch("*** Update File: src/app.py", "@@", f"-    return {old}", f"+    return {new}")]


@pytest.mark.parametrize(
    ("agent", "model", "edit"),
    [("claude-code", ScriptedModel, claude_edit), ("codex", ScriptedResponses, codex_edit)],
    ids=["claude", "codex"],
)
def test_torque_lands_one_click_and_rolls_one_back(agent, model, edit, request, repo):
    host = request.getfixturevalue(agent.removesuffix("-code"))
    config = f'[loop.defaults]\ntest_command = "{TEST_COMMAND}"\n'
    repo.commit({"src/app.py": APP, "tests/test_app.py": TEST, "ratchet.toml": config})
    run = offline.run(
        [ROOT / "bin" / "ratchet", "torque", "-t", "src", "-n", "2", "--agent", agent, "--verbose"],
        cwd=Path.cwd(),
        env=host.on_path() | {"RATCHET_PYTHON": sys.executable},
        model=model,
        scenario=[
            *edit("number + number", "2 * number"),
            "Multiply by two",
            *edit("2 * number", "3 * number"),
            "Multiply by three",
        ],
    )
    assert run["code"] == 1, run["out"] + run["err"]
    assert "click 1: passed" in run["out"]
    assert "click 2: rolled back" in run["out"]
    assert "9 != 6" in run["out"]
    branch = repo.git("for-each-ref", "--format=%(refname)", "refs/heads/ratchet")
    assert repo.git("show", f"{branch}:src/app.py").endswith("return 2 * number")
    assert "Multiply by two" in repo.git("log", "--format=%s", branch)
    assert repo.git("status", "--porcelain") == ""
    assert (repo.path / "src/app.py").read_text() == APP
    assert "Multiply by two" in "\n".join(strings(run["requests"][-1]))


def test_the_lever_climbs_through_the_api(repo):
    repo.commit({"prompt.md": "good\n"})
    scorer = ["--scorer-type", "objective", "--scorer", "grep -c good prompt.md"]
    ok("lever", "init", "--goal", "Say good often", "--lever", "prompt.md", *scorer)
    turns = [
        tool("write_file", summary=f"Say it {n} times", content="good\n" * n) for n in (2, 1, 3)
    ]
    with ScriptedModel(turns) as model:
        env = {"ANTHROPIC_API_KEY": "dummy-key", "ANTHROPIC_BASE_URL": model.url}
        ok("lever", "start", "-n", "3", "--agent", "api", env=env)
    folder = repo.path / "ratchet" / "default"
    log = [json.loads(line) for line in (folder / "progress.log").read_text().splitlines()]
    assert [(row["status"], row["score"]) for row in log[-3:]] == [
        ("kept", 2), ("discarded", 1), ("kept", 3),
    ]  # fmt: skip
    assert float((folder / "watermark.txt").read_text()) == 3
    assert (repo.path / "prompt.md").read_text() == "good\n" * 3
    assert model.requests[0]["body"]["model"] == "claude-haiku-4-5-20251001"


@pytest.mark.parametrize(
    ("agent", "model", "edit"),
    [("claude-code", ScriptedModel, claude_edit), ("codex", ScriptedResponses, codex_edit)],
    ids=["claude", "codex"],
)
def test_the_lever_climbs_through_a_host_in_a_folder_without_git(
    agent, model, edit, request, scratch
):
    host = request.getfixturevalue(agent.removesuffix("-code"))
    lever = scratch / "my project" / "src" / "app.py"
    lever.parent.mkdir(parents=True)
    lever.write_text(APP)
    project, scorer = lever.parents[1], "echo -$(wc -c < src/app.py)"
    ok("lever", "init", "--goal", "Shorten", "--lever", lever, "--scorer", scorer, cwd=project)
    steps = [step for step in edit("number + number", "2 * number") if step != bash(TEST_COMMAND)]
    run = offline.run(
        [ROOT / "bin" / "ratchet", "lever", "start", "-n", "1", "--agent", agent, "--json"],
        cwd=project,
        env=host.on_path() | {"RATCHET_PYTHON": sys.executable},
        model=model,
        scenario=[*steps, "Multiply by two", "## What Works\n- Multiplying (1)"],
    )
    assert run["code"] == 0, run["out"] + run["err"]
    (attempt,) = json.loads(run["out"])["attempts"]
    assert (attempt["status"], attempt["summary"]) == ("kept", "Multiply by two")
    assert lever.read_text().endswith("return 2 * number\n")
    assert "- Multiplying (1)" in ok("lever", "learnings", cwd=project).out
