import pytest

from ratchet import __version__
from tests.support import install
from tests.support.install import BEGIN, END, MANIFEST, SKILL, age, files
from tests.support.run import ok, ratchet

RETIRED = ".agents/skills/ratchet-retired/SKILL.md"


def branches(repo):
    return repo.git("branch", "--list", "--format=%(refname:short)", "ratchet/*").split()


def changed(repo):
    (branch,) = branches(repo)
    return set(repo.git("diff", "--name-only", "main", branch).split()) - {MANIFEST}


def test_a_current_install_needs_no_branch(installed):
    assert "nothing to update" in ok("deliver", "update", f"v{__version__}").out
    assert branches(installed) == []


def test_the_branch_brings_an_old_install_up_to_date_and_the_checkout_is_untouched(installed):
    current = files(installed)
    age(installed, SKILL, "AGENTS.md", RETIRED, "GATES.md", "memory/MEMORY.md")
    installed.git("switch", "-q", "-c", "mine")
    installed.write("staged.txt", "")
    installed.git("add", "staged.txt")

    def checkout():
        return files(installed), [
            (installed.path / ".git" / n).read_bytes() for n in ("HEAD", "index")
        ]

    before = checkout()
    first = ok("deliver", "update").out
    assert checkout() == before
    assert changed(installed) == {SKILL, "AGENTS.md", RETIRED}
    assert (ok("deliver", "update").out, len(branches(installed))) == (first, 1)

    installed.git("switch", "-q", "main")
    installed.git("merge", "-q", *branches(installed))
    now = files(installed)
    assert (now[SKILL], now["AGENTS.md"]) == (current[SKILL], current["AGENTS.md"])
    assert (RETIRED in now, now["GATES.md"]) == (False, b"old\n")
    assert "nothing to update" in ok("deliver", "update").out


def test_every_kind_of_edit_is_listed_and_kept_until_forced(installed):
    age(installed, SKILL, "AGENTS.md", "plan/README.md", ".ratchet-version", RETIRED)
    (installed.path / ".ratchet-version").unlink()
    installed.commit({SKILL: "Mine.\n", "AGENTS.md": f"{BEGIN}Mine.\n{END}", RETIRED: "Mine.\n"})
    installed.write("plan/README.md", "Mine.\n")
    told = ok("deliver", "update").out.splitlines()
    assert {line for line in told if line.startswith("kept")} == {
        f"kept {SKILL}: edited",
        f"kept {RETIRED}: edited",
        "kept AGENTS.md: edited",
        "kept .ratchet-version: deleted",
        "kept plan/README.md: edited, and not committed",
    }
    assert changed(installed) == set()

    installed.git("merge", "-q", *branches(installed))
    installed.git("branch", "-d", *branches(installed))
    assert ok("deliver", "update").out.count("kept ") == 5
    ok("deliver", "update", "--force")
    assert changed(installed) == {SKILL, "AGENTS.md", "plan/README.md", ".ratchet-version"}
    assert files(installed)["plan/README.md"] == b"Mine.\n"


def test_converted_line_ends_and_text_beside_a_block_are_no_edit(installed):
    age(installed, SKILL, "AGENTS.md")
    page = f"Mine.\n\n{BEGIN}old\n{END}\nMore.\n".replace("\n", "\r\n")
    installed.commit({SKILL: "old\r\n", "AGENTS.md": page})
    assert "kept" not in ok("deliver", "update").out
    installed.git("merge", "-q", *branches(installed))
    now = files(installed)["AGENTS.md"]
    assert (now[:9], now[-9:], b"### 1. Pick\r\n" in now) == (
        b"Mine.\r\n\r\n",
        b"\r\nMore.\r\n",
        True,
    )


def test_ignored_files_are_not_committed_even_by_force(repo):
    repo.write(".gitignore", ".claude/\n")
    ok("deliver", "init")
    age(repo, SKILL)
    assert "ignored by git" in ok("deliver", "update", "--force").out
    assert changed(repo) == {SKILL}


def test_a_commit_on_the_review_branch_is_never_lost(installed):
    age(installed, SKILL)
    ok("deliver", "update")
    installed.git("switch", "-q", *branches(installed))
    installed.commit({"review.txt": ""})
    ok("deliver", "update")
    assert changed(installed) == {SKILL, "review.txt"}


def test_workflows_are_refreshed_with_their_source(repo):
    path = install.with_workflows(repo)["auto-merge"]
    current = path.read_text()
    age(repo, ".github/workflows/auto-merge.yml")
    ok("deliver", "update")
    repo.git("merge", "-q", *branches(repo))
    assert path.read_text() == current
    ran = ratchet("deliver", "update", "9.1.0")
    assert "`pipx install --force git+https://example.invalid/ratchet.git@v9.1.0`" in ran.err
    assert ran.code == 1


def test_going_back_must_be_asked_for_by_number(installed):
    install.record(installed, version="99.0")
    installed.commit()
    assert "not 99.0" in ratchet("deliver", "update").err
    assert branches(installed) == []
    ok("deliver", "update", __version__)
    assert len(branches(installed)) == 1


@pytest.mark.parametrize(("args", "code"), [([], 1), (["1; echo"], 2)])
def test_it_needs_a_committed_install_and_a_real_version(repo, args, code):
    ok("deliver", "init")
    ran = ratchet("deliver", "update", *args)
    assert (ran.code, ran.err.count("\n"), branches(repo)) == (code, 1, [])
