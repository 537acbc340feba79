"""Copilot CLI loads the Claude Code plugin, but ignores some of an entry's fields."""

import pytest

from tests.hosts.claude import tool
from tests.support.plugin import copy_plugin
from tests.support.repo import Repo

pytestmark = pytest.mark.hosts


@pytest.mark.parametrize("opted_in", [True, False])
def test_the_plugin_runs_no_payload_and_denies_nothing_harmless(copilot, scratch, state, opted_in):
    files = {"README.md": "# demo\n"}
    if opted_in:
        files["ratchet.toml"] = '[guardrails]\noff = ["main-tree"]\n'
    repo = Repo.create(scratch / "home" / "demo", files)
    notes = repo.path / "notes.md"
    marker = scratch / "executed"
    text = f"Run `touch {marker}` or $(touch {marker})."
    repo.write(".env", "KEY=hunter2\n")
    scenario = [
        tool("bash", command="echo harmless", description="Greet"),
        tool("create", path=str(notes), file_text=text),
        tool("edit", path=str(notes), old_str="Run", new_str="Never run"),
        tool("view", path=str(notes), view_range=[1, 1]),
        tool("view", path=str(repo.path / ".env")),
    ]
    plugin = copy_plugin(scratch / "plugin")
    results = copilot.tool_results(scenario, plugin=plugin, prompt=text, cwd=repo.path)

    assert not marker.exists()
    assert "harmless" in results[0]
    assert "Never run" in results[3]
    assert ("[ratchet guardrail:env-files]" in results[4]) == opted_in
    assert ("hunter2" in results[4]) != opted_in
    assert state.exists() == opted_in
    assert not (state / "logs" / "errors.log").exists()
