"""The evolve loop: one file, changed a step at a time under evidence's own gates."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ratchet import checkout, git, home
from ratchet.board import proofs
from ratchet.board.caller import Caller
from ratchet.errors import CannotStart
from ratchet.evidence import evolving, ledger, targets, verdicts
from ratchet.evidence.runs import ending, witness
from ratchet.loops import judges, prompts, runs
from ratchet.loops.engine import Engine, Limits, Loop, Stop
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.runs import Record, Run
from ratchet.loops.scratch import Workspace, workspace
from ratchet.loops.write_back import write_back
from ratchet.scan import is_test
from ratchet.text import one_line
from ratchet.worker import Job, Outcome, Worker

Watch = Callable[[int, str, Record | None], None]

_NEXT_EDGE = re.compile(r"^\W*next edge\W*:\W*(.+)$", re.IGNORECASE | re.MULTILINE)
_METHOD = (
    "Press on {pressure}. Think of a few small changes, weigh each by impact, evidence, "
    "reversibility and fit to the goal against risk and complexity, and make only the best. "
    "Before your last line, write `Next edge:` and the weakness that is most worth fixing next."
)


@dataclass(frozen=True)
class Plan:
    """`target` is a path from the checkout's root."""

    target: str
    goal: str
    mode: str
    test: str | None
    write: bool


def plan(
    caller: Caller, name: str, *, goal: str, mode: str, test: str | None, write: bool, start: str
) -> Plan:
    """`name` is a path, looked for from `start`, or the id of an artifact that has a file."""
    ledger.require_writer(caller)
    root = caller.checkout.root
    with ledger.reading(caller) as opened:
        target = targets.resolve(opened, name, None, start)
    target.require_content()
    if not os.path.isfile(os.path.join(root, target.name)):
        raise CannotStart(f"{target.name} has no file to change. Name a file.")
    if os.path.basename(target.name) in judges.OFF_LIMITS:
        raise CannotStart(f"No loop may change {target.name}. Edit it yourself.")
    if not git.has_commits(root):
        raise CannotStart("This repo has no commit yet. Make one, then try again.")
    if test:
        proofs.vet(caller, test, root, to_run=True)
    return Plan(target.name, goal.strip(), target.mode(mode), test, write)


def ask_for_goal(caller: Caller, plan: Plan) -> Record:
    item = {"target": plan.target, "mode": plan.mode, "verdict": "ASK"}
    return _append(caller, item | {"verification": {"result": "no goal was given"}})


def run(
    caller: Caller, plan: Plan, worker: Worker, limits: Limits, setup: str, watch: Watch
) -> Run:
    """Each event that `watch` hears also has its `verdict`, unless the agent failed."""
    root = caller.checkout.root
    with workspace(root, plan.target, setup=setup) as space:
        as_read = Path(root, plan.target).read_bytes()
        base = space.commit_files(_as_it_stands(space, caller), {plan.target: as_read}, "Target")
        settings = vars(plan) | vars(limits) | {"agent": worker.name, "model": worker.model}
        started = runs.start(caller.repo, caller.session, "evolve", plan.target, settings)
        loop = _Evolve(caller, plan, started, limits, as_read)

        def hear(number: int, step: str, event: Record | None) -> None:
            watch(number, step, event and event | {"verdict": loop.conclude(event)})

        engine = Engine(started, space, loop.listening_to(worker), limits, base, hear)
        reason = engine.drive(loop)
        diff = ("diff-tree", "-r", "--patch", "--binary", "--no-ext-diff", base, engine.base)
        patch = git.run(root, *diff).checked().stdout
        name = f"{started.started_at.replace(':', '')}-{started.id}.patch"
        started.end(
            loop.question or reason,
            patch=home.write("results", name, data=patch) if patch else None,
            written=loop.as_read != as_read,
            verdicts=loop.recorded,
        )
    return started


def _as_it_stands(space: Workspace, caller: Caller) -> str:
    """A commit with the uncommitted work too: the test that a goal is about is often new."""
    root, index = space.repo, os.path.join(space.folder, "index")
    env = {"GIT_INDEX_FILE": index}
    try:
        if os.path.exists(theirs := os.path.join(caller.checkout.git_dir, "index")):
            shutil.copy2(theirs, index)
        git.run(root, "add", "--all", "--ignore-errors", env=env)
        tree = git.run(root, "write-tree", env=env).checked().text
    finally:
        Path(index).unlink(missing_ok=True)
    return space.commit(tree, "HEAD", "Uncommitted work")


def _append(caller: Caller, item: Record) -> Record:
    with ledger.writing(caller) as opened:
        verdict = verdicts.append(opened, item)
    try:
        evolving.export_verdict(caller, verdict)
    except OSError:
        pass  # The event log is the truth, and a run is not lost for want of its export.
    return verdict


