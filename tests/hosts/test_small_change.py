"""A small change in the real client, by the very commands that the skill and the reviewer teach."""

import re
import shlex

import pytest

from tests.hosts.claude import bash, tool
from tests.hosts.test_a_days_work import delegate
from tests.support.board import task
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

MOST_CALLS = 9
FILES = {
    "dates.txt": "no offsets\n",
    "Makefile": "test:\n\tgrep -q '+02:00' dates.txt\n",
}


def taught(page, worktree):
    """Return the lines of a page's shell examples, for the first task and its worktree."""
    text = (ROOT / page).read_text(encoding="utf-8")
    text = text.replace("T-0007", "T-0001").replace("WORKTREE", shlex.quote(str(worktree)))
    blocks = re.findall(r"```sh\n(.*?)```", text, re.S)
    return [bash(line.strip()) for block in blocks for line in block.strip().splitlines()]


@pytest.mark.parametrize("host_worktree", [False, True], ids=["main checkout", "claude --worktree"])
@pytest.mark.parametrize("profile", ["standard", "strict"])
def test_a_small_change_lands_in_nine_calls(claude, install_plugin, repo, profile, host_worktree):
    repo.git("rm", "-q", "ratchet.toml")
    ok("init", "--profile", profile)
    repo.commit(FILES)
    install_plugin()
    worktree = repo.path / (".claude/worktrees/dates" if host_worktree else ".worktrees/T-0001")
    create, submit, land = taught("skills/ratchet-tasks/SKILL.md", worktree)[:3]
    inspect, approve = taught("agents/reviewer.md", worktree)[:2]
    path = str(worktree / "dates.txt")
    main = [
        tool("Skill", skill="ratchet:ratchet-tasks"),
        create,
        tool("Read", file_path=path),
        tool("Edit", file_path=path, old_string="no offsets", new_string="+02:00"),
        submit,
        delegate("ratchet:reviewer", "REVIEW-IT"),
        land,
        "Landed.",
    ]
    run = claude(
        *("-p", "Accept dates with offsets.", "--permission-mode", "manual"),
        *("--allowedTools", "Bash,Read,Edit,Agent,Skill"),
        *(("--worktree", "dates") if host_worktree else ()),
        scenario={"main": main, "REVIEW-IT": [inspect, approve, "Approved."]},
    )
    results = run.tool_results() + run.tool_results("REVIEW-IT")
    story = "\n---\n".join(results)
    assert len(results) <= MOST_CALLS
    assert not re.search(r"\[ratchet guardrail|Exit code|tool_use_error", story), story
    assert "++02:00" in run.tool_results("REVIEW-IT")[0], story
    assert (task()["status"], task()["landed"]) == ("done", True), story
    assert repo.git("show", "main:dates.txt") == "+02:00"
    assert (repo.path / "dates.txt").read_text() == "+02:00\n"
    assert not (repo.path / ".worktrees" / "T-0001").exists()
