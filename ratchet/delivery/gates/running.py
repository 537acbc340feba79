"""Running the table's commands, and storing each run."""

from collections.abc import Iterator
from functools import partial

from ratchet import store
from ratchet.board.caller import Caller
from ratchet.board.checks.lines import FILE
from ratchet.board.checks.table import Gate
from ratchet.board.run_logs import GateLog
from ratchet.board.runner import Origin, Runner
from ratchet.delivery.gates.report import GateReport, GateResult
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.proof import Proof
from ratchet.vcs import content
from ratchet.vcs.checkout import Checkout


class GateRun:
    """One pass over the gates, which fills in a report."""

    def __init__(
        self, caller: Caller, checkout: Checkout, timeout: float, report: GateReport
    ) -> None:
        self._caller = caller
        self._checkout = checkout
        self._runner = Runner(caller, checkout.root, Origin.EDITABLE, timeout)
        self._report = report

    def outcomes(self, gates: list[Gate], first: str) -> Iterator[GateResult]:
        """Run the gates until one is red. `first` is the hash of the files before they run."""
        refused = next((gate for gate in gates if self._is_refused(gate)), None)
        seen = first
        for gate in gates:
            if gate.is_todo:
                yield GateResult(gate, "skipped")
            elif gate is refused:
                yield GateResult(gate, "failed")
            elif self._report.failure:
                yield GateResult(gate, "unreached")
            else:
                yield self._run(gate, seen)
                seen = self._runner.tree_hash()
        if seen != first:
            changed = text.some(content.changed_files(self._checkout, first, seen))
            self._report.notes.append(f"The gates changed {changed}. Commit or ignore that.")

    def _is_refused(self, gate: Gate) -> bool:
        try:
            if not gate.is_todo:
                self._runner.require_allowed(gate.command)
        except RatchetError as error:
            self._report.fail(gate.name, f"{FILE} line {gate.line}: no gate was run. {error}")
            return True
        return False

    def _run(self, gate: Gate, seen: str) -> GateResult:
        log = GateLog(self._caller, gate.name, self._checkout.root)
        ran = self._runner.run(gate.command, content=seen, record=partial(self._store, log))
        if ran.passed:
            return GateResult(gate, "passed", ran, log.run_id)
        advice = "Fix that and try again."
        if ran.timed_out:
            advice = "Fix that, or raise [delivery] gate_timeout_s, and try again."
        failure = f"The gate {gate.name} is red: `{gate.command[:200]}` {ran.ending}. {advice}"
        self._report.fail(gate.name, failure, ran.tail)
        return GateResult(gate, "failed", ran, log.run_id)

    def _store(self, log: GateLog, ran: Proof) -> None:
        """Store a run. Where GitHub is the authority, a database is neither made nor needed."""
        is_needed = self._caller.config.delivery.backend == "local"
        if not is_needed and not store.exists():
            return
        try:
            log.add(ran)
        except RatchetError as error:
            if is_needed:
                raise
            self._report.notes.append(f"The run of {log.gate} was not stored. {error}")
