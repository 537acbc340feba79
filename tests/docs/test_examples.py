"""The manual's shell and TOML examples run in a small project, unless `ELSEWHERE` says why not.

A page's blocks run in order. Each line must succeed or, after a `$`, print what the page shows.
"""

import os
import re

import pytest

from tests.support import pdfs, torque
from tests.support.board import claimed, new, sql, start
from tests.support.delivery import plan_text
from tests.support.repo import Repo
from tests.support.run import ROOT, hook, ok, spawn

BLOCK = re.compile(r"^```(sh|console|toml)\n(.*?)^```", re.M | re.S)
PAGES = {
    page.name: blocks
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if (blocks := BLOCK.findall(page.read_text(encoding="utf-8")))
}
# The beginnings of the lines that are not run here.
ELSEWHERE = {
    "claude plugin": "tests/hosts runs it",
    "codex plugin": "tests/hosts runs it",
    "pipx install": "tests/hosts installs the wheel",
    "bin/ratchet demo": "tests/setup runs it",
    "ratchet tighten --pr": "tests/loops runs it against the fake GitHub",
    "ratchet deliver init --github": "tests/delivery runs it against the fake GitHub",
    "ratchet herd run --max-spend": "it runs until the morning, and tests/delivery has the limits",
    "ratchet herd run --review": "it runs until the morning, and tests/delivery has such a night",
    "scripts/check": "it is what runs this",
    "npm install": "it needs the network",
    ".venv/bin/python -m benchmarks": "no test is timed",
    "ratchet repo relink": "it needs a clone that is gone, which the tests of moved repos make",
    "sqlite3 ": "few machines have the program",
}
AGENT = """\
if [ -e prompt.md ]; then echo better >> prompt.md
elif [ -e parser.py ]; then echo 'CRLF = True' >> parser.py
else echo "LIMIT_$$ = 1" >> src/app.py; fi
echo '{"summary": "Fine.", "friction": [], "suggestions": []}'
"""


@pytest.fixture
def project(repo, scratch, monkeypatch):
    """Its `make`, `pytest` and agent are shell scripts."""
    tools = scratch / "tools"
    tools.mkdir()
    for name, script in {
        "make": "true",
        "pytest": "grep CRLF parser.py",
        "agent": AGENT,
        "claude": "false",
    }.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{ROOT / 'bin'}", prepend=":")
    torque.furnish(repo, 'agent = "shell"\nagent_command = "agent"\n')
    return repo


def worktree(repo, name):
    return Repo(repo.path / ".worktrees" / name)


def blocked_calls(repo):
    for _ in range(12):
        hook("PreToolUse.Bash", tool_input={"command": "git push --force"})


def small_board(repo):
    start("5b1c09e2")
    first = claimed("5b1c09e2", "-c", "tests green", "-c", "docs updated")
    ok("task", "check", first, 1)
    ok("task", "note", first, "The lexer drops a trailing comment")
    new("Accept dates with offsets", "-p", 1, "--ready")
    for _ in range(5):
        new("Later", "-c", "one", "-c", "two")


def manual(repo):
    pdfs.write("manual.pdf", *[pdfs.Page("\n".join(["Some words on a line of a page."] * 30))] * 40)


def lever_files(repo):
    repo.write("prompt.md", "Be brief.\n")
    repo.write("eval.sh", "#!/bin/sh\nwc -l < prompt.md\n").chmod(0o755)


def one_gate(repo):
    gates = "| Order | Gate | Command | Pass condition |\n|-|-|-|-|\n| 1 | t | `make` | exit 0 |\n"
    repo.commit({"GATES.md": gates})


def one_plan(repo):
    one_gate(repo)
    repo.commit({"plan/0001-port.md": plan_text("Port the parser")})


def reviewer(repo):
    start("reviewer")
    return {"RATCHET_SESSION_ID": "reviewer"}


def damaged(repo):
    claimed("s")
    sql("DROP TRIGGER events_refuse_delete")
    sql("UPDATE tasks SET status = 'done'")


# What the reader has done before a line: by page, and by how the line begins.
BEFORE = {
    "README.md": {
        "ratchet task new": one_gate,
        "ratchet task check": lambda repo: worktree(repo, "T-0001").commit({"parser.py": ""}),
    },
    "herd.md": {"ratchet plan adopt": lambda repo: (one_gate(repo), new("Port the lexer"))},
    "database.md": {
        "rm -f": lambda repo: (ok("db", "migrate"), ok("db", "backup", "ratchet-copy.db")),
        "ratchet db verify": damaged,
    },
    "delivery.md": {
        "ratchet plan sync": one_plan,
        "ratchet task check": lambda repo: worktree(repo, "issue-1").commit({"parser.py": ""}),
    },
    "done.md": {"ratchet task new 'Port the parser' ": one_gate, "ratchet task review": reviewer},
    "evidence.md": {"ratchet state set": lambda repo: repo.commit({"parser.py": "CRLF\n"})},
    "guard.md": {"ratchet guardrails log": blocked_calls},
    "lever.md": {"ratchet lever init": lever_files},
    "loops.md": {"ratchet evolve": lambda repo: repo.commit({"parser.py": "\n"})},
    "mcp.md": {"ratchet install gemini": lambda repo: (repo.path.parent / "src").mkdir()},
    "pdf.md": {"ratchet pdf": manual},
    "planning.md": {"ratchet task edit 7 -p": small_board},
    "tutorial.md": {"git init": lambda repo: os.chdir(repo.path.parent)},
    "scan.md": {
        "ratchet scan packages": lambda repo: repo.commit({"packages/api/a.py": "A = 1\n"})
    },
}


def steps(language, block):
    """Each command, with the output that is shown for it."""
    if language == "sh":
        return [(line, None) for line in block.replace("\\\n", " ").splitlines() if line.strip()]
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)


def comparable(output):
    """Without what differs from machine to machine."""
    output = re.sub(r"\b[0-9a-f]{12}\b", "COMMIT", output)
    return re.sub(r"(?<![\w.])/[\w./-]*?/(?=\.\w)", "…/", output).strip()


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_commands_do_what_it_says(name, project, monkeypatch):
    for language, block in PAGES[name]:
        for line, shown in steps(language, block) if language != "toml" else ():
            if line.startswith(tuple(ELSEWHERE)):
                continue
            if line.startswith("cd "):
                monkeypatch.chdir(line.removeprefix("cd "))
                continue
            env = {}
            for beginning, prepare in BEFORE.get(name, {}).items():
                if line.startswith(beginning) and isinstance(made := prepare(project), dict):
                    env = made
            ran = spawn(["sh", "-c", f"exec 2>&1; {line}"], env=env)
            if shown is not None:
                assert comparable(ran.out) == comparable(shown), line
            else:
                said = re.search(r"# .*\bexit (\d)", line)
                assert ran.code == (int(said[1]) if said else 0), (line, ran.out)


@pytest.mark.parametrize(
    "block", [block for blocks in PAGES.values() for kind, block in blocks if kind == "toml"]
)
def test_a_toml_example_is_valid_config(block, repo, state):
    if block.startswith("[[rules]]"):
        repo.write("rules.toml", block)
        block = '[guardrails]\nextra = "rules.toml"\n'
    if "[notify]" in block:  # Only the machine's config may have it.
        state.mkdir(exist_ok=True)
        (state / "config.toml").write_text(block)
    else:
        repo.write("ratchet.toml", block)
    ran = ok("guardrails", "check", "--json")
    assert (ran.json["errors"], ran.json["warnings"]) == ([], [])
