"""Whether a click has shown a gain, which takes more than tests that still pass.

A gain is a test that fails without the change, or a better scan that the code itself has earned.
"""

from ratchet import scan
from ratchet.loops import code_changes
from ratchet.loops.engine import Engine
from ratchet.loops.judges import Attempt
from ratchet.loops.scratch import Workspace
from ratchet.loops.torque import integrity
from ratchet.vcs import commits, git


def is_better(before: scan.Report, after: scan.Report) -> bool:
    return after.score > before.score or len(after.findings) < len(before.findings)


def scan_of(space: Workspace, commit: str) -> scan.Report:
    """Scan a fresh copy, because the tests may have written to the attempt's worktree."""
    with space.bare_worktree(commit) as copy:
        return scan.run(copy)


def why_none(
    engine: Engine, attempt: Attempt, command: str | None, before: scan.Report, after: scan.Report
) -> str | None:
    """Return why the click has shown no gain; None if it has shown one."""
    paths = [change.path for change in attempt.changes]
    tests = [path for path in paths if integrity.is_test(path)]
    others = [path for path in paths if path not in tests]
    revised = code_changes.revisions(attempt, others or tests)
    if not code_changes.changes_code(revised):
        return code_changes.NO_CODE
    if tests and others:
        if command and _fails_without(engine, attempt, others, command):
            return None
        # Tests that pass either way may raise the score, and must not carry the change with them.
        after = scan_of(engine.space, _without(engine.space, attempt, tests))
    removal = code_changes.removal(revised)
    if removal:
        return f"{removal}, and no test fails without that change"
    if is_better(before, after):
        return None
    return "no test fails without the change, and the scan rates it no better"


def _fails_without(engine: Engine, attempt: Attempt, paths: list[str], command: str) -> bool:
    """Run the click's tests on the code as it was before the click."""
    with engine.space.scratch(_without(engine.space, attempt, paths)) as copy:
        return not copy.run(command, timeout=engine.limits.judge_timeout).passed


def _without(space: Workspace, attempt: Attempt, paths: list[str]) -> str:
    """Return a commit of the attempt, with its changes to these files taken back."""
    base = attempt.scratch.base
    earlier = {path: git.resolve(space.repo, f"{base}:{path}") for path in paths}
    tree = commits.tree_with(space.repo, attempt.tree, earlier)
    return space.commit(tree, base, "Part of a click")
