"""A run from start to end: the lock, the clicks and where they go."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ratchet import clock
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.loops import runs, scratch
from ratchet.loops.base import Stop, Watch
from ratchet.loops.engine import Engine
from ratchet.loops.runs import INTERRUPTED, AttemptRecord, Run
from ratchet.loops.scratch import Workspace
from ratchet.loops.torque import clicks, progress
from ratchet.loops.torque.baseline import Baseline
from ratchet.loops.torque.destination import Destination, require_own_log
from ratchet.loops.torque.plan import TorquePlan
from ratchet.store.catalogue.loops import RunSettings
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout


@contextmanager
def prepared(checkout: Checkout, plan: TorquePlan) -> Iterator[Workspace]:
    """Hold the target's lock."""
    with scratch.workspace(checkout.root, plan.target.name, setup=plan.setup) as space:
        if plan.destination == "checkout":
            if not checkout.branch():
                raise RatchetError(
                    "--no-branch needs a branch, and HEAD is detached. Switch to one."
                )
            dirty = git.uncommitted_files(checkout.root)
            if dirty:
                raise RatchetError(
                    f"--no-branch needs a clean checkout. Commit {some(dirty)}, or drop the flag."
                )
        if plan.destination in ("branch", "checkout"):
            on_disk = plan.destination == "checkout"
            require_own_log(checkout.root, "HEAD", plan.target.name, on_disk=on_disk)
        yield space


def start(checkout: Checkout, session: str, plan: TorquePlan, baseline: Baseline) -> Run:
    """Choose the run's branch, and record its start with its settings and its baseline."""
    modes = {
        "swarm": plan.swarm,
        "adversarial": plan.adversarial,
        "harden": plan.harden or not baseline.test_command,
    }
    branch = None
    if plan.destination == "checkout":
        branch = checkout.branch()
    elif plan.destination == "branch":
        branch = _new_branch(checkout.root, plan)
    settings: RunSettings = {
        "path": plan.target.path,
        "description": plan.target.description,
        "agent": plan.worker.name,
        "model": plan.worker.model,
        "clicks": plan.limits.attempts,
        "test_command": baseline.test_command,
        "modes": [mode for mode, is_on in modes.items() if is_on],
        "focuses": [name for focus in plan.focuses for name in focus],
        "goal": plan.goal,
        "require_gain": plan.require_gain,
        "dry_run": plan.destination == "nowhere",
        "destination": plan.destination,
        "branch": branch,
        "started_on": checkout.branch(),
        "base": baseline.commit,
        "score": baseline.report.score,
        "scan": clicks.scan_summary(baseline.report),
    }
    return runs.start(checkout.main, session, "torque", plan.target.name, settings)


def drive(run: Run, space: Workspace, plan: TorquePlan, baseline: Baseline, watch: Watch) -> None:
    """Run the clicks, send the kept ones to their destination, and record how the run ended."""
    started = time.monotonic()
    destination = Destination(run, space)

    def watch_and_publish(number: int, step: str, event: AttemptRecord | None) -> None:
        watch(number, step, event)
        if step == "prepare":
            destination.update()

    engine = Engine(run, space, plan.worker, plan.limits, baseline.commit, watch_and_publish)
    loop = clicks.Clicks(plan, engine, baseline.report, baseline.test_command, baseline.gates)

    def end(why: str) -> None:
        seconds = round(time.monotonic() - started, 1)
        run.end(why, scan=progress.latest_scan(run), seconds=seconds, patch=destination.patch)

    reason = None
    try:
        reason = engine.drive(loop)
    finally:
        # After Ctrl-C or an error, the engine has recorded the reason already.
        reason = reason or run.stop_reason or INTERRUPTED
        problem = _publish(destination)
        end(problem or reason)
        problem = _publish(destination)  # Again, so that the log says how the run ended.
        if problem:
            end(problem)


def _publish(destination: Destination) -> str | None:
    """Update the destination. Return why that failed, or None."""
    try:
        destination.update()
    except Stop as stop:
        return str(stop)
    return None


def _new_branch(root: str, plan: TorquePlan) -> str:
    if git.has_branch(root, "ratchet"):
        raise RatchetError(
            "Git cannot keep branches named ratchet/… beside the branch `ratchet`. Rename that one."
        )
    name = f"ratchet/{plan.target.name}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime(clock.now()))}"
    candidate = name
    number = 1
    while git.has_branch(root, candidate):
        number += 1
        candidate = f"{name}-{number}"
    return candidate
