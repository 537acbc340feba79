"""A small project for `ratchet torque`, and agents that are shell scripts."""

import shlex
import sys

from tests.support.run import ratchet

APP = "def double(number):\n    return number * 2\n"
TEST = """\
from app import double


def test_double():
    assert double(2) == 4
    assert double(0) == 0
"""
# A runner that starts in a few milliseconds.
RUNNER = """\
import glob, runpy
for path in glob.glob("tests/test_*.py"):
    for name, test in runpy.run_path(path).items():
        if name.startswith("test_"):
            test()
"""
TEST_COMMAND = f"{shlex.quote(sys.executable)} -S run.py"
HARMLESS = "echo 'LIMIT = 1' >> src/app.py; echo Add a limit"
BREAKING = "echo 'double = abs' >> src/app.py; echo Break it"


def furnish(repo, config="", **files):
    loop = f"[loop]\ndefaults.test_command = '''{TEST_COMMAND}'''\n{config}"
    project = {"src/app.py": APP, "tests/test_app.py": TEST, "run.py": RUNNER}
    repo.commit(project | {"ratchet.toml": loop} | files)


def in_turn(*scripts):
    """An agent that runs the next script at each call."""
    cases = "".join(f"{number}) {script}\n;; " for number, script in enumerate(scripts, 1))
    return f'echo >> "$TMPDIR/calls"; case $(($(wc -l < "$TMPDIR/calls"))) in {cases}esac'


def torque(script, *flags, clicks=1):
    return ratchet("torque", "--agent-command", script, "-n", clicks, "--max-stale", 0, *flags)


def run_branch(repo):
    return repo.git("branch", "--list", "ratchet/*", "--format=%(refname:short)")


def files_of(repo):
    """Every byte of the user's, the index and HEAD included."""
    paths = [p for p in repo.path.rglob("*") if p.is_file() and ".git" not in p.parts]
    paths += [repo.path / ".git/index", repo.path / ".git/HEAD"]
    return {path: path.read_bytes() for path in paths if not path.name.startswith(".ratchet")}
