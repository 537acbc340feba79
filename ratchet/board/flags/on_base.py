"""Trying a task's proofs without its change. One that passes there shows nothing about the work."""

import os

from ratchet import store
from ratchet.board import changes
from ratchet.board.caller import Caller
from ratchet.board.flags import weakening
from ratchet.board.runner import Origin, Runner
from ratchet.board.worktrees import scratch
from ratchet.store import events
from ratchet.store.tasks import Task
from ratchet.vcs import checkout, content, git


def passing_proofs(caller: Caller, task: Task) -> list[str]:
    """Return the proofs that pass on the task's base, with the change's tests laid over it."""
    commands = list(dict.fromkeys(item.proof for item in task.checklist if item.proof))
    if not commands:
        return []
    with store.reading() as db:
        history = events.about(db, task.repo, task.id)
    change = changes.of_task(caller, task, history)
    if change is None or not git.has_commits(change.checkout.root):
        return []
    # A base that holds uncommitted work is a tree, and a checkout needs a commit to start from.
    start = git.resolve(task.repo, f"{change.base}^{{commit}}") or "HEAD"
    with scratch.ready_checkout(caller, start, lender=change.checkout.root) as root:
        _check_out_base_with_tests(root, change)
        runner = Runner(caller, root, Origin.ARGUMENT, caller.config.proofs.timeout_s)
        return [command for command in commands if runner.run(command, content="").passed]


def _check_out_base_with_tests(root: str, change: changes.TaskChange) -> None:
    found = checkout.find(root)
    assert found
    content.ask(found, "read-tree", "--reset", "-u", change.base).checked()
    changed = content.changed_files(change.checkout, change.base, change.tree)
    tests = [os.fsencode(path) for path in changed if weakening.is_test(path)]
    if tests:
        restore = ("restore", f"--source={change.tree}", "--pathspec-from-file=-")
        paths = b"\0".join(tests)
        content.ask(found, *git.NO_HOOKS, *restore, "--pathspec-file-nul", stdin=paths).checked()
