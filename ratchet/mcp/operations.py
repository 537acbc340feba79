"""Evidence writes as operations: each names the revision that it saw, and happens at most once."""

import hashlib
from collections.abc import Callable
from typing import Annotated

import msgspec
from msgspec import Meta

from ratchet.board.caller import Caller
from ratchet.evidence import ledger as ledgers
from ratchet.evidence.ledger import Ledger, RuleViolation
from ratchet.mcp.request import Request
from ratchet.mcp.tool import Result, WorkspaceTool
from ratchet.store import records

OperationId = Annotated[
    str,
    Meta(
        min_length=22,
        max_length=128,
        pattern=r"^[A-Za-z0-9_-]+\Z",
        extra_json_schema={"pattern": "^[A-Za-z0-9_-]+$"},  # JavaScript has no \Z.
        description="New for each write, such as a UUID. Send it again only to retry.",
    ),
]


class Stale(RuleViolation):
    """The records have moved since the client read them. `revisions` are the present ones."""

    def __init__(self, code: str, ledger: Ledger) -> None:
        super().__init__(code, "The records have changed. Read them again, then decide anew.")
        self.revisions = revisions(ledger)


def revisions(ledger: Ledger) -> dict[str, int]:
    return {
        "stateRev": ledger.rev,
        "stateGen": ledger.gen,
        "ledgerRev": ledger.ledger_rev,
        "ledgerGen": ledger.gen,
    }


class Operation(WorkspaceTool):
    operation_id: OperationId

    def compare(self, ledger: Ledger) -> None:
        raise NotImplementedError

    def write(self, ledger: Ledger) -> Result:
        raise NotImplementedError

    def run(self, request: Request) -> Result:
        return self.commit(request.caller(self.workspace_handle), self.write)

    def commit(self, caller: Caller, write: Callable[[Ledger], Result]) -> Result:
        """Compare the revision, write, and record the operation, all in one transaction."""
        digest = self._digest()
        with ledgers.writing(caller) as ledger:
            earlier = _earlier(ledger, self.operation_id)
            if earlier:
                if earlier["argumentHash"] != digest:
                    message = "That operationId was used with other arguments. Send a new one."
                    raise RuleViolation("OperationIdConflict", message)
                return {**earlier["result"], "replayed": True}
            self.compare(ledger)
            result = write(ledger) | revisions(ledger)
            fields = {"tool": self.name, "argumentHash": digest, "result": result}
            ledger.put("operations", self.operation_id, "operation", **fields)
        return result | {"replayed": False}

    def _digest(self) -> str:
        """Hash the arguments, except the handle, which a retry after a restart cannot repeat."""
        arguments = self.fields() | {"workspaceHandle": None}
        encoded = msgspec.json.encode([self.name, arguments], order="sorted")
        return hashlib.sha256(encoded).hexdigest()


class StateOperation(Operation):
    expected_state_rev: int
    expected_state_gen: int

    def compare(self, ledger: Ledger) -> None:
        if self.expected_state_gen != ledger.gen:
            raise Stale("StaleGeneration", ledger)
        if self.expected_state_rev != ledger.rev:
            raise Stale("StaleStateRev", ledger)


class LedgerOperation(Operation):
    expected_ledger_rev: int
    expected_ledger_gen: int

    def compare(self, ledger: Ledger) -> None:
        if self.expected_ledger_gen != ledger.gen:
            raise Stale("StaleLedgerGen", ledger)
        if self.expected_ledger_rev != ledger.ledger_rev:
            raise Stale("StaleLedgerRev", ledger)


def _earlier(ledger: Ledger, operation_id: str) -> Result | None:
    """Return an operation's record from any generation, since a reset does not make it new."""
    for gen in range(ledger.gen, 0, -1):
        found = records.get(ledger.db, ledger.caller.repo, gen, "operations", operation_id)
        if found:
            return found
    return None
