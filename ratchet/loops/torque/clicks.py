"""Torque's loop: the judges of a click, and how several clicks are ranked."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from ratchet import scan
from ratchet.loops import gates, judges
from ratchet.loops.base import Loop, Stop
from ratchet.loops.engine import Engine
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.torque import (
    boundaries,
    earlier_tests,
    gain,
    harden,
    integrity,
    logbook,
    red_team,
    targets,
    type_check,
)
from ratchet.loops.torque.plan import TorquePlan
from ratchet.loops.torque.prompt import ClickRequest
from ratchet.store.catalogue.loops import AttemptFacts, ScanSummary

_FINDINGS_IN_EVENT = 50


class Clicks(Loop):
    """Torque's loop. `report` and `command` are the scan and the tests at the last kept commit."""

    def __init__(
        self,
        plan: TorquePlan,
        engine: Engine,
        report: scan.Report,
        command: str | None,
        gate_commands: Sequence[str] = (),
    ) -> None:
        self._gates = gate_commands
        self.plan = plan
        self.engine = engine
        self.report = report
        self.command = command
        self._first_report = report
        self.parallel = plan.parallel
        self._hardens = "harden" in engine.run.settings["modes"]
        self._reports: dict[str, scan.Report] = {}

    def prompts(self, number: int) -> list[str]:
        if not (self.command or self._is_hardening(number)):
            raise Stop(f"there are still no tests after {harden.CLICKS} harden clicks")
        self.commands = [*filter(None, [self.command]), *self._gates]
        request = ClickRequest(
            plan=self.plan,
            report=self.report,
            command=self.command,
            gates=self._gates,
            scope=self._scope(number),
            is_hardening=self._is_hardening(number),
            attempts=self.engine.run.attempts,
        )
        return [request.prompt(focus) for focus in self.plan.focuses]

    def judges(self, number: int) -> list[Judge]:
        plan = self.plan
        command = self.command
        timeout = self.plan.limits.judge_timeout
        first = [
            judges.scope(
                lambda path: self._may_change(number, path),
                self._scope(number),
                [logbook.path_of("*"), ".ratchet-state.json", ".ratchet.lock"],
            ),
            boundaries.judge(plan.boundaries),
            integrity.judge(command, self._gates),
        ]
        last = [Judge("scan", self._judge_scan)]
        if self._gates:
            last.insert(0, gates.judge(self._gates, timeout))
        if self._is_hardening(number) or command is None:
            return [*first, harden.judge(command or plan.test_command, timeout), *last]
        if plan.adversarial:
            last.append(red_team.judge(self.engine, command))
        tests = [judges.passing(command, timeout), earlier_tests.judge(self.engine, command)]
        return [*first, *tests, *last]

    def facts(self, index: int) -> AttemptFacts:
        return {
            "score_before": self.report.score,
            "findings_before": len(self.report.findings),
            "focus": ",".join(self.plan.focuses[index]) or None,
        }

    def rank(self, attempt: Attempt) -> tuple[float, ...]:
        changed_lines = sum(line[:1] in (b"+", b"-") for line in attempt.patch.splitlines())
        score = attempt.facts["score_after"] or 0
        return score, -attempt.facts["findings_after"], -changed_lines

    def keep(self, attempt: Attempt, commit: str) -> None:
        self.report = self._reports[attempt.tree]
        self._reports.clear()
        self.command = attempt.facts.get("test_command", self.command)

    def _is_hardening(self, number: int) -> bool:
        return self._hardens and number <= harden.CLICKS

    def _may_change(self, number: int, path: str) -> bool:
        if not self._is_hardening(number):
            return targets.reaches(self.plan.target, self.report, path)
        return scan.is_test(path) or (not self.command and harden.is_runner_setup(path))

    def _scope(self, number: int) -> str:
        if not self._is_hardening(number):
            return targets.describe_reach(self.plan.target, self.report)
        return "tests" if self.command else "tests and their runner's set-up"

    def _judge_scan(self, attempt: Attempt) -> Objection | None:
        space = self.engine.space
        base = self.engine.base
        before = self.report
        after = gain.scan_of(space, space.commit(attempt.tree, base, "To scan"))
        added, removed = space.count_lines(base, attempt.tree)
        attempt.facts |= {"lines_added": added, "lines_removed": removed}
        attempt.facts |= {"score_after": after.score, "findings_after": len(after.findings)}
        if after.score < before.score:
            return Objection(f"the score fell from {before.score:g} to {after.score:g}")
        if self.plan.require_gain and not self.plan.strict and not gain.is_better(before, after):
            return Objection("it neither raised the score nor cut the findings (--require-gain)")
        timeout = self.plan.limits.judge_timeout
        unchecked = type_check.objection(attempt, self._first_report, after, timeout)
        if unchecked:
            return unchecked
        objection = self._judge_gain(attempt, after)
        if objection:
            return objection
        self._reports[attempt.tree] = after
        attempt.facts |= {
            "fixed": (_tally(before) - _tally(after)).total(),
            "scan": scan_summary(after),
        }
        return None

    def _judge_gain(self, attempt: Attempt, after: scan.Report) -> Objection | None:
        if self._is_hardening(attempt.number):
            return None  # Its gain is the new tests, which harden's judge has seen run.
        why = gain.why_none(self.engine, attempt, self.command, self.report, after)
        if why is None:
            return None
        attempt.facts["no_gain"] = why
        if self.plan.require_gain and self.plan.strict:
            return Objection(f"no gain was shown: {why}")
        return None


def scan_summary(report: scan.Report) -> ScanSummary:
    """Return the scan's JSON, cut down for an event that `status` has to read."""
    whole = report.as_json()
    whole["findings"] = whole["findings"][:_FINDINGS_IN_EVENT]
    whole["finding_count"] = len(report.findings)
    return cast(ScanSummary, whole)


def _tally(report: scan.Report) -> Counter[tuple[str, str | None]]:
    """Count the findings by check and file. Lines are left out, because an edit moves them."""
    return Counter((finding.check, finding.path) for finding in report.findings)
