"""The evolve loop's prompts, judges and verdicts."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ratchet.board.caller import Caller
from ratchet.evidence import dependence, evolving, ledger, verdicts
from ratchet.evidence.runs import ending, run_and_record
from ratchet.files import user_files
from ratchet.files.text import one_line
from ratchet.guard.redact_output import redact_output
from ratchet.loops import code_changes, gates, judges, prompts, runs
from ratchet.loops.base import Limits, Loop, Stop, write_back
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.runs import AttemptRecord, Record, Run
from ratchet.scan import is_test
from ratchet.vcs import checkout
from ratchet.worker import Job, Outcome, Worker

_NEXT_EDGE = re.compile(r"^\W*next edge\W*:\W*(.+)$", re.IGNORECASE | re.MULTILINE)
_METHOD = (
    "Press on {pressure}. Think of a few small changes, weigh each by impact, evidence, "
    "reversibility and fit to the goal against risk and complexity, and make only the best. "
    "Before your last line, write `Next edge:` and the weakness that is most worth fixing next."
)


@dataclass(frozen=True)
class EvolvePlan:
    """What an evolve run is asked to do. `target` is a path from the checkout's root."""

    target: str
    goal: str
    mode: str
    test: str | None
    write: bool


def record_verdict(caller: Caller, item: Record) -> Record:
    with ledger.writing(caller) as opened:
        verdict = verdicts.append(opened, item)
    try:
        evolving.export_verdict(caller, verdict)
    except OSError:
        pass  # The verdict is in the event log, so a failed export need not stop the run.
    return verdict


