"""Runs the checks on a merged tree, and works out what is to blame when one fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ratchet.board import checks, worktrees
from ratchet.board.caller import Caller
from ratchet.board.checks.lines import FILE, MalformedGates
from ratchet.board.landing.results import Failure, Progress, RedCheck, RedOnBase
from ratchet.board.run_logs import GateLog, ProofLog
from ratchet.board.runner import Origin, Runner
from ratchet.board.worktrees import removal, scratch
from ratchet.board.worktrees.preparation import SetupFailed
from ratchet.project.tree import ProjectFiles
from ratchet.proof import NOT_FOUND, Proof
from ratchet.store.tasks import Task
from ratchet.vcs import checkout, git


class CheckStep(NamedTuple):
    """One command that the merged tree must pass."""

    name: str
    command: str
    origin: Origin
    binds_base: bool
    """Whether the base should pass it too. The work's own proofs are expected to fail there."""
    may_build: bool = False
    """Whether later steps may need files that it makes, as after `npm ci`."""
    is_guess: bool = False
    """Whether it is a linter or a type checker that was detected, and that nobody declared."""


class RepoChecks(NamedTuple):
    """A tree's checks, or else why they cannot be read."""

    found: list[checks.Check]
    malformed: Failure | None = None
    are_detected: bool = False


def checks_in(root: str) -> RepoChecks:
    """Return the checks of the files that are in a checkout now."""
    found = checkout.find(root)
    assert found, "Only checkouts are checked."
    try:
        tree = ProjectFiles(found)
        return RepoChecks(checks.find(tree), are_detected=not tree.has(FILE))
    except MalformedGates as error:
        return RepoChecks([], Failure(FILE, "it cannot be followed", str(error)))


