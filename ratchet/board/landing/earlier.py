"""The tasks that landed since some work branched, whose proofs that work must not break."""

import re

from ratchet import store
from ratchet.board.caller import Caller
from ratchet.store import events, tasks
from ratchet.store.tasks import Task
from ratchet.vcs import git

# How far back to look for tasks that were merged by hand, which no commit's subject names.
_RECENTLY_DONE = 200
_LANDING_SUBJECT = re.compile(r"(?:Merge )?(T-\d{4,9}): ")


def landed_since(caller: Caller, head: str, tip: str) -> list[Task]:
    """Return the tasks whose work the base, now at `tip`, has gained since `head` left it."""
    subjects = _commits_since_branching(caller.repo, head, tip)
    if not subjects:
        return []
    found = {}
    with store.reading() as db:
        for subject in subjects.values():
            named = _LANDING_SUBJECT.match(subject)
            if not named:
                continue
            task = tasks.get(db, named[1])
            if task and task.repo == caller.repo:
                found[task.number] = task
        for task in tasks.most_urgent(db, caller.repo, "done", _RECENTLY_DONE):
            if subjects.keys() & _commits_of(db, task):
                found[task.number] = task
    return [found[number] for number in sorted(found)]


def _commits_since_branching(repo: str, head: str, tip: str) -> dict[str, str]:
    """Return the subject of each of the base's commits since the work's first, by id.

    Merging the base into the work does not shorten the list, but a rebase does.
    """
    own = git.run(repo, "rev-list", "--first-parent", f"{tip}..{head}", "--").checked().text.split()
    fork = head
    if own:
        fork = git.resolve(repo, f"{own[-1]}^") or head
    listing = ("rev-list", "--no-commit-header", "--format=%H %s", f"{fork}..{tip}", "--")
    lines = git.run(repo, *listing).checked().text.split("\n")
    rows = [line.partition(" ") for line in lines if line]
    return {commit: subject for commit, _, subject in rows}


def _commits_of(db: store.Db, task: Task) -> set[str]:
    """Return the commits at which a task was reviewed or landed."""
    commits = set()
    for event in events.about(db, task.repo, task.id):
        if event.kind == "task.review" and event.data["head"]:
            commits.add(event.data["head"])
        elif event.kind == "task.landed":
            commits.add(event.data["commit"])
    return commits
