"""Runs the type checker on a click that earns points for setting one up."""

from ratchet import scan
from ratchet.board import checks
from ratchet.loops import gates
from ratchet.loops.judges import Attempt, Objection


def objection(
    attempt: Attempt, first: scan.Report, now: scan.Report, timeout: float
) -> Objection | None:
    """Run the type checks, if the run has earned points for them since its `first` scan."""
    if now.check(scan.STRICT_CONFIG).points <= first.check(scan.STRICT_CONFIG).points:
        return None
    found = checks.detect(gates.tree_of(attempt.scratch))
    commands = [check.command for check in found if check.kind == "types"]
    if not commands:
        return Objection("it set a type checker up, but no command was found to run it")
    return gates.judge(commands, timeout).rule(attempt)
