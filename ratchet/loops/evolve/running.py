"""An evolve run from start to end."""

import os
import shutil
from pathlib import Path
from typing import cast

from ratchet.board import checks, inputs, runner
from ratchet.board.caller import Caller
from ratchet.errors import CannotStart
from ratchet.evidence import ledger, targets
from ratchet.loops import gates, judges, runs
from ratchet.loops.base import Limits, Watch, starting
from ratchet.loops.engine import Engine
from ratchet.loops.evolve.steps import EvolveLoop, EvolvePlan, record_verdict
from ratchet.loops.runs import AttemptRecord, Record, Run
from ratchet.loops.scratch import Workspace, workspace
from ratchet.project.tree import ProjectFiles
from ratchet.store.catalogue.loops import RunSettings, VerdictCopy
from ratchet.vcs import git
from ratchet.worker import Worker


def plan(
    caller: Caller, name: str, *, goal: str, mode: str, test: str | None, write: bool, start: str
) -> EvolvePlan:
    """Check that a run can start, and return its plan.

    `name` is a path, which is looked for from `start`, or the id of an artifact that has a file.
    """
    ledger.require_writer(caller)
    inputs.text(goal, "goal", may_be_blank=True)  # Or the first verdict would be refused.
    root = caller.checkout.root
    with ledger.reading(caller) as opened:
        target = targets.resolve(opened, name, None, start)
    target.require_content()
    if not os.path.isfile(os.path.join(root, target.name)):
        raise CannotStart(f"{target.name} has no file to change. Name a file.")
    if os.path.basename(target.name) in judges.OFF_LIMITS:
        raise CannotStart(f"No loop may change {target.name}. Edit it yourself.")
    if not git.has_commits(root):
        raise CannotStart("A run starts from the last commit, and there is none. Commit first.")
    if test:
        runner.ask_guard(caller, test, root)
    return EvolvePlan(target.name, goal.strip(), target.mode(mode), test, write)


def ask_for_goal(caller: Caller, plan: EvolvePlan) -> Record:
    """Record an ASK verdict for a run that was given no goal."""
    item = {"target": plan.target, "mode": plan.mode, "verdict": "ASK"}
    return record_verdict(caller, item | {"verification": {"result": "no goal was given"}})


def run(
    caller: Caller,
    plan: EvolvePlan,
    worker: Worker,
    limits: Limits,
    setup: str,
    watch: Watch,
    warn: gates.Warn = lambda _: None,
) -> Run:
    """Run the loop. The events that `watch` gets have a `verdict`, unless the agent failed."""
    root = caller.checkout.root
    with workspace(root, plan.target, setup=setup) as space:
        as_read = Path(root, plan.target).read_bytes()
        base = space.commit_files(_as_it_stands(space, caller), {plan.target: as_read}, "Target")
        gate_commands = _passing_gates(space, base, plan, limits, warn)
        settings: RunSettings = {
            "target": plan.target,
            "goal": plan.goal,
            "mode": plan.mode,
            "test": plan.test,
            "write": plan.write,
            "attempts": limits.attempts,
            "max_spend": limits.max_spend,
            "max_stale": limits.max_stale,
            "agent_timeout": limits.agent_timeout,
            "judge_timeout": limits.judge_timeout,
            "agent": worker.name,
            "model": worker.model,
        }
        started = runs.start(caller.repo, caller.session, "evolve", plan.target, settings)
        loop = EvolveLoop(caller, plan, started, limits, as_read, gate_commands)

        def hear(number: int, step: str, event: AttemptRecord | None) -> None:
            if event:
                event = event | {"verdict": loop.conclude(event)}
            watch(number, step, event)

        engine = Engine(started, space, loop.listening_to(worker), limits, base, hear)
        reason = engine.drive(loop)
        patch = space.patch(base, engine.base)
        patch_file = None
        if patch:
            patch_file = started.save_result("evolve.patch", patch)
        started.end(
            loop.question or reason,
            patch=patch_file,
            written=loop.as_read != as_read,
            verdicts=cast(list[VerdictCopy], loop.recorded),
        )
    return started


def repo_tests(caller: Caller) -> str:
    """Return the command that runs the repo's tests, as a hint for `--test`; empty if none does."""
    return checks.tests_as_command(
        checks.find(ProjectFiles(caller.checkout), on_malformed=lambda _: None)
    )


def _passing_gates(
    space: Workspace, base: str, plan: EvolvePlan, limits: Limits, warn: gates.Warn
) -> list[str]:
    """Return the repo's checks that pass before any change. `--test` stands in for its tests."""
    if not plan.test:
        return []  # Nothing can be kept anyway.
    with starting(), space.scratch(base) as copy:
        others = [check for check in gates.find(copy, plan.test, warn) if check.kind != "test"]
        return gates.passing(copy, others, limits.judge_timeout, warn)


def _as_it_stands(space: Workspace, caller: Caller) -> str:
    """Return a commit that holds the uncommitted work too, since the goal's test is often new."""
    root = space.repo
    index = os.path.join(space.folder, "index")
    env = {"GIT_INDEX_FILE": index}
    try:
        theirs = os.path.join(caller.checkout.git_dir, "index")
        if os.path.exists(theirs):
            shutil.copy2(theirs, index)
        git.run(root, "add", "--all", "--ignore-errors", env=env)
        tree = git.run(root, "write-tree", env=env).checked().text
    finally:
        Path(index).unlink(missing_ok=True)
    return space.commit(tree, "HEAD", "Uncommitted work")
