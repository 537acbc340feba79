"""A small shell project, and tasks that are ready to land in it."""

import subprocess

from tests.support.board import new, task
from tests.support.repo import Repo
from tests.support.run import ok

# Each is green alone, and the two are red together.
RENAME = {"lib.sh": "hello() { :; }\n", "use_old.sh": "hello\n"}
NEW_CALLER = {"use_new.sh": "greet\n"}


def gates(*commands):
    rows = [f"| {n} | gate{n} | `{command}` | exit 0 |\n" for n, command in enumerate(commands, 1)]
    return "| Order | Gate | Command | Pass condition |\n|---|---|---|---|\n" + "".join(rows)


def project(repo):
    repo.commit(
        {
            ".gitignore": ".worktrees/\n*.log\n",
            "GATES.md": gates("sh run.sh"),
            "run.sh": 'set -e\n. ./lib.sh\nfor each in use_*.sh; do . "./$each"; done\n',
            "lib.sh": "greet() { :; }\n",
            "use_old.sh": "greet\n",
        }
    )


def is_green(repo):
    return subprocess.run(["sh", "run.sh"], cwd=repo.path, capture_output=True).returncode == 0


def worktree_count(repo):
    return len(repo.git("worktree", "list").splitlines())


def approve(task_id):
    """Approve as the owner, accepting whatever the change is flagged for."""
    accepted = [f"--accept={flag['id']}" for flag in task(task_id).get("flags", [])]
    ok("task", "review", task_id, "approve", "Read it", "--as-owner", *accepted)


def approved(files, *flags, proof="test -d .", worktree=()):
    """Return the worktree of a new task that has committed these files, and is approved."""
    task_id = new("Work", "-c", "it works", "--proof", f"1={proof}", *flags)
    claim = ok("task", "claim", task_id, "--worktree", *worktree, "--session", "worker")
    work = Repo(claim.out.splitlines()[-1])
    work.commit(files)
    ok("task", "check", task_id, 1, "--session", "worker")
    ok("task", "status", task_id, "review", "--session", "worker")
    approve(task_id)
    return work
