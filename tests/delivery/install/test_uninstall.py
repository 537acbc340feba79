import shutil

import pytest

from tests.support import install
from tests.support.install import BEGIN, END, MANIFEST, SKILL, files
from tests.support.repo import DEFAULT_FILES, Repo
from tests.support.run import ok, ratchet

OWN = {"GATES.md", "memory/USER.md", "memory/ARCHITECTURE.md", "memory/MEMORY.md"}


def test_it_previews_and_then_leaves_only_what_is_the_projects(repo):
    install.with_workflows(repo)
    repo.write(".env", "GITHUB_PAT=x\n")
    (repo.path / ".git/info/exclude").write_text("")
    before = files(repo)
    assert "would remove .github/workflows/release.yml" in ok("deliver", "uninstall").out
    assert files(repo) == before
    ok("deliver", "uninstall", "--yes")
    assert set(files(repo)) == {*DEFAULT_FILES, *OWN, ".env"}
    assert not (repo.path / ".agents").exists()
    assert ".env" not in repo.git("status", "--porcelain")
    assert ok("deliver", "uninstall", "--yes").out == "nothing to remove\n"


def test_edited_files_stay_as_they_are(installed):
    edits = {SKILL: "Mine.\n", "AGENTS.md": f"{BEGIN}Mine.\n{END}", "CLAUDE.md": f"{BEGIN}Cut.\n"}
    installed.commit(edits)
    told = ok("deliver", "uninstall", "--yes").out
    assert all(f"kept {name}: " in told for name in edits)
    assert {name: files(installed)[name].decode() for name in edits} == edits


def test_a_clone_with_windows_line_ends_has_no_edits(installed, scratch):
    installed.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(scratch / "clone"))
    clone = Repo(scratch / "clone")
    assert b"\r\n" in files(clone)[SKILL]
    assert ok("deliver", "init", cwd=clone.path).out == "nothing to write\n"
    flags = ["--yes", "--purge-memory", "--purge-generated", "GATES.md"]
    assert "kept" not in ok("deliver", "uninstall", *flags, cwd=clone.path).out
    assert set(files(clone)) == set(DEFAULT_FILES)


def test_a_purge_takes_only_what_git_can_bring_back(installed):
    others = {"memory/pool.py": "", "plan/budget.md": ""}
    installed.commit({"plan/0001-a.md": "a", "plan/done/0002-b.md": "b", **others})
    unsaved = {"plan/0003-c.md": "c", "memory/USER.md": "Mine.\n"}
    for name, content in unsaved.items():
        installed.write(name, content)
    ok("deliver", "uninstall", "--yes", "--purge-plans", "--purge-memory")
    assert set(files(installed)) == {*DEFAULT_FILES, "GATES.md", *others, *unsaved}


def test_only_generated_files_can_be_named(installed):
    assert ratchet("deliver", "uninstall", "--yes", "--purge-generated", "README.md").code == 2
    assert installed.git("status", "--porcelain") == ""


def test_nothing_goes_through_a_link(installed, scratch):
    for name in (".agents", "plan", "GEMINI.md"):
        shutil.move(installed.path / name, scratch / "tmp" / name)
        (installed.path / name).symlink_to(scratch / "tmp" / name)
    (scratch / "tmp/plan/0001-a.md").write_text("")
    before = files(Repo(scratch / "tmp"))
    assert ok("deliver", "uninstall", "--yes", "--purge-plans").out.count(": a link") == 3
    assert files(Repo(scratch / "tmp")) == before


def test_a_manifest_is_not_believed_about_other_paths(installed, scratch):
    victims = [scratch / "home/notes", installed.path / ".env", installed.path / ".git/notes"]
    victims += [installed.path / "README.md", installed.write(".github/workflows/ci.yml", "")]
    for path in victims:
        path.write_text("same\n")
    sound = files(installed)[MANIFEST]
    names = ["../notes", str(victims[0]), ".env", ".git/notes", "README.md", "..\\notes"]
    names += [".github/workflows/ci.yml", ".agents/skills/ratchet-next/../../../README.md"]
    for name in names:
        installed.write(MANIFEST, sound)
        install.record(installed, {name: "same\n"})
        ran = ratchet("deliver", "uninstall", "--yes")
        assert (ran.code, "no install writes" in ran.err) == (1, True)
    assert all(path.exists() for path in (*victims, installed.path / SKILL))


@pytest.mark.parametrize(
    "damage",
    [
        "<<<<<<< HEAD",
        "[" * 100_000,
        {"files": []},
        {"files": {SKILL: None}},
        {"profiles": [[]]},
        {"format": 2},
        {"version": "1`id`"},
        {"source": "ratchet"},
    ],
    ids=lambda damage: str(damage)[:20],
)
def test_a_damaged_manifest_stops_each_command_with_one_line(installed, damage):
    if isinstance(damage, str):
        installed.write(MANIFEST, damage)
    else:
        install.record(installed, **damage)
    installed.commit()
    for command in (["init", "--force"], ["update"], ["uninstall", "--yes"]):
        ran = ratchet("deliver", *command)
        assert (ran.code, ran.err.count("\n"), MANIFEST in ran.err) == (1, 1, True)
    assert installed.git("status", "--porcelain") == ""
