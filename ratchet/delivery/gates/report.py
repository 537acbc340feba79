"""What came of running the gates."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ratchet.board.checks.table import Gate
from ratchet.delivery.gates.size import Size
from ratchet.proof import Proof

Status = Literal["passed", "failed", "skipped", "unreached"]


class GateResult(NamedTuple):
    gate: Gate
    status: Status
    ran: Proof | None = None
    run_id: str | None = None
    """The evidence record, if one was stored."""


@dataclass
class GateReport:
    base: str | None = None
    """The commit whose rules applied."""
    outcomes: list[GateResult] = field(default_factory=list)
    size: Size | None = None
    failure: str | None = None
    """One line that ends with the next step. None if all is well."""
    failed_gate: str | None = None
    """The red gate's name, `size`, or `GATES.md` if that could not be followed."""
    detail: str = ""
    """The end of the red gate's output, or the largest files."""
    edited: bool = False
    """The change edits `GATES.md`, which had no effect on this run."""
    notes: list[str] = field(default_factory=list)

    def fail(self, gate: str, failure: str, detail: str = "") -> None:
        self.failed_gate = gate
        self.failure = failure
        self.detail = detail

    def as_json(self) -> dict[str, Any]:
        result = "red" if self.failure else "green"
        size = self.size.as_json() if self.size else None
        return {
            "result": result,
            "gates": [{"name": each.gate.name, "status": each.status} for each in self.outcomes],
            "size": size,
            "failure": self.failure,
            "failedGate": self.failed_gate,
            "edited": self.edited,
            "base": self.base,
            "runs": [each.run_id for each in self.outcomes if each.run_id],
        }
