"""The OpenSpec commands' own lines, run by the real client, past the guard, on the real CLI."""

import json
import re
import shutil

import pytest

from tests.hosts.claude import bash, tool
from tests.hosts.conftest import DOWNLOADS
from tests.support.run import ROOT

pytestmark = pytest.mark.hosts

NODE = shutil.which("node")  # Found before the tests replace PATH.
WORKFLOWS = ["propose", "explore", "update", "apply", "sync", "archive"]
VALUES = {"CHANGE": "accept-zulu", "SPEC": "clock", "ARTIFACT": "proposal"}
FOLDER = "openspec/changes/accept-zulu"
PURPOSE = "## Purpose\nHow the dates that clients send are read, and which forms are refused.\n\n"
REQUIREMENT = """### Requirement: Zulu
The parser SHALL read a final Z as UTC.

#### Scenario: Noon
- **WHEN** it is given 12:00Z
- **THEN** the result is noon in UTC
"""
SPEC = f"# Dates\n\n{PURPOSE}## Requirements\n\n{REQUIREMENT}"
ARTIFACTS = {
    "openspec/specs/clock/spec.md": SPEC,
    f"{FOLDER}/proposal.md": "## Why\nClients send dates that end in Z, and each one is refused.\n"
    "\n## What Changes\n- Accept them.\n",
    f"{FOLDER}/specs/dates/spec.md": f"{PURPOSE}## ADDED Requirements\n\n{REQUIREMENT}",
    f"{FOLDER}/design.md": "## Decisions\nTreat Z as +00:00.\n",
    f"{FOLDER}/tasks.md": "## 1. Parser\n- [x] 1.1 A final Z parses\n",
}
# What a model would write, after the line of a workflow that starts with these words.
WRITES = {
    ("propose", "openspec instructions"): ARTIFACTS,
    ("sync", "openspec instructions"): {"openspec/specs/dates/spec.md": SPEC},
}


def lines_of(workflow):
    """Each `openspec` line of a command, in order, but for the one that the host itself runs."""
    text = (ROOT / "commands" / "opsx" / f"{workflow}.md").read_text(encoding="utf-8")
    lines = re.findall(r"(?:^ *|(?<!!)`)(openspec [^`\n]+)", text, re.M)
    assert len(lines) == text.count("openspec ") - text.count("--tag openspec ") - 2
    return [re.sub("|".join(VALUES), lambda name: VALUES[name[0]], line) for line in lines]


def steps_of(workflow, repo):
    for line in lines_of(workflow):
        yield bash(line)
        for name, content in WRITES.get((workflow, " ".join(line.split()[:2])), {}).items():
            yield tool("Write", file_path=str(repo.path / name), content=content)


@pytest.fixture
def openspec(claude, scratch):
    program = DOWNLOADS / "node_modules" / ".bin" / "openspec"
    assert program.exists(), "run `scripts/check --hosts`"
    (scratch / "tools" / "node").symlink_to(NODE)
    (scratch / "tools" / "openspec").symlink_to(program)
    claude.env["OPENSPEC_TELEMETRY"] = "0"
    return json.loads((program.resolve().parents[1] / "package.json").read_text())["version"]


def test_every_line_runs_with_the_guard_on(claude, install_plugin, openspec, repo):
    assert {path.stem for path in (ROOT / "commands" / "opsx").iterdir()} == set(WORKFLOWS)
    install_plugin()
    said = {}
    for workflow in WORKFLOWS:
        steps = list(steps_of(workflow, repo))
        outside = tool("Write", file_path=str(repo.path / "code.py"), content="")
        run = claude.session([*steps, outside], prompt=f"/ratchet:opsx:{workflow} accept-zulu")
        assert f"OpenSpec CLI: {openspec}" in run.first_request()
        *results, refused = run.tool_results()
        assert "[ratchet guardrail:main-tree]" in refused
        for step, result in zip(steps, results, strict=True):
            assert not re.search(r"^Exit code|ratchet guardrail|tool_use_error", result), step
        said[workflow] = "\n".join(results)

    for workflow, named in {
        "propose": ['"ready"', '"dependencies"', '"template"', '"resolvedOutputPath"'],
        "apply": ['"contextFiles"', '"tasks"', '"state"'],
        "sync": ['"existingOutputPaths"'],
        "archive": ['"all_done"', "already in sync"],
    }.items():
        assert [word for word in named if word not in said[workflow]] == []
    assert list(repo.path.glob("openspec/changes/archive/*-accept-zulu/tasks.md"))
    assert repo.git("status", "--porcelain") == "?? openspec/"


def test_a_missing_cli_is_named_and_no_command_is_listed_unasked(claude, install_plugin, repo):
    if shutil.which("openspec"):
        pytest.skip("openspec is installed on the system's PATH")
    install_plugin()
    listed = claude.session().first_request()
    assert "ratchet:ratchet-pdf" in listed
    assert "opsx" not in listed
    for workflow in WORKFLOWS:
        shown = claude.session(prompt=f"/ratchet:opsx:{workflow}", allow=None).first_request()
        assert "OpenSpec CLI: not found" in shown
        assert "npm install -g @fission-ai/openspec" in shown