class EvolveLoop(Loop):
    def __init__(
        self,
        caller: Caller,
        plan: EvolvePlan,
        run: Run,
        limits: Limits,
        as_read: bytes,
        gate_commands: Sequence[str] = (),
    ) -> None:
        self._gate_commands = gate_commands
        self.caller = caller
        self.plan = plan
        self.run = run
        self.as_read = as_read
        self.file = plan.target
        self.commands = [plan.test, *gate_commands] if plan.test else []
        self.question: str | None = None
        self.recorded: list[Record] = []
        self._timeout = limits.judge_timeout
        self._needs_gain = plan.mode == "code" and caller.config.review.strict
        # These describe the current attempt.
        self._next_edge = ""
        self._content = b""
        self._runs: list[str] = []
        self._kept: Record | None = None
        self._must_ask = False
        self._no_gain: str | None = None

    def listening_to(self, worker: Worker) -> Worker:
        """Wrap a worker, so that the `Next edge:` line is taken out of its reply and noted."""

        def work(job: Job) -> Outcome:
            outcome = worker.run(job)
            named = _NEXT_EDGE.findall(outcome.text)
            self._next_edge = ""
            if named:
                self._next_edge = one_line(redact_output(named[-1], os.environ), 500)
            return replace(outcome, text=_NEXT_EDGE.sub("", outcome.text))

        return replace(worker, run=work)

    def prompts(self, number: int) -> list[str]:
        if self.question:
            raise Stop(self.question)
        if self._needs_gain and self.run.kept:
            raise Stop("the test passes now, so it can show no further gain")
        self._runs = []
        self._kept = None
        self._must_ask = False
        self._no_gain = None
        plan = self.plan
        limits = [f"Change only {plan.target}, which is {plan.mode}. Create no other file."]
        limits += [f"`{command}` must pass." for command in self.commands]
        sections = {
            "Method": _METHOD.format(pressure=self._pressure(number)),
            "The last next edge": self._next_edge,
        }
        return [prompts.compose(plan.goal, limits, self.run.attempts, sections)]

    def judges(self, number: int) -> list[Judge]:
        return [
            Judge("scope", self._scope),
            Judge("test", self._test),
            Judge("gates", self._gates),
            Judge("gain", self._gain),
            Judge("proof gate", self._proof_gate),
            Judge("seam gate", self._seam_gate),
        ]

    def keep(self, attempt: Attempt, commit: str) -> None:
        if self.plan.write:
            path = Path(self.caller.checkout.root, self.plan.target)
            write_back(self.run, path, as_read=self.as_read, result=self._content)
            self.as_read = self._content

    def conclude(self, event: AttemptRecord) -> Record | None:
        """Record the attempt's verdict and return it. A KEEP was recorded by the gates already."""
        if event["status"] == runs.ERROR:
            return None
        verdict = self._kept
        if not verdict:
            result = event["reason"] or ""
            item = self._verdict(event["number"], event["summary"], event["files"], result)
            item["verdict"] = "ASK" if self._must_ask else "REVERT"
            verdict = record_verdict(self.caller, item)
        if self._must_ask:
            self.question = f"ASK: {event['reason']}"
        self.recorded.append(verdict)
        return verdict

    def _pressure(self, number: int) -> str:
        suggested = evolving.SUGGESTED_PRESSURES[self.plan.mode]
        return suggested[(number - 1) % len(suggested)]

    def _verdict(self, number: int, summary: str, files: list[str], result: str) -> Record:
        risks = []
        if self._no_gain:
            risks.append(f"No gain was shown: {self._no_gain}")
        return {
            "target": self.plan.target,
            "goal": self.plan.goal,
            "mode": self.plan.mode,
            "iteration": number,
            "pressure": {"primary": self._pressure(number)},
            "chosenMutation": summary,
            "filesTouched": list(map(one_line, files)),
            "verification": {"runs": self._runs, "result": result},
            "remainingRisks": risks,
            "nextEdge": self._next_edge,
        }

    def _scope(self, attempt: Attempt) -> Objection | None:
        target = self.plan.target
        self._must_ask = any(change.path != target for change in attempt.changes)
        objection = judges.scope(lambda path: path == target, target).rule(attempt)
        if objection:
            return objection
        if attempt.changes[0].status != "M":
            return Objection(f"it removed {target}, or made it a link")
        self._content = Path(attempt.scratch.path, target).read_bytes()
        return None

    def _test(self, attempt: Attempt) -> Objection | None:
        """Run the test, and record the run against the attempt's content, not the user's file."""
        test = self.plan.test
        if not test:
            return None
        runner = attempt.scratch.runner(self._timeout)
        record = run_and_record(self._caller_in(attempt), runner, test, self.plan.target)
        self._runs = [record["id"]]
        if record["status"] == "pass":
            return None
        return Objection(ending(record), detail=record["tail"])

    def _gates(self, attempt: Attempt) -> Objection | None:
        if not self._gate_commands:
            return None
        objection = gates.judge(self._gate_commands, self._timeout).rule(attempt)
        # A formatter may have rewritten the file. The verdict is of the content that was tested.
        Path(attempt.scratch.path, self.plan.target).write_bytes(self._content)
        return objection

    def _gain(self, attempt: Attempt) -> Objection | None:
        """Note a change of code that has shown no gain. Strict review leaves it to the user."""
        if self.plan.mode != "code" or not self.plan.test:
            return None
        self._no_gain = self._why_no_gain(attempt, self.plan.test)
        if not self._no_gain:
            return None
        attempt.facts["no_gain"] = self._no_gain
        if not self._needs_gain:
            return None
        self._must_ask = True
        return Objection(f"no gain was shown: {self._no_gain}")

    def _why_no_gain(self, attempt: Attempt, test: str) -> str | None:
        # A flaky test may fail before and pass after a change that does nothing.
        if not code_changes.changes_code(code_changes.revisions(attempt, [self.plan.target])):
            return code_changes.NO_CODE
        with attempt.scratch.at_base() as before:
            ran = before.run(test, timeout=self._timeout)
        if ran.passed:
            return f"`{one_line(test, 200)}` passes without the change too"
        return None

    def _proof_gate(self, attempt: Attempt) -> Objection | None:
        refusal = self._offer(attempt, None)
        if refusal is None or refusal.code == "SeamRequired":
            return None
        self._must_ask = not self._runs
        if self._must_ask:
            return Objection("no --test was given, so it is unproven")
        return Objection(str(refusal))

    def _seam_gate(self, attempt: Attempt) -> Objection | None:
        """Check that the test reaches the file, by running it with the file emptied."""
        if self._kept or not self.plan.test:
            return None
        name = self.plan.target
        test = self.plan.test
        path = user_files.inside(attempt.scratch.path, name)
        path.write_bytes(b"")
        probe = attempt.scratch.run(test, timeout=self._timeout)
        path.write_bytes(self._content)
        is_reached = not (probe.passed or probe.timed_out)
        seen = f"`{test}` passes with the change, and {probe.ending} with {name} emptied"
        seam = {
            "testedSeam": "",
            "shipSeam": name,
            "seamMatch": "mismatch",
            "evidenceType": "test",
            "method": seen,
            # The user chose the command, and the agent could change nothing but the target.
            "independentFromBuilderMethod": not is_test(name),
        }
        doubt: str | None = seen
        if is_reached:
            seam |= {"testedSeam": name, "seamMatch": "exact"}
            doubt = None
        dependence.record(self.caller, self._runs[0], doubt)
        refusal = self._offer(attempt, seam)
        if not refusal:
            return None
        if refusal.code != "SeamRequired":
            return Objection(str(refusal))
        self._must_ask = True  # Another attempt would end the same way.
        if is_reached:
            return Objection(f"{name} is a test, so the agent rewrote its own judge")
        return Objection(f"{seen}, so nothing shows that it tests that file")

    def _offer(self, attempt: Attempt, seam: Record | None) -> ledger.RuleViolation | None:
        """Try to record a KEEP. Return the gates' refusal, or None if they accept it."""
        item = self._verdict(attempt.number, attempt.summary, [self.plan.target], "pass")
        try:
            self._kept = record_verdict(
                self._caller_in(attempt), item | {"verdict": "KEEP", "seam": seam}
            )
        except ledger.RuleViolation as refusal:
            return refusal
        return None

    def _caller_in(self, attempt: Attempt) -> Caller:
        """Return a caller that writes to the same ledger, but sees the attempt's files."""
        here = self.caller
        there = Caller(
            checkout.Checkout(attempt.scratch.path, here.checkout.git_dir),
            here.session,
            agent=here.agent,
        )
        there.repo = here.repo
        return there