class _Evolve(Loop):
    def __init__(
        self, caller: Caller, plan: Plan, run: Run, limits: Limits, as_read: bytes
    ) -> None:
        self.caller, self.plan, self.run, self.as_read = caller, plan, run, as_read
        self.file = plan.target
        self.commands = [plan.test] if plan.test else []
        self.question: str | None = None
        self.recorded: list[Record] = []
        self._timeout = limits.judge_timeout
        # Of the attempt at hand:
        self._next_edge = ""
        self._content = b""
        self._runs: list[str] = []
        self._kept: Record | None = None
        self._must_ask = False

    def listening_to(self, worker: Worker) -> Worker:
        def work(job: Job) -> Outcome:
            outcome = worker.run(job)
            named = _NEXT_EDGE.findall(outcome.text)
            self._next_edge = one_line(named[-1], 500) if named else ""
            return replace(outcome, text=_NEXT_EDGE.sub("", outcome.text))

        return replace(worker, run=work)

    def prompts(self, number: int) -> list[str]:
        if self.question:
            raise Stop(self.question)
        self._runs, self._kept, self._must_ask = [], None, False
        plan = self.plan
        limits = [f"Change only {plan.target}, which is {plan.mode}. Create no other file."]
        limits += [f"`{plan.test}` must pass."] if plan.test else []
        sections = {
            "Method": _METHOD.format(pressure=self._pressure(number)),
            "The last next edge": self._next_edge,
        }
        return [prompts.compose(plan.goal, limits, self.run.attempts, sections)]

    def judges(self, number: int) -> list[Judge]:
        return [
            Judge("scope", self._scope),
            Judge("test", self._test),
            Judge("proof gate", self._proof_gate),
            Judge("seam gate", self._seam_gate),
        ]

    def keep(self, attempt: Attempt, commit: str) -> None:
        if self.plan.write:
            path = Path(self.caller.checkout.root, self.plan.target)
            write_back(self.run, path, as_read=self.as_read, result=self._content)
            self.as_read = self._content

    def conclude(self, event: Record) -> Record | None:
        """The attempt's verdict in the ledger. The gates have recorded a KEEP already."""
        if event["status"] == runs.ERROR:
            return None
        verdict = self._kept or _append(
            self.caller,
            self._verdict(event["number"], event["summary"], event["files"], event["reason"])
            | {"verdict": "ASK" if self._must_ask else "REVERT"},
        )
        if self._must_ask:
            self.question = f"ASK: {event['reason']}"
        self.recorded.append(verdict)
        return verdict

    def _pressure(self, number: int) -> str:
        suggested = evolving.SUGGESTED_PRESSURES[self.plan.mode]
        return suggested[(number - 1) % len(suggested)]

    def _verdict(self, number: int, summary: str, files: list[str], result: str) -> Record:
        return {
            "target": self.plan.target,
            "goal": self.plan.goal,
            "mode": self.plan.mode,
            "iteration": number,
            "pressure": {"primary": self._pressure(number)},
            "chosenMutation": summary,
            "filesTouched": list(map(one_line, files)),
            "verification": {"runs": self._runs, "result": result},
            "nextEdge": self._next_edge,
        }

    def _scope(self, attempt: Attempt) -> Objection | None:
        target = self.plan.target
        self._must_ask = any(change.path != target for change in attempt.changes)
        if objection := judges.scope(target.__eq__, target).rule(attempt):
            return objection
        if attempt.changes[0].status != "M":
            return Objection(f"it removed {target}, or made it a link")
        self._content = Path(attempt.scratch.path, target).read_bytes()
        return None

    def _test(self, attempt: Attempt) -> Objection | None:
        """Recorded as a run about the candidate's content, not about the user's file."""
        if not (test := self.plan.test):
            return None
        record = witness(
            self._caller_in(attempt),
            lambda content: attempt.scratch.run(test, timeout=self._timeout, content=content),
            self.plan.target,
        )
        self._runs = [record["id"]]
        passed = record["status"] == "pass"
        return None if passed else Objection(ending(record), detail=record["tail"])

    def _proof_gate(self, attempt: Attempt) -> Objection | None:
        refusal = self._offer(attempt, None)
        if refusal is None or refusal.code == "SeamRequired":
            return None
        self._must_ask = not self._runs
        return Objection(str(refusal) if self._runs else "no --test was given, so it is unproven")

    def _seam_gate(self, attempt: Attempt) -> Objection | None:
        """A test reaches the file only if it fails without it, so that is tried."""
        if self._kept or not self.plan.test:
            return None
        name, test = self.plan.target, self.plan.test
        path = Path(attempt.scratch.path, name)
        path.write_bytes(b"")
        probe = attempt.scratch.run(test, timeout=self._timeout)
        path.write_bytes(self._content)
        is_reached, is_own_test = not (probe.passed or probe.timed_out), is_test(name)
        seen = f"`{test}` passes with the change, and {probe.ending} with {name} emptied"
        seam = {
            "testedSeam": name if is_reached else "",
            "shipSeam": name,
            "seamMatch": "exact" if is_reached else "mismatch",
            "evidenceType": "test",
            "method": seen,
            # The user chose the command, and the agent could change nothing but the target.
            "independentFromBuilderMethod": not is_own_test,
        }
        if not (refusal := self._offer(attempt, seam)):
            return None
        if refusal.code != "SeamRequired":
            return Objection(str(refusal))
        self._must_ask = True  # Another attempt would end the same way.
        if is_reached:
            return Objection(f"{name} is a test, so the agent rewrote its own judge")
        return Objection(f"{seen}, so nothing shows that it tests that file")

    def _offer(self, attempt: Attempt, seam: Record | None) -> ledger.Refusal | None:
        """Put a KEEP to the gates, which record it or refuse it."""
        item = self._verdict(attempt.number, attempt.summary, [self.plan.target], "pass")
        try:
            self._kept = _append(self._caller_in(attempt), item | {"verdict": "KEEP", "seam": seam})
        except ledger.Refusal as refusal:
            return refusal
        return None

    def _caller_in(self, attempt: Attempt) -> Caller:
        """The same writer on the same ledger, seeing the worktree's files."""
        here = self.caller
        there = Caller(
            checkout.Checkout(attempt.scratch.path, here.checkout.git_dir),
            here.session,
            agent=here.agent,
        )
        there.repo = here.repo
        return there
