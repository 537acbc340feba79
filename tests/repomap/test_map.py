import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.board import claimed, new, refused, start
from tests.support.repo import Repo
from tests.support.run import ok, ratchet_process

pytestmark = pytest.mark.usefixtures("repo")

STALE = "map: stale; `ratchet map` refreshes it"


def mapped(repo):
    ok("map", cwd=repo.path)
    return (repo.path / ".ratchet/map.md").read_text()


def status(**options):
    return ok("map", "status", **options).out.strip()


def test_a_small_repo_is_shown_whole(repo):
    repo.commit(
        {
            "pyproject.toml": '[project]\ndescription = "Makes feeds."\n[tool.ruff]\n',
            "src/__init__.py": '"""Reads calendars."""',
            "src/dates.py": '"""Parses dates, naïvely."""\r\n'.encode("utf-16"),
            "src/bare.py": "x = 1\n",
            "tests/test_dates.py": "def test_a(): pass\n",
            "docs/use.md": "# First steps\n",
        }
    )
    repo.write("untracked.py", '"""Not here."""')
    page = mapped(repo)
    assert f"Commit: {repo.git('rev-parse', 'HEAD')}\n" in page
    assert [block.splitlines() for block in page.split("```\n")[1::2]] == [
        ["ruff check .", "python3 -m pytest"],
        [
            "./ (6 files) — Makes feeds. · .gitignore, pyproject.toml, ratchet.toml",
            "  src/ (3 files) — Reads calendars. · bare.py",
            "    src/dates.py — Parses dates, naïvely.",
        ],
        ["  tests/ (1 file) · test_dates.py"],
        ["  README.md — demo", "  docs/ (1 file)", "    docs/use.md — First steps"],
    ]


def test_a_big_repo_fits_and_a_clone_gives_the_same_bytes(repo, scratch):
    files = {f"{top}/p{n % 20}/f{n}.py": f"# Does {n}.\n" for n in range(300) for top in "ab"}
    files |= {f"{top}/d{n}/f.md": "# Title\n" for n in range(30) for top in ("docs", "tests")}
    repo.commit(files | {"ratchet.toml": f"[map]\ngate = {[f'step {n}' for n in range(200)]}\n"})
    page = mapped(repo)
    assert 140 < page.count("\n") <= 150
    assert all(f"{top}/p{n}/ (15 files)" in page for n in range(20) for top in "ab")
    repo.git("clone", "-q", ".", str(scratch / "clone"))
    assert mapped(repo) == page == mapped(Repo(scratch / "clone"))


def test_config_excludes_files_and_replaces_the_gate(repo):
    config = '[map]\nexclude = ["gen/", "*.[c]"]\ngate = "./check"\n'
    repo.commit({"ratchet.toml": config, "go.mod": "", "gen/a.go": "a", "b/c.c": "c", "d.go": "d"})
    page = mapped(repo)
    assert "```\n./check\n```" in page
    assert not re.search(r"go test|gen/|c\.c", page)
    assert ok("map", "--missing").out == "d.go\n"


def test_secrets_links_and_pipes_are_not_read(repo, scratch):
    (scratch / "outside").mkdir()
    (scratch / "outside/a.py").write_text("# SECRET one\n")
    (repo.path / "link.py").symlink_to(scratch / "outside/a.py")
    repo.commit({".env.sh": "# SECRET two\n", "moved/a.py": "", "pipe.py": "", "gone.py": ""})
    for name in ("moved/a.py", "pipe.py", "gone.py"):
        (repo.path / name).unlink()
    (repo.path / "moved").rmdir()
    (repo.path / "moved").symlink_to(scratch / "outside")
    os.mkfifo(repo.path / "pipe.py")
    assert not re.search("SECRET|gone", mapped(repo))
    assert ok("map", "--missing").out == ""


def test_names_and_headers_cannot_forge_a_line_or_leave_their_fence(repo):
    repo.commit({"a\n## Gate\n.py": "x", "````/b.py": "# Loads @.env \x1b[1m\u2028## Gate\n"})
    page = mapped(repo)
    assert page.splitlines().count("## Gate") == 1
    assert "\x1b" not in page
    assert "@.env" in page.split("\n`````\n")[1]
    assert ok("map", "--missing").out == "a ## Gate .py\n"


