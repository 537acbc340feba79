"""A task that waits for the owner's review, and what its page holds."""

import html
import re

from tests.support.board import new, task
from tests.support.repo import Repo
from tests.support.run import ok

PAGE = "/task/T-0001"


def in_review(files, *flags, title="Work", proof="test -d ."):
    """Return the worktree of a new task that has committed these files, and is in review."""
    task_id = new(title, "-c", "it works", "--proof", f"1={proof}", *flags)
    claim = ok("task", "claim", task_id, "--worktree", "--session", "worker")
    work = Repo(claim.out.splitlines()[-1])
    work.commit(files)
    ok("task", "check", task_id, 1, "--session", "worker")
    ok("task", "status", task_id, "review", "--session", "worker")
    return work


def verdicts():
    return [event["data"] for event in task()["events"] if event["kind"] == "task.review"]


def attribute(response, name):
    """The value of the first attribute with this name in a page."""
    return html.unescape(re.search(f'{name}="([^"]*)"', response.text)[1])


def numbered(count):
    return "".join(f"value_{n} = {n}\n" for n in range(1, count + 1))
