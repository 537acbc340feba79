"""The judge that runs the tests as they were against the new code.

There are more ways to hollow a test out than any reading of the diff can know.
"""

import os

from ratchet.loops.engine import Engine
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.torque import integrity
from ratchet.vcs import git


def judge(engine: Engine, command: str) -> Judge:
    """Return a judge that objects if the new code fails the tests as they were before it."""

    def rule(attempt: Attempt) -> Objection | None:
        repo = engine.space.repo
        settings = engine.run.settings
        origins = [attempt.scratch.base]
        # One click may hollow a test out, and a later one break the code.
        if settings["test_command"] and any(
            map(integrity.is_test, _changed(repo, settings["base"], attempt.scratch.base))
        ):
            origins.append(settings["base"])
        for origin in origins:
            changed = _changed(repo, origin, attempt.tree)
            tests = list(filter(integrity.is_test, changed))
            if not 0 < len(tests) < len(changed):
                continue
            objection = run_with(attempt, origin, tests)
            if objection:
                return objection
        return None

    def run_with(attempt: Attempt, origin: str, tests: list[str]) -> Objection | None:
        # In a worktree of its own, so that the attempt's stays as it was frozen.
        new = engine.space.commit(attempt.tree, attempt.scratch.base, "With earlier tests")
        with engine.space.scratch(new) as copy:
            options = ("-c", f"core.hooksPath={os.devnull}", "--literal-pathspecs")
            restore = ("restore", "--source", origin, "--pathspec-from-file=-")
            paths = b"\0".join(map(os.fsencode, tests))
            git.run(copy.path, *options, *restore, "--pathspec-file-nul", stdin=paths).checked()
            ran = copy.run(command, timeout=engine.limits.judge_timeout)
        reason = f"`{command}` {ran.ending} with the tests as they were at {origin[:7]}"
        if ran.passed:
            return None
        return Objection(reason, detail=ran.tail)

    return Judge("test integrity", rule)


def _changed(repo: str, old: str, new: str) -> list[str]:
    diff = ("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
    return git.names(git.run(repo, *diff).checked())