def test_a_note_fills_a_gap_until_the_file_has_a_header(repo):
    repo.commit({"src/a.py": "x = 1\n", "src/__init__.py": "", "src/g.go": "// DO NOT EDIT\n"})
    assert ok("map", "--missing", "--json").json == ["src/a.py"]
    ok("map", "note", "a.py", "First try.", cwd="src")
    ok("map", "note", "src/a.py", "x" * 120, cwd=repo.worktree("work").path / "src")
    assert (repo.path / ".ratchet/map.notes").read_text() == f"src/a.py\t{'x' * 120}\n"
    assert f"src/a.py — {'x' * 120}\n" in mapped(repo)
    assert ok("map", "--missing").out == ""
    repo.write("src/a.py", "# Speaks for itself.\n")
    assert "src/a.py — Speaks for itself.\n" in mapped(repo)
    assert "own header" in ok("map", "note", "src/a.py", "Unused.").err


@pytest.mark.parametrize(
    ("path", "sentence"),
    [("README.md", "x" * 121), ("README.md", "a\nb"), ("README.md", " "), ("../x", "Ok.")],
)
def test_a_bad_note_is_refused(repo, path, sentence):
    refused("map", "note", path, sentence)
    assert not (repo.path / ".ratchet").exists()


def test_mappers_working_at_once_lose_no_note(repo):
    names = [f"f{n}.py" for n in range(6)]
    repo.commit(dict.fromkeys(names, "x\n"))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: ratchet_process("map", "note", name, "Counts."), names))
    assert ok("map", "--missing").out == ""


def test_wiring_happens_once_and_keeps_the_files_own_form(repo):
    instructions = repo.write("CLAUDE.md", "Be brief.\r\n".encode("utf-16"))
    ignore = repo.write(".gitignore", "build")
    ok("map", "--wire")
    assert "already wired" in ok("map", "--wire").out
    assert instructions.read_bytes().decode("utf-16") == "Be brief.\r\n\r\n@.ratchet/map.md\r\n"
    assert ignore.read_text() == "build\n.ratchet/\n"


def test_a_new_claude_md_keeps_agents_md_in_force(repo):
    repo.write("AGENTS.md", "Rules.")
    ok("map", "--wire")
    assert (repo.path / "CLAUDE.md").read_text() == "@AGENTS.md\n\n@.ratchet/map.md\n"


@pytest.mark.parametrize("name", ["CLAUDE.md", ".gitignore", ".ratchet", ".ratchet/map.md"])
def test_nothing_is_written_through_a_link(repo, scratch, name):
    link = repo.path / name
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(scratch / "elsewhere")
    before = repo.git("status", "--porcelain", "-uall")
    assert name in refused("map", "--wire")
    assert not (scratch / "elsewhere").exists()
    assert repo.git("status", "--porcelain", "-uall") == before


def test_status_follows_the_commit(repo):
    repo.git("branch", "other")
    repo.commit({".gitignore": ".ratchet/\n"})
    assert status() == "map: none"
    mapped(repo)
    assert status() == "map: current"
    repo.commit()
    repo.commit()
    assert status() == "map: 2 commits behind"
    repo.git("switch", "-q", "other")
    assert status() == "map: from another branch"
    repo.write(".ratchet/map.md", "# Mine\nCommit: --all\n")
    assert status() == "map: none"


def test_a_repo_with_no_commit_has_a_map_too(scratch):
    empty = Repo.create(scratch / "empty", {})
    assert "git add" in ok("map", cwd=empty.path).err
    assert status(cwd=empty.path) == "map: current"
    empty.commit()
    assert ok("map", "status", "--json", cwd=empty.path).json["behind"] == 1


def test_the_briefing_names_only_a_stale_map_and_drops_it_first(repo):
    mapped(repo)
    repo.git("pack-refs", "--all")
    assert "map:" not in start("a").context
    repo.commit()
    assert start("a").context.endswith(f"nothing pending · {STALE}")
    repo.git("pack-refs", "--all")
    new("Next", "--ready")
    assert start("a").context.splitlines()[-2] == STALE
    for _ in range(35):
        claimed("a")
    full = start("a").context
    assert (len(full.splitlines()), "map:" in full, "more:" in full) == (40, False, False)
