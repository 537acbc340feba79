import re
import shlex

import pytest
import yaml

from ratchet.setup.skills import for_delivery
from tests.support import install, skills
from tests.support.delivery import plan_text
from tests.support.repo import Repo
from tests.support.run import ROOT, hook, ok, ratchet, spawn

NAMES = [*skills.DELIVERY, "status", "init", "map"]


@pytest.mark.parametrize("name", NAMES)
def test_a_skill_is_short_explicit_and_needs_no_plugin(name):
    files = for_delivery()[f"ratchet-{name}"]
    _, head, body = files["SKILL.md"].decode().split("---\n", 2)
    settings = yaml.safe_load(head)
    assert len(settings.pop("description")) <= 90
    assert settings == {"name": f"ratchet-{name}", "disable-model-invocation": True}
    policy = yaml.safe_load(files["agents/openai.yaml"])["policy"]
    assert policy == {"allow_implicit_invocation": False}
    assert "**Stop**" in body
    assert len(body.splitlines()) <= 60
    assert not re.search(r"ratchet:\w|\$ARGUMENTS|CLAUDE_PLUGIN_ROOT", body)
    assert f"| `{name}`" in (ROOT / "docs" / "skills.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("host", ["claude", "agents"])
def test_user_wide_skills_come_and_go_beside_the_users_own(scratch, host):
    folder = Repo(scratch / "home" / f".{host}" / "skills")
    folder.write("ratchet-plan/SKILL.md", "Mine.\n")
    folder.write("ratchet/.launcher", "")
    before = install.files(folder)
    assert "skipped the skill ratchet-plan" in ok("deliver", "skills", "--user", host).out
    assert len(list(folder.path.glob("ratchet-*/SKILL.md"))) == len(NAMES)
    ok("deliver", "skills", "--user", host, "--remove")
    assert install.files(folder) == before


def test_a_host_with_no_plugin_gets_the_long_names(scratch):
    ok("install", "codex")
    names = {path.name for path in (scratch / "home/.codex/skills").iterdir()}
    assert names >= {f"ratchet-{name}" for name in skills.DELIVERY}
    assert names.isdisjoint(skills.DELIVERY)


def test_the_guard_objects_to_no_command(installed):
    pages = [files["SKILL.md"].decode() for files in for_delivery().values()]
    pages.append((installed.path / "AGENTS.md").read_text())
    script = "\n".join(command for page in pages for command in skills.commands(page))
    assert hook("PreToolUse.Bash", tool_input={"command": script}).out == ""


def plan(desk, slug, *, is_first):
    """Do as the plan skill says, on this desk's backend."""
    blocks = re.findall(r"```sh\n(.*?) *```", skills.page("plan"), re.S)
    board_open, github_open, commit, board_close, github_close = blocks
    opening, closing = (
        (board_open, board_close) if desk.name == "local" else (github_open, github_close)
    )

    def run(block):
        for line in block.splitlines():
            if not (is_first and " merge " in line):
                ran = spawn(shlex.split(line), cwd=desk.repo.path)
                assert ran.code == 0, ran

    run(opening)
    worktree = Repo(desk.repo.path / ".ratchet/planning")
    worktree.write(f"plan/{slug}.md", plan_text(slug))
    checked = ok("plan", "sync", "--dry-run", "--json", cwd=worktree.path).json
    run(commit + closing)
    return [one["slug"] for one in checked["plans"]]


def test_the_plan_skill_rolls_one_branch_and_leaves_the_checkout_alone(desk):
    ok("deliver", "init")
    desk.push({})
    desk.repo.write("README.md", "Unsaved.\n")
    before = install.files(desk.repo), desk.repo.git("status", "--porcelain", "--branch")
    assert plan(desk, "0001-a", is_first=True) == ["0001-a"]
    assert plan(desk, "0002-b", is_first=False) == ["0001-a", "0002-b"]
    assert (install.files(desk.repo), desk.repo.git("status", "--porcelain", "--branch")) == before
    tip = desk.backend.fetch("ratchet/planning")
    assert desk.repo.git("diff", "--name-only", "main", tip).split() == [
        "plan/0001-a.md",
        "plan/0002-b.md",
    ]
    assert desk.backend.items() == []


@pytest.mark.slow
def test_the_manuals_commands_take_an_item_through_rework_to_merged(desk):
    ok("deliver", "init")
    desk.push({})
    number = desk.add()
    manual = skills.commands((desk.repo.path / "AGENTS.md").read_text())

    def run(start, where=desk.repo):
        words = shlex.split(next(line for line in manual if line.startswith(f"ratchet {start}")))
        ran = ratchet(*({"N": number, "ID": "ann"}.get(w, w) for w in words[1:]), cwd=where.path)
        assert ran.code == 0, ran
        return ran

    run("deliver start")
    run("deliver requeue")
    for expected in ("ready", "rework"):
        assert run("deliver next").json["result"] == expected
        worktree = Repo(run("deliver start").json["worktree"])
        run("deliver heartbeat", worktree)
        worktree.commit({f"{expected}.txt": "done\n"})
        run("gates", worktree)
        desk.tick(number)
        worktree.write(".ratchet/body.md", f"Closes #{number}\n")
        run("deliver submit", worktree)
        (desk.reject if expected == "ready" else desk.approve)(number)
    desk.pass_checks(number)
    run("deliver merge")
    assert run("deliver next").json["result"] == "empty"
    assert (desk.state(number), worktree.path.exists()) == ("closed", False)
    assert desk.repo.git("status", "--porcelain") == ""