@dataclass
class MergeChecker:
    """Checks work on its way to the branch `base`, which is at `tip`."""

    caller: Caller
    task: Task | None
    base: str
    tip: str
    progress: Progress
    earlier: Sequence[Task] = ()
    without_work: str | None = None
    """The base as it was before the work, if `tip` holds the work already."""
    _not_installed: set[str] = field(default_factory=set)
    """The guessed commands whose program the base lacks too."""

    def check_merge(self, commit: str) -> RedCheck | RedOnBase | None:
        """Check a merge in the scratch worktree. Returns None if it is green."""
        try:
            with scratch.ready_checkout(self.caller, commit, lender=self._lender()) as root:
                # The base's checks count, so that a change cannot drop one that it would fail.
                _switch(root, self.tip)
                of_base = checks_in(root)
                _switch(root, commit)
                of_work = checks_in(root)
                if of_work.malformed:
                    return self._malformed(of_base, of_work.malformed)
                steps = self._steps(of_base, of_work)
                red = self._first_red(steps, root)
        except SetupFailed as error:
            return self._blame(_setup_failure(error), on_base=[])
        if red is None:
            return None
        step, ran = red
        if not step.binds_base:
            return RedCheck(self.base, _failure(step, ran))
        builds = [each for each in steps[: steps.index(step)] if each.may_build and each.binds_base]
        blamed = self._blame(_failure(step, ran), on_base=[*builds, step])
        if isinstance(blamed, RedOnBase) and step.is_guess and ran.exit_code == NOT_FOUND:
            self.progress(f"{step.name} is left out, because its program is not installed")
            self._not_installed.add(step.command)
            return self.check_merge(commit)
        return blamed

    def _lender(self) -> str | None:
        """Return the task's checkout, which has any dependency that the work adds."""
        if self.task is None:
            return None
        found = worktrees.checkout_of(self.task)
        return found.root if found else None

    def _malformed(self, of_base: RepoChecks, failure: Failure) -> RedCheck | RedOnBase:
        if of_base.malformed:
            return RedOnBase(self.base, of_base.malformed)
        return RedCheck(self.base, failure)

    def _steps(self, of_base: RepoChecks, of_work: RepoChecks) -> list[CheckStep]:
        """List each command once. The repo's checks lead, as they may build what proofs need."""
        steps = _check_steps(of_base, binds_base=True) + _check_steps(of_work, binds_base=False)
        steps = [step for step in steps if step.command not in self._not_installed]
        others = [task for task in self.earlier if not self.task or task.id != self.task.id]
        for task in others:
            steps += _proof_steps(task, binds_base=True)
        if self.task:
            steps += _proof_steps(self.task, binds_base=False)
        by_command: dict[str, CheckStep] = {}
        for step in steps:
            by_command.setdefault(step.command, step)
        return list(by_command.values())

    def _first_red(self, steps: list[CheckStep], root: str) -> tuple[CheckStep, Proof] | None:
        skipped_builds: list[CheckStep] = []
        may_skip = not self._has_files_outside_git()
        for step in steps:
            content = self._runner(step, root).tree_hash()
            if may_skip and self._has_passed(step, root, content):
                self.progress(f"{step.name} has already passed on this tree")
                if step.may_build:
                    skipped_builds.append(step)
                continue
            ran = self._run(step, root, content)
            if not ran.passed and skipped_builds:
                # They passed in another folder, so what they make is missing from this one.
                for build in skipped_builds:
                    self._run(build, root)
                skipped_builds.clear()
                ran = self._run(step, root)
            if not ran.passed:
                return step, ran
        return None

    def _blame(self, failure: Failure, *, on_base: list[CheckStep]) -> RedCheck | RedOnBase:
        """Set the base up alone and run these steps on it, to learn whether it is red too."""
        self.progress(f"{failure.name} is red, so it is tried on {self.base} alone")
        try:
            with scratch.ready_checkout(self.caller, self.without_work or self.tip) as root:
                for step in on_base:
                    ran = self._run(step, root)
                    if not ran.passed and step is on_base[-1]:
                        return RedOnBase(self.base, _failure(step, ran))
        except SetupFailed as error:
            return RedOnBase(self.base, _setup_failure(error))
        return RedCheck(self.base, failure)

    def _has_files_outside_git(self) -> bool:
        """Return whether a pass in the task's worktree may be owed to a file that will not land."""
        lender = self._lender()
        if lender is None or lender == self.caller.repo:
            return False
        try:
            return any(removal.unique_files(self.caller.repo, lender))
        except OSError:
            return True

    def _has_passed(self, step: CheckStep, root: str, content: str) -> bool:
        latest = GateLog(self.caller, step.name, root).latest(step.command, content)
        if latest is None and self.task:
            latest = ProofLog(self.caller, self.task, 0).latest(step.command, content)
        return latest is not None and latest.passed

    def _run(self, step: CheckStep, root: str, content: str | None = None) -> Proof:
        self.progress(f"running {step.name}: {step.command}")
        # Proofs go in this log too. In the task's own, a run on other files would make them stale.
        log = GateLog(self.caller, step.name, root)
        return self._runner(step, root).run(step.command, content=content, record=log.add)

    def _runner(self, step: CheckStep, root: str) -> Runner:
        timeout = self.caller.config.delivery.gate_timeout_s
        if step.origin is Origin.ARGUMENT:
            timeout = self.caller.config.proofs.timeout_s
        return Runner(self.caller, root, step.origin, timeout)


def _switch(root: str, commit: str) -> None:
    """Give the scratch worktree another commit's files. Its dependencies stay."""
    options = ("--quiet", "--force", "--detach", "--no-recurse-submodules")
    git.run(root, *git.NO_HOOKS, "checkout", *options, commit).checked()


def _setup_failure(error: SetupFailed) -> Failure:
    return Failure("[worktree] setup", "it did not pass", error.detail)


def _check_steps(of_tree: RepoChecks, *, binds_base: bool) -> list[CheckStep]:
    # A check that the change brings is not the owner's yet, so it is no way round the guard.
    origin = Origin.OWNER if binds_base else Origin.EDITABLE
    return [
        CheckStep(
            f"the check {check.name}",
            check.command,
            origin,
            binds_base,
            may_build=check.kind == "other",
            is_guess=of_tree.are_detected and check.kind != "test",
        )
        for check in of_tree.found
    ]


def _proof_steps(task: Task, *, binds_base: bool) -> list[CheckStep]:
    return [
        CheckStep(f"the proof of {task.id} item {item.n}", item.proof, Origin.ARGUMENT, binds_base)
        for item in task.checklist
        if item.proof
    ]


def _failure(step: CheckStep, ran: Proof) -> Failure:
    problem = f"`{step.command[:200]}` {ran.ending}"
    if step.is_guess:
        problem += f" (Ratchet detected this check; to choose your own, commit a {FILE})"
    return Failure(step.name, problem, ran.tail)
