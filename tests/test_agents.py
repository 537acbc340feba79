import pytest

from tests.support.run import ROOT

READS, RUNS, WRITES = "Read", "Read, Bash", "Read, Write, Edit, Bash"
PROFILES = {
    "analyst": {"tools": RUNS},
    "spec-test-author": {"tools": WRITES},
    "implementer": {"tools": WRITES},
    "reviewer": {"tools": RUNS},
    "refactorer": {"tools": WRITES},
    "researcher": {"tools": RUNS},
    "mapper": {"tools": RUNS, "model": "haiku"},
    "reader": {"tools": READS, "model": "haiku", "effort": "low"},
    "builder": {"tools": WRITES},
    "auditor": {"tools": RUNS},
    "scribe": {"tools": RUNS},
}


@pytest.mark.parametrize("path", sorted((ROOT / "agents").iterdir()), ids=lambda path: path.stem)
def test_a_profile_has_the_least_tools_a_short_description_and_a_whole_brief(path):
    _, head, brief = path.read_text(encoding="utf-8").split("---\n", 2)
    # A second ": " on a line would not be valid YAML.
    settings = dict(line.split(": ") for line in head.splitlines())
    assert len(settings.pop("description")) <= 70
    assert settings == {"name": path.stem} | PROFILES[path.stem]
    assert all(f"**{part}**" in brief for part in ("Read", "Do", "Hand back", "Stop"))


@pytest.mark.parametrize("page", ["AGENTS.md", "docs/agents.md"])
def test_the_guides_name_every_agent(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert {path.stem for path in (ROOT / "agents").iterdir()} == set(PROFILES)
    assert [name for name in PROFILES if f"`ratchet:{name}`" not in text] == []
