"""Running the table's commands, and storing each run."""

from collections.abc import Iterator

from ratchet import proof, store
from ratchet.board.caller import Caller
from ratchet.board.journal import Journal
from ratchet.delivery import commands
from ratchet.delivery.gates.lines import FILE
from ratchet.delivery.gates.report import Outcome, Report
from ratchet.delivery.gates.table import Gate
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.vcs import content
from ratchet.vcs.checkout import Checkout


class Runner:
    def __init__(self, caller: Caller, checkout: Checkout, timeout: float, report: Report) -> None:
        self._caller = caller
        self._checkout = checkout
        self._timeout = timeout
        self._report = report

    def outcomes(self, gates: list[Gate], first: str) -> Iterator[Outcome]:
        """Run the gates on the content `first`, as far as a red one."""
        refused = next((gate for gate in gates if self._is_refused(gate)), None)
        seen = first
        for gate in gates:
            if gate.is_todo:
                yield Outcome(gate, "skipped")
            elif self._report.failure:
                yield Outcome(gate, "failed" if gate is refused else "unreached")
            else:
                yield self._run(gate, seen)
                seen = content.of(self._checkout)
        if seen != first:
            changed = text.some(content.changed_files(self._checkout, first, seen))
            self._report.notes.append(f"The gates changed {changed}. Commit or ignore that.")

    def _is_refused(self, gate: Gate) -> bool:
        try:
            if not gate.is_todo:
                commands.vet(self._caller, gate.command, self._checkout.root)
        except RatchetError as error:
            self._report.fail(gate.name, f"{FILE} line {gate.line}: no gate was run. {error}")
            return True
        return False

    def _run(self, gate: Gate, seen: str) -> Outcome:
        ran = commands.run(gate.command, self._checkout.root, seen, self._timeout)
        if not ran.passed:
            advice = ", or raise [delivery] gate_timeout_s," if ran.timed_out else ""
            self._report.fail(
                gate.name,
                f"The gate {gate.name} is red: `{gate.command[:200]}` {ran.ending}. "
                f"Fix that{advice} and try again.",
                ran.tail,
            )
        return Outcome(gate, "passed" if ran.passed else "failed", ran, self._store(gate, ran))

    def _store(self, gate: Gate, ran: proof.Proof) -> str | None:
        """Where GitHub is the authority, a database is neither made nor needed."""
        is_needed = self._caller.config.delivery.backend == "local"
        if not is_needed and not store.exists():
            return None
        unbound = {"target": "", "artifactId": None, "rev": None}
        facts = {"gate": gate.name, "hash": ran.content, "status": "pass" if ran.passed else "fail"}
        try:
            with store.writing() as db:
                run = Journal(db, self._caller).add_run(
                    ran, self._checkout.root, **unbound, **facts
                )
        except RatchetError as error:
            if is_needed:
                raise
            self._report.notes.append(f"The run of {gate.name} was not stored. {error}")
            return None
        return str(run["id"])
