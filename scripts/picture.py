"""Draw docs/terminal.svg from real commands, run on a terminal in a scratch repo.

.venv/bin/python -m scripts.picture
"""

import io
import os
import pty
import re
import subprocess
from contextlib import chdir, suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text

from benchmarks.harness import scratch
from tests.support.board import new, start
from tests.support.repo import Repo
from tests.support.run import ROOT, ok

WIDTH = 100
SHOWN = (
    """ratchet guardrails test Bash '{"command": "cd .. && rm -rf app"}'""",
    "ratchet board",
    "ratchet task review 2 approve 'Read the diff' --as-owner && ratchet task land 2",
)


def furnish(repo: Repo) -> None:
    repo.commit({"Makefile": "test:\n\t@true\n"})
    for session in ("5b1c09e2", "e07d41aa"):
        start(session)
    ok("task", "claim", new("Port the lexer", "-c", "tests green", "-p", 2))
    ok("task", "check", 1, 1)
    ok("task", "status", 1, "done", "--unreviewed")
    new("Port the parser", "-c", "tests green", "-c", "docs updated", "-p", 2)
    ok("task", "claim", 2, "--worktree", "--session", "5b1c09e2")
    Repo(repo.path / ".worktrees" / "T-0002").commit({"parser.py": "CRLF = True\n"})
    ok("task", "check", 2, 1, 2, "--session", "5b1c09e2")
    ok("task", "status", 2, "review", "--session", "5b1c09e2")
    new("Accept dates with offsets", "-c", "+02:00", "-c", "Z", "-c", "docs", "-p", 1)
    ok("task", "claim", 3, "--session", "e07d41aa")
    ok("task", "check", 3, 1, "--session", "e07d41aa")
    new("Drop the old parser", "--after", 2, "--ready")


def on_a_terminal(line: str) -> str:
    ours, theirs = pty.openpty()
    path = f"{ROOT / 'bin'}:{os.environ['PATH']}"
    env = os.environ | {"COLUMNS": str(WIDTH), "TERM": "xterm-256color", "PATH": path}
    said = b""
    with subprocess.Popen(["sh", "-c", line], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # Linux ends a terminal's output with EIO.
            while chunk := os.read(ours, 4096):
                said += chunk
    return said.decode().replace("\r\n", "\n")


def main() -> None:
    console = Console(record=True, width=WIDTH, file=io.StringIO(), force_terminal=True)
    with scratch() as root, chdir(Repo.create(root / "home" / "app").path):
        furnish(Repo(Path.cwd()))
        for line in SHOWN:
            console.print(Text.assemble(("$ ", "green"), (line, "bold")))
            said = on_a_terminal(line).replace(str(root / "home"), "/home/dev")
            console.print(Text.from_ansi(said.rstrip() + "\n" * (line != SHOWN[-1])))
    drawn = console.export_svg(title="ratchet", unique_id="t")
    # The picture must load nothing from elsewhere.
    drawn = re.sub(r"\s*@font-face \{.*?\}|\s*<!--.*?-->", "", drawn, flags=re.S)
    (ROOT / "docs" / "terminal.svg").write_text(drawn, encoding="utf-8")


if __name__ == "__main__":
    main()
