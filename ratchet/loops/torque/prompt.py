"""What the agent is told for one click."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ratchet import scan
from ratchet.files.text import one_line
from ratchet.loops import prompts
from ratchet.loops.runs import AttemptRecord
from ratchet.loops.torque import boundaries, targets
from ratchet.loops.torque.plan import FOCUSES, TorquePlan

_MOST_FINDINGS = 20


@dataclass(frozen=True)
class ClickRequest:
    """Where the run stands before a click. `scope` says in words which files may change."""

    plan: TorquePlan
    report: scan.Report
    command: str | None
    gates: Sequence[str]
    scope: str
    is_hardening: bool
    attempts: Sequence[AttemptRecord]

    def prompt(self, focus: Sequence[str]) -> str:
        """Return the prompt for an agent with this focus."""
        findings = []
        if not self.is_hardening:
            findings = reachable_findings(self.plan, self.report)[:_MOST_FINDINGS]
        sections = {
            "Focus": "\n".join(f"- {name}: {FOCUSES[name]}" for name in focus),
            "Current findings": "\n".join(f"- {finding}" for finding in findings),
            "Learnings": self._learnings(),
        }
        goal = f"{self._goal()} {self.plan.target.description}"
        return prompts.compose(goal, self._limits(), self.attempts, sections)

    def _goal(self) -> str:
        path = self.plan.target.path
        if self.is_hardening:
            return f"Add passing tests for what the code in {path} does now."
        if self.plan.goal:
            return f"Take one step toward this goal, in {path}: {self.plan.goal}"
        return f"Improve the code in {path}, without changing what it does."

    def _limits(self) -> list[str]:
        plan = self.plan
        limits = [
            f"Change only {self.scope}.",
            "Keep every test and assertion as it is, and skip none. You may add new ones.",
            "The tests as they are now must still pass against your code.",
            *map(boundaries.describe, plan.boundaries),
            self._gain_wanted(),
        ]
        if self.command:
            limits.append(f"`{self.command}` must pass. Leave the test runner's settings alone.")
        else:
            runner = f"`{plan.test_command}`" if plan.test_command else "a test runner"
            limits.append(f"There are no tests yet. Set up {runner}, from what is installed.")
        return limits + [f"`{command}` must pass." for command in self.gates]

    def _gain_wanted(self) -> str:
        if not self.plan.require_gain:
            return "The scan's score must not fall."
        if not self.plan.strict:
            return "The scan's score must rise, or its findings become fewer."
        return (
            "Show a gain: add a test that fails without your change, or fix a finding of the scan "
            "without merely deleting code, comments or docstrings. The score must not fall."
        )

    def _learnings(self) -> str:
        """Count the whole run's failures by judge, since the prompt lists only recent attempts."""
        refused = Counter(each["judge"] for each in self.attempts if each["reason"])
        return "\n".join(
            f"- {times} attempts have failed at: {judge}"
            for judge, times in refused.most_common()
            if times > 1 and judge != "swarm"
        )


def reachable_findings(plan: TorquePlan, report: scan.Report) -> list[str]:
    """Describe the findings that a click may fix, starting with those worth the most points."""
    return [
        one_line(f"{_place(each)}{each.message} ({each.check})", 200)
        for each in report.findings
        if not each.path or targets.reaches(plan.target, report, each.path)
    ]


def _place(finding: scan.ScanFinding) -> str:
    if not finding.path:
        return ""
    if finding.line:
        return f"{finding.path}:{finding.line} "
    return f"{finding.path} "
