"""Running the table's commands, and storing each run."""

import os
from collections.abc import Iterator

from ratchet import content, proof, store, text
from ratchet.board import proofs
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.journal import Journal
from ratchet.checkout import Checkout
from ratchet.delivery.gates.lines import FILE
from ratchet.delivery.gates.report import Outcome, Report
from ratchet.delivery.gates.table import Gate
from ratchet.errors import RatchetError

_SECRET_NAMES = ("_TOKEN", "_PAT", "_API_KEY", "_SECRET", "_PASSWORD")
_SHORTEST_SECRET = 8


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
        """An agent can write the table, so a gate must be no way round the guard."""
        caller = self._caller
        is_agent = caller.session != TERMINAL or caller.pending or caller.is_borrowed
        try:
            if is_agent and not gate.is_todo:
                proofs.vet(caller, gate.command, self._checkout.root, to_run=True)
        except RatchetError as error:
            self._report.fail(gate.name, f"{FILE} line {gate.line}: no gate was run. {error}")
            return True
        return False

    def _run(self, gate: Gate, seen: str) -> Outcome:
        ran = proof.run(
            gate.command, folder=self._checkout.root, content=seen, timeout=self._timeout
        )
        ran = ran._replace(tail=_without_secrets(ran.tail))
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
        is_needed = self._caller.config.text("delivery.backend") == "local"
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


def _without_secrets(output: str) -> str:
    """A failing test may print its environment, and this output is stored and passed on."""
    for name, value in os.environ.items():
        if name.endswith(_SECRET_NAMES) and len(value) >= _SHORTEST_SECRET:
            output = output.replace(value, "***")
    return output
