"""What the last commit is like before any click: its scan, its tests and its other checks."""

from typing import NamedTuple

from ratchet import scan
from ratchet.board import checks
from ratchet.errors import RatchetError
from ratchet.loops import gates
from ratchet.loops.scratch import Scratch, Workspace
from ratchet.loops.torque import harden
from ratchet.loops.torque.plan import TorquePlan
from ratchet.vcs import git


class Baseline(NamedTuple):
    commit: str
    report: scan.Report
    test_command: str | None
    gates: tuple[str, ...] = ()
    """The commands of the repo's other checks that pass."""
    warnings: tuple[str, ...] = ()


def measure(space: Workspace, plan: TorquePlan) -> Baseline:
    """Scan and check the last commit, in a worktree like those that the clicks get."""
    commit = git.run(space.repo, "rev-parse", "HEAD").checked().text
    warnings: list[str] = []
    with space.scratch(commit) as copy:
        report = scan.run(copy.path)
        found = gates.find(copy, plan.test_command, warnings.append)
        declared = checks.tests_as_command(found)
        fallback = plan.test_command or harden.detect_command(copy)
        command = _passing_tests(copy, plan, declared, fallback)
        # Test gates that fail alone may still pass in their place, after a row that builds.
        if declared in (command, fallback):
            found = [check for check in found if check.kind != "test"]
        others = gates.passing(copy, found, plan.limits.judge_timeout, warnings.append)
    return Baseline(commit, report, command, tuple(others), tuple(warnings))


def _passing_tests(
    copy: Scratch, plan: TorquePlan, declared: str, fallback: str | None
) -> str | None:
    """Return the test command, or None if there are no tests yet. Refuse tests that fail.

    `declared` is tried first. It may need what only CI has, so if it fails, `fallback` is tried.
    """
    timeout = plan.limits.judge_timeout
    if declared and declared != fallback and copy.run(declared, timeout=timeout).passed:
        return declared
    if not fallback:
        return None
    ran = copy.run(fallback, timeout=timeout)
    if ran.passed:
        return fallback
    # A runner that finds no test fails, as pytest does, and that is what harden is for.
    has_tests = any(map(scan.is_test, git.tracked_files(copy.path)))
    if has_tests or (plan.test_command and not plan.harden):
        raise RatchetError(
            f"The tests are red before any change: `{fallback}` {ran.ending} on a copy of "
            "the last commit. Fix them and commit, or set [loop.defaults] test_command.",
            detail=ran.tail,
        )
    return None
