"""What makes the engine's attempts clicks: their prompts, their judges and their ranking."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from ratchet import scan
from ratchet.files.text import one_line
from ratchet.loops import gates, judges, prompts
from ratchet.loops.engine import Engine, Loop, Stop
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
from ratchet.loops.torque.plan import FOCUSES, TorquePlan
from ratchet.store.catalogue.loops import AttemptFacts, ScanSummary

_FINDINGS_IN_PROMPT = 20
_FINDINGS_IN_EVENT = 50


class Clicks(Loop):
    """`report` and `command` are the scan and the test command at the last kept commit."""

    def __init__(
        self,
        plan: TorquePlan,
        engine: Engine,
        report: scan.Report,
        command: str | None,
        gate_commands: Sequence[str] = (),
    ) -> None:
        self._gates = gate_commands
        self.plan, self.engine = plan, engine
        self.report, self.command = report, command
        self._first_report = report
        self.parallel = plan.parallel
        self._hardens = "harden" in engine.run.settings["modes"]
        self._reports: dict[str, scan.Report] = {}

    def prompts(self, number: int) -> list[str]:
        if not (self.command or self._is_hardening(number)):
            raise Stop(f"there are still no tests after {harden.CLICKS} harden clicks")
        self.commands = [*filter(None, [self.command]), *self._gates]
        return [self._prompt(number, focus) for focus in self.plan.focuses]

    def judges(self, number: int) -> list[Judge]:
        plan, command, timeout = self.plan, self.command, self.plan.limits.judge_timeout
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
        attack = [red_team.judge(self.engine, command)] if plan.adversarial else []
        tests = [judges.passing(command, timeout), earlier_tests.judge(self.engine, command)]
        return [*first, *tests, *last, *attack]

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
        space, base = self.engine.space, self.engine.base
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
        attempt.facts |= {"fixed": (_tally(before) - _tally(after)).total(), "scan": brief(after)}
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

    def _gain_wanted(self) -> str:
        if not self.plan.require_gain:
            return "The scan's score must not fall."
        if not self.plan.strict:
            return "The scan's score must rise, or its findings become fewer."
        return (
            "Show a gain: add a test that fails without your change, or fix a finding of the scan "
            "without merely deleting code, comments or docstrings. The score must not fall."
        )

    def _prompt(self, number: int, focus: Sequence[str]) -> str:
        plan, target = self.plan, self.plan.target
        limits = [
            f"Change only {self._scope(number)}.",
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
        limits += [f"`{command}` must pass." for command in self._gates]
        if self._is_hardening(number):
            goal, findings = f"Add passing tests for what the code in {target.path} does now.", []
        else:
            goal = f"Improve the code in {target.path}, without changing what it does."
            if plan.goal:
                goal = f"Take one step toward this goal, in {target.path}: {plan.goal}"
            findings = aims(plan, self.report)[:_FINDINGS_IN_PROMPT]
        sections = {
            "Focus": "\n".join(f"- {name}: {FOCUSES[name]}" for name in focus),
            "Current findings": "\n".join(f"- {finding}" for finding in findings),
            "Learnings": self._learnings(),
        }
        attempts = self.engine.run.attempts
        return prompts.compose(f"{goal} {target.description}", limits, attempts, sections)

    def _learnings(self) -> str:
        """What the whole run shows, of which the prompt lists only the latest attempts."""
        refused = Counter(each["judge"] for each in self.engine.run.attempts if each["reason"])
        return "\n".join(
            f"- {times} attempts have failed at: {judge}"
            for judge, times in refused.most_common()
            if times > 1 and judge != "swarm"
        )


def aims(plan: TorquePlan, report: scan.Report) -> list[str]:
    """The findings that a click can reach, those with the most points first."""
    return [
        one_line(f"{_place(each)}{each.message} ({each.check})", 200)
        for each in report.findings
        if not each.path or targets.reaches(plan.target, report, each.path)
    ]


def brief(report: scan.Report) -> ScanSummary:
    """The scan's JSON, small enough for an event that `status` reads."""
    whole = report.as_json()
    whole["findings"] = whole["findings"][:_FINDINGS_IN_EVENT]
    whole["finding_count"] = len(report.findings)
    return cast(ScanSummary, whole)


def _place(finding: scan.Finding) -> str:
    if not finding.path:
        return ""
    return f"{finding.path}:{finding.line} " if finding.line else f"{finding.path} "


def _tally(report: scan.Report) -> Counter[tuple[str, str | None]]:
    """Not by line, for an edit moves the findings below it."""
    return Counter((finding.check, finding.path) for finding in report.findings)
