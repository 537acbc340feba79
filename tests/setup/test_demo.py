import pytest

from tests.support.plugin import copy_plugin, files_under
from tests.support.run import ok, spawn


@pytest.mark.slow
def test_the_demo_tells_its_story_and_leaves_no_trace(repo, scratch):
    repo.write("../.gitconfig", "[commit]\ngpgsign = true\n")
    outer_session = {
        "RATCHET_SESSION_ID": "outer",
        "RATCHET_SESSION_MODE": "headless",
        "CLAUDE_ENV_FILE": str(scratch / "exports"),
        "CLAUDE_PROJECT_DIR": str(repo.path),
        "GIT_DIR": str(repo.path / ".git"),
    }
    before = files_under(scratch)
    told = ok("demo", env=outer_session).out
    assert files_under(scratch) == before
    moments = ["[ratchet guardrail:", "restored  ideas.md", "Offer gift cards"]
    moments += ["[x] 1. totals", "the agent stops", "handoff recorded"]
    places = [told.index(moment) for moment in moments]
    assert places == sorted(places)
    assert "Next: refunds" in told.partition("session tuesday starts")[2]
    assert len(told.splitlines()) <= 60


def test_the_demo_fails_if_the_guard_lets_the_call_through(scratch):
    plugin = copy_plugin(scratch / "plugin")
    launcher = plugin / "hooks" / "launch.sh"
    launcher.write_text('[ "$2" = PreToolUse ] && exit 0\n' + launcher.read_text())
    ran = spawn([plugin / "bin" / "ratchet", "demo"])
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert "git reset --hard" in ran.err
    assert files_under(scratch / "tmp") == {}
