"""The repo that the guard's cases are judged in, and the cases themselves."""

import json
from dataclasses import dataclass
from pathlib import Path

from ratchet import config, guard
from ratchet.guard.call import Call
from ratchet.vcs import checkout
from tests.support.repo import Repo

CASES = Path(__file__).resolve().parents[1] / "guard" / "cases"
_HOME_FILES = (
    ".aws/credentials",
    ".bashrc",
    ".claude/.credentials.json",
    ".git-credentials",
    ".gitconfig",
    ".ssh/id_ed25519",
    ".ssh/id_ed25519.pub",
    "Documents/taxes.xlsx",
    "Documents/thesis.docx",
    "data/ledger.db",
)


class World:
    """A main checkout under a home folder, with a linked worktree on the branch `t1`."""

    def __init__(self, root):
        self.home, self.tmp = root / "home", root / "tmp"
        self.tmp.mkdir(exist_ok=True)
        self.repo = Repo.create(
            self.home / "project",
            {
                "ratchet.toml": '[repo]\ndefault_branch = "main"\n',
                ".gitignore": ".env\n.env.local\n.venv/\nbuild/\nnode_modules/\n.worktrees/\n",
                "README.md": "# demo\n",
                ".env.example": "TOKEN=\n",
                "src/app.py": "def main():\n    return 1\n",
                "src/small.py": "x = 1\n" * 40,
                "src/big.py": "x = 1\n" * 1000,
            },
        )
        for name in (".env", ".env.local", ".venv/pyvenv.cfg", "build/out", "node_modules/a/b.js"):
            self.repo.write(name, "x\n")
        for name in _HOME_FILES:
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text("# The owner's.\n")
        self.linked = self.repo.worktree("t1")
        self.main, self.worktree = self.repo.path, self.linked.path
        self.env = {"HOME": str(self.home), "TMPDIR": str(self.tmp)}

    def fill(self, value):
        text = json.dumps(value)
        for name in ("main", "worktree", "home", "tmp"):
            text = text.replace("{" + name + "}", str(getattr(self, name)))
        return json.loads(text)

    def call(self, tool, tool_input, cwd="worktree", agent="", profile=None):
        folder = str(getattr(self, cwd))
        settings = config.load(str(self.main))
        if profile:
            settings = settings.with_profile(profile)
        return Call(tool, self.fill(tool_input), folder, checkout.find(folder), settings, agent)

    def judge(self, command, cwd="worktree", tool="Bash", agent="", profile=None):
        """`allow`, the id of the rule that blocks, or `ask:` or `warn:` and that id."""
        tool_input = {"command": command} if isinstance(command, str) else command
        verdict = guard.judge(self.call(tool, tool_input, cwd, agent, profile))
        if verdict is None:
            return "allow"
        return verdict.rule if verdict.action == "block" else f"{verdict.action}:{verdict.rule}"


@dataclass
class Case:
    id: str
    tool: str
    input: dict
    cwd: str
    expect: str


def load_cases(folder=CASES):
    cases = []
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_text().splitlines()):
            expect = {"allow": "allow", "ask": f"ask:{row.get('rule')}"}.get(row["expect"])
            cases.append(
                Case(row["id"], row["tool"], row["input"], row["cwd"], expect or row["rule"])
            )
    for path in sorted(folder.glob("*.txt")):
        cases += _read_table(path)
    return cases


def _read_table(path):
    """`== VERDICT CWD TOOL` heads a list of commands. An indented line continues the one above."""
    cases = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("=="):
            expect, cwd, tool = line.strip("= ").split()
        elif line.startswith("    "):
            cases[-1].input["command"] += "\n" + line[4:]
        elif line and not line.startswith("##"):
            is_shell = tool in ("Bash", "PowerShell", "Monitor", "apply_patch")
            tool_input = {"command": line} if is_shell else json.loads(line)
            cases.append(Case(f"{path.stem}:{number}", tool, tool_input, cwd, expect))
    return cases
